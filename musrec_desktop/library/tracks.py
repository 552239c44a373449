"""Reading tracks from the library."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import all_roots
from musrec_desktop.text import shown_path

Status = Literal["ready", "pending", "failed", "offline"]


class Opinion(IntEnum):
    BANNED = -1
    NONE = 0
    LOVED = 1


class Track(NamedTuple):
    id: int
    path: bytes
    status: Status
    problem: str
    title: str
    artist_lines: str
    album: str
    album_artist: str
    genre_lines: str
    disc: int
    number: int
    year: int
    duration: float
    track_gain: float | None
    album_gain: float | None
    opinion: int
    plays: int
    start: float  # seconds into the file
    end: float | None  # None for the end of the file

    @property
    def artist(self) -> str:
        return self.artist_lines.replace("\n", ", ")

    @property
    def first_artist(self) -> str:
        """As the file spells it, guests included, which is how Last.fm knows a track."""
        return self.artist_lines.partition("\n")[0]

    @property
    def genre(self) -> str:
        return self.genre_lines.replace("\n", ", ")

    @property
    def headline(self) -> str:
        return f"{self.artist} - {self.title}" if self.artist_lines else self.title

    @property
    def uri(self) -> str:
        return Path(os.fsdecode(self.path)).as_uri()

    @property
    def available(self) -> bool:
        return self.status in ("ready", "pending")


_SHARED = {"status", "artist_lines", "album", "album_artist", "genre_lines"}
_SELECT_ANY = f"""
SELECT tracks.id, CAST(roots.path || files.path AS BLOB),
    CASE
        WHEN presence != 'present' THEN 'offline'
        WHEN problem IS NULL THEN 'pending'
        WHEN problem != '' THEN 'failed'
        ELSE 'ready'
    END AS status,
    coalesce(problem, ''), {", ".join(f'tracks."{field}"' for field in Track._fields[4:])}
FROM tracks
JOIN files ON files.id = file_id
JOIN roots ON roots.id = root_id
"""
_SELECT = f"{_SELECT_ANY} WHERE presence != 'deleted' AND presence != 'excluded'"


def all_tracks(library: Library) -> list[Track]:
    """In order of id."""
    return _select(library, "1")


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
