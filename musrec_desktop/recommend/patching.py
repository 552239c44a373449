"""Bringing a fit up to date for a few tracks, without fitting again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from musrec_desktop.arrays import Ints
from musrec_desktop.recommend.fit import Fit

_Run = tuple[bool, int, int]  # whether from the fresh fit, and which of its rows


def patched(fit: Fit, changed_ids: Sequence[int], fresh: Fit) -> Fit:
    """`fresh` holds those of `changed_ids` that still exist, and may know more tags."""
    runs = _runs(fit, changed_ids, fresh)

    def join(old: Any, new: Any) -> Any:
        return np.concatenate([(old, new)[is_fresh][start:stop] for is_fresh, start, stop in runs])

    def join_sparse(old: csr_array, new: csr_array) -> csr_array:
        spans = [
            (part, slice(part.indptr[start], part.indptr[stop]))
            for is_fresh, start, stop in runs
            for part in [(old, new)[is_fresh]]
        ]
        ends = np.cumsum(
            np.insert(join(np.diff(old.indptr), np.diff(new.indptr)), 0, 0), dtype=np.int32
        )
        data = np.concatenate([part.data[span] for part, span in spans])
        columns = np.concatenate([part.indices[span] for part, span in spans])
        return csr_array((data, columns, ends), (len(ends) - 1, new.shape[1]))

    traits = join(fit.traits, fresh.traits)
    if _stay_put(fit, fit.rows_of(changed_ids), fresh):  # as after a play, or a love
        return replace(fit, revision=fresh.revision, traits=traits)
    return replace(
        fresh,
        traits=traits,
        vectors=join(fit.vectors, fresh.vectors),
        known=join_sparse(fit.known, fresh.known),
        inferred=join_sparse(fit.inferred, fresh.inferred),
    )


def _runs(fit: Fit, changed_ids: Sequence[int], fresh: Fit) -> list[_Run]:
    """The result as long stretches of the two fits, so that it is copied once and quickly."""
    fresh_row = {track_id: row for row, track_id in enumerate(fresh.ids.tolist())}
    runs, start = [], 0
    for track_id in sorted(changed_ids):
        runs.append((False, start, int(fit.ids.searchsorted(track_id))))
        start = int(fit.ids.searchsorted(track_id, "right"))
        if track_id in fresh_row:
            runs.append((True, fresh_row[track_id], fresh_row[track_id] + 1))
    return [*runs, (False, start, len(fit.ids))]


def _stay_put(fit: Fit, rows: Ints, fresh: Fit) -> bool:
    return (
        np.array_equal(fit.ids[rows], fresh.ids)
        and len(fit.keys) == len(fresh.keys)
        and np.allclose(fit.points[rows], fresh.points, atol=1e-5)
    )
