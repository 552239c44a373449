"""What can be said of a whole album or artist."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top


def nearest_groups(
    fit: Fit, ids: Sequence[int], groups: Sequence[Sequence[int]], count: int
) -> list[int]:
    """Positions of the groups of track ids whose tracks are, on average, most like `ids`."""
    rows = fit.rows_of(ids)
    if not groups or not fit.placed[rows].any():
        return []
    scores = fit.vectors @ np.asarray(fit.vectors[rows].mean(axis=0), np.float32)
    members = np.fromiter(chain.from_iterable(groups), np.int64)
    group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))[np.isin(members, fit.ids)]
    totals = np.bincount(group_of, scores[fit.rows_of(members)], len(groups))
    sizes = np.bincount(group_of, minlength=len(groups))
    means = (totals / np.maximum(1, sizes)).astype(np.float32)
    return [index for index in top(means, count).tolist() if means[index] > 0]
