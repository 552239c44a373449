"""Bringing a fit up to date for a few tracks, without fitting again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musrec_desktop.arrays import Ints, merging_order
from musrec_desktop.recommend.fit import Fit

_PLACING_TRAITS = ["artist", "year", "sound"]


def patched(fit: Fit, changed_ids: Sequence[int], fresh: Fit) -> Fit:
    """`fresh` holds those of `changed_ids` that still exist, and may know more tags."""
    order = merging_order(fit.ids, changed_ids, fresh.ids)
    placing = _placing_rows(fit, fresh)[order]
    return replace(
        fresh,
        traits=fit.traits.merged(fresh.traits[:], order),
        vectors=fit.vectors.merged(fresh.vectors[:], placing),
        known=fit.known.merged(fresh.known[:], placing),
        inferred=fit.inferred.merged(fresh.inferred[:], placing),
    )


def _placing_rows(fit: Fit, fresh: Fit) -> Ints:
    """For the rows of both fits, which to place by. A play or a love must not move a track."""
    rows = np.arange(len(fit.ids) + len(fresh.ids))
    _, olds, news = np.intersect1d(fit.ids, fresh.ids, assume_unique=True, return_indices=True)
    alike = fit.traits[olds][_PLACING_TRAITS] == fresh.traits[news][_PLACING_TRAITS]
    for old, new in zip(olds[alike], news[alike], strict=True):
        if fit.known.entries(old) == fresh.known.entries(new):
            rows[len(fit.ids) + new] = old
    return rows
