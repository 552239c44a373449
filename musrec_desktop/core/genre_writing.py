"""Writing genres to files, when the user asks."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from mutagen.id3 import TCON

from musrec_desktop.editing.file_writing import Batch, Outcome
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.writing import Values
from musrec_desktop.mixes.recommender import GUESSED_SOURCES, Recommender
from musrec_desktop.tags.merging import FILE, Tag
from musrec_desktop.tags.normalising import as_genre, tag_name
from musrec_desktop.text import one_line

_OFFERED_PERCENT = 35  # the strength from which a guess is offered, and a known tag is sure
_SURE_GUESS_PERCENT = 75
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
_as_previewed = attrgetter("id", "title", "artist_lines", "album", "genre_lines", "cue_track")


class Change(NamedTuple):
    track: Track
    genre: str
    guessed: bool
    strength: float = 100  # of the tag, from 0 to 100; for a guess, its chance of being right

    @property
    def is_sure(self) -> bool:
        return self.strength >= (_SURE_GUESS_PERCENT if self.guessed else _OFFERED_PERCENT)


def propose(recommender: Recommender, tracks: Sequence[Track]) -> list[Change]:
    """Each track's strongest genre, where that differs from its file's. Known beats inferred.

    The tracks of a CUE image get none, since they share a file.
    """
    changes = []
    for track in tracks:
        tags = (
            [tag for tag in recommender.tags(track, 10) if _is_genre(tag)]
            if track.available and not track.cue_track
            else []
        )
        tag = min(tags, key=lambda tag: tag.source in GUESSED_SOURCES, default=None)
        if tag and tag.key != tag_name(track.genre_lines).key:
            guessed = tag.source in GUESSED_SOURCES
            changes.append(Change(track, as_genre(tag.name), guessed, tag.weight))
    return changes


def write(library: Library, changes: Sequence[Change]) -> Iterator[Outcome]:
    """Write a file at a time, leaving out tracks that are no longer as they were previewed."""
    batch = Batch(library, guesses=True)
    for change in changes:
        now = tracks_by_id(library, [change.track.id])
        if now and _as_previewed(now[0]) == _as_previewed(change.track):
            yield batch.write(now[0], ["genre"], partial(_new_genre, change))
        else:
            yield Outcome(change.track, "It has changed since the preview")


def _new_genre(change: Change, replaced: Values) -> Values:
    if any(map(one_line, replaced["genre"])) and not change.track.genre_lines:
        raise UserError("It has a genre that the preview did not show")
    return {"genre": [change.genre]}


def _is_genre(tag: Tag) -> bool:
    trusted = (
        tag.source != FILE
        and not tag.doubted
        and (tag.source not in GUESSED_SOURCES or tag.weight >= _OFFERED_PERCENT)
    )
    return trusted and (tag.key in _ID3_GENRES or bool(_GENRE_ENDING.search(tag.name)))
