"""Reading tracks from the library."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS, Status, Track
from musrec_desktop.library.roots import all_roots
from musrec_desktop.text import shown_path

_SHARED = {
    "status", "artist_lines", "album", "album_artist", "genre_lines", "composer", "artist_sort",
    "album_artist_sort", "artist_mbid", "album_mbid",
}  # fmt: skip
_SELECT_ANY = f"""
SELECT {", ".join(f'{field.sql} AS "{name}"' for name, field in FIELDS.items())}
FROM tracks
JOIN files ON files.id = file_id
JOIN roots ON roots.id = root_id
"""
_SELECT = f"{_SELECT_ANY} WHERE presence != 'deleted' AND presence != 'excluded'"


def all_tracks(library: Library) -> list[Track]:
    """In order of id."""
    return _select(library, "1")


def track_count(library: Library) -> int:
    """Including those that are not listed."""
    return int(library.value("SELECT count(*) FROM tracks"))


def tracks_with_status(library: Library, status: Status) -> list[Track]:
    return _select(library, "status = ?", [status])


def status_counts(library: Library) -> Counter[Status]:
    return Counter(dict(library.rows(f"SELECT status, count(*) FROM ({_SELECT}) GROUP BY status")))


def tracks_by_id(library: Library, ids: Iterable[int]) -> list[Track]:
    """In the order given, less any that have been forgotten."""
    wanted = [int(track_id) for track_id in ids]
    rows = _select(library, "tracks.id IN (SELECT value FROM json_each(?))", [json.dumps(wanted)])
    found = {track.id: track for track in rows}
    return [found[track_id] for track_id in wanted if track_id in found]


def stored_track(library: Library, track_id: int) -> Track:
    """Even one that is in no list."""
    return Track._make(library.rows(f"{_SELECT_ANY} WHERE tracks.id = ?", [track_id]).fetchone())


def find_track(library: Library, path: Path) -> Track | None:
    roots = all_roots(library)
    for spelling in _spellings(path):
        for root in roots:
            if spelling.startswith(root.path):
                where = [root.id, spelling.removeprefix(root.path)]
                if found := _select(library, "root_id = ? AND files.path = ?", where):
                    return found[0]
    # The library may know the file through a link.
    if os.path.isfile(path):
        for track in _select(library, "size = ?", [path.stat().st_size]):
            if os.path.realpath(track.path) == os.fsencode(os.path.realpath(path)):
                return track
    return None


def track_at(library: Library, path: Path) -> Track:
    if track := find_track(library, path):
        return track
    if not path.exists():
        raise UserError(f"There is no file {shown_path(path)}")
    raise UserError(f"{shown_path(path)} is not a track in the library; scan its folder first")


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
            map(sys.intern, column) if field in _SHARED else column
            for field, column in zip(Track._fields, zip(*batch, strict=True), strict=True)
        )
        tracks += map(tuple.__new__, repeat(Track), zip(*columns, strict=True))
    return tracks


def main_artist(track: Track) -> str:
    return next(iter(track.artists), "")
