"""Albums or artists that are like another."""

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.recommend.linear_algebra import top
from musrec_desktop.recommend.model import Model


def nearest_groups(model: Model, ids: Ints, groups: Ints, own: int, count: int) -> list[int]:
    """The groups whose tracks are, on average, most like those of group `own`.

    Track `ids[i]` belongs to group `groups[i]`.
    """
    rows = model.rows_of(ids[groups == own])
    if not model.placed[rows].any():
        return []
    scores = model.vectors @ np.asarray(model.vectors[rows].mean(axis=0), np.float32)
    found = np.minimum(model.ids.searchsorted(ids), len(model.ids) - 1)
    known = (model.ids[found] == ids) & (groups != own)
    totals = np.bincount(groups[known], scores[found[known]], 1)
    means = (totals / np.maximum(1, np.bincount(groups[known], minlength=1))).astype(np.float32)
    return [group for group in top(means, count).tolist() if means[group] > 0]
