"""Names that were guessed from a file's path. A path may be private, so none is ever sent."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from musrec_desktop.library.corrections import corrections_of, uncorrected
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.missing import FROM_TRACKS
from musrec_desktop.metadata.names import is_generic_title
from musrec_desktop.text import one_line, shown_path

_GUESSABLE_FIELDS = ("title", "artist_lines", "album")


def guessed_fields(library: Library, track_id: int) -> set[str]:
    """Which of a track's title, artist and album may be guesses that the owner has not corrected.

    Until the first scan after an upgrade only the file can tell, so this may raise OSError.
    """
    if not (own := uncorrected(library, track_id)):
        return set()
    from musrec_desktop.metadata.reading import read_metadata  # mutagen would slow every start

    root, path, needs_reading, is_cut = library.rows(
        f"SELECT roots.path, files.path, needs_reading, cue_track != '' {FROM_TRACKS} "
        "WHERE tracks.id = ?",
        [track_id],
    ).fetchone()
    whole_path = _spaced(shown_path(root + path))
    is_doubtful = needs_reading and (is_cut or _spaced(own.title) in whole_path)
    if not own.guessed and not (is_doubtful and read_metadata(root, path).guessed):
        return set()
    # Such a file may still have some names of its own.
    found = {field for field in _GUESSABLE_FIELDS if _spaced(getattr(own, field)) in whole_path}
    if is_generic_title(own.title):  # a CUE sheet's untitled tracks are "Track 01" and so on
        found.add("title")
    return found - corrections_of(library, track_id).keys()


def without_guessed_names(library: Library, tracks: Sequence[Track]) -> Iterator[Track]:
    """The tracks whose artist and title are no guesses, each without its album if that is one."""
    named = [track for track in tracks if not track.guessed]
    rows = library.rows(
        f"SELECT tracks.id {FROM_TRACKS} WHERE tracks.id {IN_IDS} "
        "AND (needs_reading OR json_extract(uncorrected, '$.guessed'))",
        [json.dumps([track.id for track in named])],
    )
    doubtful = {track_id for (track_id,) in rows}
    for track in named:
        if track.id not in doubtful:
            yield track
            continue
        with suppress(OSError):  # it waits until its file can tell
            if (guessed := guessed_fields(library, track.id)) <= {"album"}:
                yield track._replace(album="") if guessed else track


def _spaced(text: str) -> str:
    return one_line(text.replace("_", " "))
