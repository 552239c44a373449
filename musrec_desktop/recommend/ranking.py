"""The nearest tracks to a seed."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top


class Pick(NamedTuple):
    row: int
    score: float
    seed: int  # the row of the seed that it is most like


def more_like(fit: Fit, seeds: Ints, count: int) -> list[Pick]:
    vectors = fit.dense(seeds)
    if not vectors.any():
        return []
    scores = fit.vectors @ vectors.mean(axis=0)
    allowed = fit.traits["playable"] & (scores != 0)
    allowed[seeds] = False
    rows = np.flatnonzero(allowed)
    rows = rows[top(scores[rows], count)] if len(rows) else rows
    nearest = seeds[(fit.dense(rows) @ vectors.T).argmax(axis=1)]
    return list(map(Pick, rows.tolist(), scores[rows].tolist(), nearest.tolist()))
