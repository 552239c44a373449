"""Keeping a file's tracks in line with its CUE sheet, as that appears, changes and goes.

A track that the sheet no longer lists is retired: it moves to a row of `files` that counts as
deleted, so the file's other tracks stand in for it, and it comes back if the sheet does.
"""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.corrections import METADATA_COLUMNS, METADATA_MARKS, store_metadata
from musrec_desktop.library.database import Library
from musrec_desktop.metadata.record import FileTrack


class TrackExtent(NamedTuple):
    """Where a track lies in its file, in seconds."""

    track_id: int  # 0 until it is stored
    start: float
    end: float | None
    duration: float
    title: str

    def holds(self, other: "TrackExtent") -> bool:
        """Whether the other's midpoint lies in this extent."""
        return self.start <= other.start + other.duration / 2 < (self.end or math.inf)

    def is_like(self, other: "TrackExtent") -> bool:
        as_long = math.isclose(self.duration, other.duration, rel_tol=0.2, abs_tol=2)
        return as_long and self.holds(other) and other.holds(self)


def add_track(library: Library, file_id: int, span: FileTrack) -> int:
    added = library.rows(
        f'INSERT INTO tracks (file_id, added_at, start, "end", cue_track, {METADATA_COLUMNS}) '
        f"VALUES (?, ?, ?, ?, ?, {METADATA_MARKS})",
        [file_id, int(time.time()), *span[1:], *span.metadata],
    )
    return added.lastrowid or 0


def update_tracks(library: Library, file_id: int, spans: Sequence[FileTrack]) -> None:
    """Make these the file's tracks. One that is the same music as before keeps its id."""
    old = _stored(library, "= ?", file_id)
    new = [TrackExtent(0, s.start, s.end, s.metadata.duration, s.metadata.title) for s in spans]
    kept = dict(enumerate(old)) if _is_same_list(old, new) else _counterparts(old, new)
    if gone := [known for known in old if known not in kept.values()]:
        _retire(library, file_id, gone)
    if len(kept) < len(new):
        retired = _stored(library, "IN (SELECT id FROM files WHERE retired_from = ?)", file_id)
        for number in sorted(set(range(len(new))) - kept.keys()):
            if back := next(filter(new[number].is_like, retired), None):
                retired.remove(back)
                kept[number] = back
    for number, span in enumerate(spans):
        if number in kept:
            _update(library, file_id, kept[number], span)
        else:
            add_track(library, file_id, span)


def _stored(library: Library, which_files: str, file_id: int) -> list[TrackExtent]:
    rows = library.rows(
        'SELECT id, start, "end", duration, '
        "coalesce(json_extract(uncorrected, '$.title'), title) "
        f"FROM tracks WHERE file_id {which_files} ORDER BY start",
        [file_id],
    )
    return list(map(TrackExtent._make, rows))


def _is_same_list(old: Sequence[TrackExtent], new: Sequence[TrackExtent]) -> bool:
    """Whether both lists have the same titles, or one track each, whatever their times."""
    return len(old) == len(new) == 1 or [one.title for one in old] == [one.title for one in new]


def _counterparts(old: Sequence[TrackExtent], new: Sequence[TrackExtent]) -> dict[int, TrackExtent]:
    """For each index in `new`, the old extent that covers the same music, where one does."""
    found = {}
    for known in old:
        held = [number for number, one in enumerate(new) if known.holds(one)]
        if len(held) == 1 and list(filter(new[held[0]].holds, old)) == [known]:
            found[held[0]] = known
    return found


def _update(library: Library, file_id: int, known: TrackExtent, span: FileTrack) -> None:
    place = [file_id, *span[1:]]
    library.rows(
        'UPDATE tracks SET (file_id, start, "end", cue_track) = (?, ?, ?, ?) '
        'WHERE id = ? AND (file_id, start, "end", cue_track) IS NOT (?, ?, ?, ?)',
        [*place, known.track_id, *place],
    )
    if (known.start, known.end) != (span.start, span.end):
        library.rows("DELETE FROM analyses WHERE track_id = ?", [known.track_id])
        library.rows("UPDATE tracks SET problem = NULL WHERE id = ?", [known.track_id])
    duration = span.metadata.duration or known.duration
    store_metadata(library, known.track_id, span.metadata._replace(duration=duration))


def _retire(library: Library, file_id: int, tracks: Sequence[TrackExtent]) -> None:
    query = "SELECT id FROM files WHERE retired_from = ?"
    copied = "root_id, path, size, modified_ns, duration"
    holder_id = (
        library.value(query, [file_id])
        or library.rows(
            f"INSERT INTO files ({copied}, presence, retired_from) "
            f"SELECT {copied}, 'deleted', id FROM files WHERE id = ?",
            [file_id],
        ).lastrowid
    )
    for track in tracks:
        library.rows("UPDATE tracks SET file_id = ? WHERE id = ?", [holder_id, track.track_id])
