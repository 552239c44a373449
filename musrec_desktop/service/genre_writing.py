"""Writing genres to files, when the user asks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mutagen.id3 import TCON

from musrec_desktop.errors import UserError, describe
from musrec_desktop.library import written_genres
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.library.written_genres import State, Written
from musrec_desktop.metadata.writing import read_fields, write_fields
from musrec_desktop.service.recommender import INFERRED, Recommender
from musrec_desktop.tags.merging import FILE, Tag
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import one_line

_SURE_ENOUGH = 35
_ID3_GENRES = {tag_name(name).key for name in TCON.GENRES} - {
    "instrumental",
    "acoustic",
    "vocal",
    "ballad",
    "male",
    "bass",
}
_GENRE_ENDING = re.compile(
    r"\b(rock|pop|metal|punk|jazz|folk|house|techno|trance|soul|blues|rap)$|(core|wave|step|hop)$"
)


class Change(NamedTuple):
    track: Track
    genre: str
    guessed: bool


class Outcome(NamedTuple):
    track: Track
    problem: str = ""


def propose(recommender: Recommender, tracks: Sequence[Track]) -> list[Change]:
    """Each track's strongest genre, where that differs from its file's. Known beats inferred."""
    changes = []
    for track in tracks:
        tags = (
            [tag for tag in recommender.tags(track, 10) if _is_genre(tag)]
            if track.available
            else []
        )
        if tag := min(tags, key=lambda tag: tag.source == INFERRED, default=None):
            genre = re.sub(r"\b(?!and\b)[a-z]", lambda letter: letter[0].upper(), tag.name)
            if tag.key != tag_name(track.genre_lines).key:
                changes.append(Change(track, genre, tag.source == INFERRED))
    return changes


def write(library: Library, changes: Sequence[Change]) -> Iterator[Outcome]:
    """A file at a time. Each is recorded first, so that a crash leaves no guess unmarked."""
    batch = written_genres.next_batch(library)
    for track, genre, _ in changes:
        written_id = 0
        try:
            replaced = _genres_in_file(track)
            if any(map(one_line, replaced)) and not track.genre_lines:
                raise UserError("It has been given a genre since the preview")
            written_id = written_genres.record_write(library, batch, track, genre, replaced)
            write_fields(track.path, {"genre": [genre]})
            yield Outcome(track)
        except (UserError, OSError) as error:
            written_genres.forget_write(library, written_id)
            yield Outcome(track, describe(error))


def undo_last(library: Library) -> Iterator[Outcome]:
    """Undo the last batch. Files that failed to be undone before never hold up older batches.

    They are tried first, and if any now succeeds, that is what the user asked for.
    """
    failures, any_undone = [], False
    for outcome in _undo(library, written_genres.failed_undos(library)):
        if outcome.problem:
            failures.append(outcome)
        else:
            any_undone = True
            yield outcome
    batch = [] if any_undone else written_genres.last_batch(library)
    yield from _undo(library, batch) if batch else failures


def _undo(library: Library, writes: Sequence[Written]) -> Iterator[Outcome]:
    for written in writes:
        state, problem = State.UNDONE, ""
        tracks = tracks_by_id(library, [written.track_id])
        try:
            if not tracks:
                state = State.UNDO_FAILED
            elif (genres := _genres_in_file(tracks[0])) == [written.genre]:
                write_fields(tracks[0].path, {"genre": written.replaced})
            elif genres != written.replaced:
                problem = "Its genre has been changed again since"
        except (UserError, OSError) as error:
            state, problem = State.UNDO_FAILED, describe(error)
        written_genres.set_state(library, written.id, state)
        yield from (Outcome(track, problem) for track in tracks)


def _genres_in_file(track: Track) -> list[str]:
    return read_fields(track.path, ["genre"])["genre"]


def _is_genre(tag: Tag) -> bool:
    trusted = (
        tag.source != FILE
        and not tag.doubted
        and (tag.source != INFERRED or tag.weight >= _SURE_ENOUGH)
    )
    return trusted and (tag.key in _ID3_GENRES or bool(_GENRE_ENDING.search(tag.name)))
