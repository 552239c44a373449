"""Turning costs into a ranking that differs each time, without letting in what does not fit."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.recommend.linear_algebra import top_among

MARGIN = 2.2  # a track that costs this much more than the best does not fit
_CHOICE, _AS_GOOD = 4, 0.15  # luck chooses among four times the tracks wanted, and their equals
_SHARPNESS = 3.0
_SPARE = 1.5


def sampled_ranking(
    costs: Floats, allowed: Flags, luck: Floats, count: int, sizes: Floats, needed: float
) -> Floats:
    """With Gumbel noise in `luck`, the best are drawn in proportion to exp(-sharpness * cost).

    Tracks that do not fit get -inf, but for the closest, until `sizes` amply cover `needed`.
    """
    best = top_among(-costs, allowed, _CHOICE * count)
    worst_fit = costs[best[0]] + MARGIN
    drawn = costs <= min(costs[best[-1]] + _AS_GOOD, worst_fit)
    scores = drawn * (luck - luck.min()) - _SHARPNESS * costs
    last_needed = best[: 1 + np.cumsum(sizes[best]).searchsorted(_SPARE * needed)][-1]
    return np.where(costs <= max(worst_fit, costs[last_needed]), scores, -np.inf).astype(np.float32)
