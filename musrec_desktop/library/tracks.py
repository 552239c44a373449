"""Reading tracks from the library."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, NoReturn

from musrec_desktop.errors import UserError
from musrec_desktop.files import real_path
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import FIELDS, Status, Track
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.stand_ins import IS_LISTED, combined_history, has_links
from musrec_desktop.metadata.cue_sheets import CUE_ADDRESS, CUE_SUFFIX
from musrec_desktop.text import shown_path

_INTERNED_FIELDS = {
    "status", "artist_lines", "album", "album_artist", "genre_lines", "composer", "artist_sort",
    "album_artist_sort", "artist_mbid", "album_mbid", "album_sort", "album_artist_names",
}  # fmt: skip
_SELECT_ANY = f"""
SELECT {", ".join(f'{field.sql} AS "{name}"' for name, field in FIELDS.items())}
FROM tracks
JOIN files ON files.id = file_id
JOIN roots ON roots.id = root_id
"""
_SELECT = f"{_SELECT_ANY} WHERE {IS_LISTED}"
_LINKED = {name: field.sql for name, field in FIELDS.items() if field.linked}
_SELECT_LINKED = f"""
SELECT id, {", ".join(_LINKED.values())} FROM ({combined_history()} AND own.id {IN_IDS}) AS tracks
"""


def all_tracks(library: Library) -> list[Track]:
    """Every listed track, in order of id."""
    return _select(library, "1")


def track_count(library: Library) -> int:
    """The number of stored tracks, including missing ones that are not listed."""
    return int(library.value("SELECT count(*) FROM tracks"))


def tracks_with_status(library: Library, status: Status) -> list[Track]:
    return _select(library, "status = ?", [status])


def status_counts(library: Library) -> Counter[Status]:
    return Counter(dict(library.rows(f"SELECT status, count(*) FROM ({_SELECT}) GROUP BY status")))


def tracks_by_id(library: Library, ids: Iterable[int]) -> list[Track]:
    """The tracks with these ids, in the order given. Forgotten ones are skipped."""
    wanted = [int(track_id) for track_id in ids]
    rows = _select(library, f"tracks.id {IN_IDS}", [json.dumps(wanted)])
    found = {track.id: track for track in rows}
    return [found[track_id] for track_id in wanted if track_id in found]


def stored_track(library: Library, track_id: int) -> Track:
    """The track with this id, even if it is deleted or excluded and so not listed."""
    return Track._make(library.rows(f"{_SELECT_ANY} WHERE tracks.id = ?", [track_id]).fetchone())


def stored_tracks(library: Library, ids: Iterable[int]) -> list[Track]:
    """As `stored_track`, for many, in order of id. Forgotten ones are skipped."""
    query = f"{_SELECT_ANY} WHERE tracks.id {IN_IDS} ORDER BY tracks.id"
    return list(map(Track._make, library.rows(query, [json.dumps(list(ids))])))


def find_tracks(library: Library, path: Path) -> list[Track]:
    """The tracks that a path names, in order: a file's, a CUE sheet's, or `image.flac#3`."""
    if path.suffix.lower() == CUE_SUFFIX:
        cut = _select(library, "sheet = ?", [os.fsencode(path.name)])
        folder = os.fsencode(os.path.realpath(path.parent))
        found = [track for track in cut if os.path.realpath(os.path.dirname(track.path)) == folder]
        return sorted(found, key=lambda track: (track.number, track.start))
    if found := _tracks_of_file(library, path):
        return sorted(found, key=lambda track: track.start)
    if named := CUE_ADDRESS.fullmatch(os.fspath(path)):
        return [one for one in find_tracks(library, Path(named[1])) if one.cue_track == named[2]]
    return []


def tracks_at(library: Library, paths: Iterable[Path]) -> list[Track]:
    """The tracks that these paths name. Raises UserError if a path names none."""
    return [track for path in paths for track in find_tracks(library, path) or _fail(library, path)]


def track_at(library: Library, path: Path) -> Track:
    track, *others = tracks_at(library, [path])
    if others:
        raise UserError(
            f"{shown_path(path)} holds {1 + len(others)} tracks; name one, as in "
            f"{shown_path(Path(path.name))}#{track.cue_track or 1}"
        )
    return track


def _fail(library: Library, path: Path) -> NoReturn:
    named = CUE_ADDRESS.fullmatch(os.fspath(path))
    if named and find_tracks(library, Path(named[1])):
        raise UserError(f"{shown_path(Path(named[1]))} has no track {named[2]}")
    if not path.exists() and not (named and os.path.isfile(named[1])):
        raise UserError(f"There is no file {shown_path(path)}")
    raise UserError(f"{shown_path(path)} is not a track in the library; scan its folder first")


def _tracks_of_file(library: Library, path: Path) -> list[Track]:
    roots = all_roots(library)
    for spelling in _spellings(path):
        for root in roots:
            if spelling.startswith(root.path):
                where = [root.id, spelling.removeprefix(root.path)]
                if found := _select(library, "root_id = ? AND files.path = ?", where):
                    return found
    if not os.path.isfile(path):
        return []
    # The library may know the file through a link.
    real = real_path(path)
    alike = _select(library, "size = ?", [path.stat().st_size])
    found = [track for track in alike if real_path(track.path) == real]
    return [track for track in found if track.path == found[0].path]


def _spellings(path: Path) -> Iterator[bytes]:
    """The path with ever more of its links resolved: roots are stored resolved, the rest not."""
    path = Path(os.path.abspath(path))
    for start in [*reversed(path.parents), path]:
        yield os.fsencode(Path(os.path.realpath(start), path.relative_to(start)))


def _select(library: Library, condition: str, parameters: Sequence[Any] = ()) -> list[Track]:
    rows = library.rows(f"{_SELECT} AND {condition} ORDER BY tracks.id", parameters)
    tracks: list[Track] = []
    while batch := rows.fetchmany(2000):
        # By column, so that no Python runs for each track, and each name is held once.
        columns = (
            map(sys.intern, column) if field in _INTERNED_FIELDS else column
            for field, column in zip(Track._fields, zip(*batch, strict=True), strict=True)
        )
        tracks += map(tuple.__new__, repeat(Track), zip(*columns, strict=True))
    return _with_linked_history(library, tracks) if has_links(library) else tracks


def _with_linked_history(library: Library, tracks: list[Track]) -> list[Track]:
    rows = library.rows(_SELECT_LINKED, [json.dumps([track.id for track in tracks])])
    linked = {row[0]: dict(zip(_LINKED, row[1:], strict=True)) for row in rows}
    return [one._replace(**linked[one.id]) if one.id in linked else one for one in tracks]


def main_artist(track: Track) -> str:
    return next(iter(track.artists), "")
