"""Keeping a file's tracks in line with its CUE sheet, as that appears, changes and goes.

A track that has gone but has a history is retired: it moves to a row of `files` that counts as
deleted, so it is in no list, and comes back if the sheet does.
"""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.corrections import METADATA_COLUMNS, METADATA_MARKS, store_metadata
from musrec_desktop.library.database import Library
from musrec_desktop.library.missing import HAS_HISTORY, hand_back
from musrec_desktop.library.part_history import spread, summarise
from musrec_desktop.metadata.record import FileTrack


class _Stretch(NamedTuple):
    track_id: int  # 0 until it is stored
    start: float
    end: float | None
    duration: float
    title: str

    def holds(self, other: "_Stretch") -> bool:
        """Whether the other's middle lies in this."""
        return self.start <= other.start + other.duration / 2 < (self.end or math.inf)

    def is_like(self, other: "_Stretch") -> bool:
        as_long = math.isclose(self.duration, other.duration, rel_tol=0.2, abs_tol=2)
        return as_long and self.holds(other) and other.holds(self)


def add_track(library: Library, file_id: int, span: FileTrack) -> int:
    added = library.rows(
        f'INSERT INTO tracks (file_id, added_at, start, "end", cue_track, {METADATA_COLUMNS}) '
        f"VALUES (?, ?, ?, ?, ?, {METADATA_MARKS})",
        [file_id, int(time.time()), *span[1:], *span.metadata],
    )
    return added.lastrowid or 0


def update_tracks(
    library: Library, file_id: int, spans: Sequence[FileTrack]
) -> list[tuple[int, int]]:
    """Returns pairs of an earlier track's id and that of a track which now holds its music."""
    old = _stored(library, "= ?", file_id)
    new = [_Stretch(0, s.start, s.end, s.metadata.duration, s.metadata.title) for s in spans]
    kept = dict(enumerate(old)) if _is_same_list(old, new) else _counterparts(old, new)
    for number, known in kept.items():
        _update(library, file_id, known, spans[number])
    pairs = [(known.track_id, known.track_id) for known in kept.values()]
    if len(kept) == len(old) == len(new):
        return pairs
    retired = _stored(library, "IN (SELECT id FROM files WHERE retired_from = ?)", file_id)
    arrived = []
    for number in sorted(set(range(len(new))) - kept.keys()):
        if back := next(filter(new[number].is_like, retired), None):
            _update(library, file_id, back, spans[number])
            track_id = back.track_id
        else:
            track_id = add_track(library, file_id, spans[number])
        arrived.append(new[number]._replace(track_id=track_id))
    hand_back(library)
    listed = {one.track_id for one in (*kept.values(), *arrived)}
    gone = [known for known in (*old, *retired) if known.track_id not in listed]
    return pairs + _pass_on(library, file_id, gone, arrived)


def hand_over_images(library: Library) -> None:
    """A missing file's history goes to a copy that a sheet cuts in another way, or not at all."""
    rows = library.rows(
        "WITH missing AS (SELECT files.id, digest FROM files JOIN tracks ON file_id = files.id "
        "WHERE presence IN ('offline', 'deleted') AND retired_from IS NULL GROUP BY files.id "
        f"HAVING max({HAS_HISTORY}) AND count(successor_id) = 0) "
        "SELECT missing.id, min(files.id) FROM files JOIN missing USING (digest) "
        "WHERE presence = 'present' GROUP BY missing.id"
    )
    for missing_id, copy_id in rows.fetchall():
        old, new = _stored(library, "= ?", missing_id), _stored(library, "= ?", copy_id)
        if len(old) != len(new):
            _pass_on(library, copy_id, old, new)
            library.rows("DELETE FROM files WHERE id = ?", [missing_id])


def _stored(library: Library, which_files: str, file_id: int) -> list[_Stretch]:
    rows = library.rows(
        'SELECT id, start, "end", duration, '
        "coalesce(json_extract(uncorrected, '$.title'), title) "
        f"FROM tracks WHERE file_id {which_files} ORDER BY start",
        [file_id],
    )
    return list(map(_Stretch._make, rows))


def _is_same_list(old: Sequence[_Stretch], new: Sequence[_Stretch]) -> bool:
    """However far the times have been corrected."""
    return len(old) == len(new) == 1 or [one.title for one in old] == [one.title for one in new]


def _counterparts(old: Sequence[_Stretch], new: Sequence[_Stretch]) -> dict[int, _Stretch]:
    """By position in `new`, the old stretch that is the same music and no more."""
    found = {}
    for known in old:
        held = [number for number, one in enumerate(new) if known.holds(one)]
        if len(held) == 1 and list(filter(new[held[0]].holds, old)) == [known]:
            found[held[0]] = known
    return found


def _update(library: Library, file_id: int, known: _Stretch, span: FileTrack) -> None:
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


def _pass_on(
    library: Library, file_id: int, gone: Sequence[_Stretch], arrived: Sequence[_Stretch]
) -> list[tuple[int, int]]:
    wholes, joined = [], defaultdict(list)
    for known in sorted(gone, key=lambda one: one.duration):  # a longer one may sum up a shorter
        if len(parts := [one.track_id for one in arrived if known.holds(one)]) > 1:
            wholes.append((known.track_id, parts))
        else:
            whole = next((one.track_id for one in arrived if one.holds(known)), 0)
            joined[whole].append(known.track_id)
    for whole, parts in joined.items():
        if whole:
            summarise(library, parts, whole)
        _retire(library, file_id, parts)
    for whole, parts in wholes:
        spread(library, whole, parts)
    library.rows(
        "DELETE FROM files WHERE retired_from = ? "
        "AND NOT EXISTS (SELECT 1 FROM tracks WHERE file_id = files.id)",
        [file_id],
    )
    return [(whole, part) for whole, parts in wholes for part in parts]


def _retire(library: Library, file_id: int, track_ids: Sequence[int]) -> None:
    copied = "root_id, path, size, modified_ns, duration, digest"
    holder = library.rows(
        f"INSERT INTO files ({copied}, presence, retired_from) "
        f"SELECT {copied}, 'deleted', id FROM files WHERE id = ?",
        [file_id],
    )
    for track_id in track_ids:
        library.rows(f"DELETE FROM tracks WHERE id = ? AND NOT ({HAS_HISTORY})", [track_id])
        library.rows("UPDATE tracks SET file_id = ? WHERE id = ?", [holder.lastrowid, track_id])
