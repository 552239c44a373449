"""An endless list that stays near where it began, and heeds skips and loves."""

from dataclasses import dataclass

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.mixing import Mix
from musrec_desktop.recommend.ranking import (
    Pick,
    Steering,
    kinds_of,
    picks,
    placed,
    similarities,
    steer,
)

_LOVE_PULL, _SKIP_PUSH, _LATEST_HEEDED = 0.4, 0.7, 5
_CHANCE = 0.06  # of the best score, so that no two evenings are the same


@dataclass(frozen=True)
class Reactions:
    loved: Ints
    skipped: Ints


def next_tracks(
    fit: Fit,
    seeds: Ints,
    reactions: Reactions,
    mix: Mix,
    steering: Steering,
    rng: np.random.Generator,
    count: int,
) -> list[Pick]:
    """Measured from the seeds, never from the last track, so that it cannot drift."""
    if not len(seeds := placed(fit, seeds)):
        return []
    anchors = rng.permutation(kinds_of(fit, seeds))[:count]
    # Rocchio's feedback: towards what was loved, and away from what was skipped.
    anchors += _LOVE_PULL * _offset(fit, reactions.loved, anchors) - _SKIP_PUSH * _offset(
        fit, reactions.skipped, anchors
    )
    skipped_artists = np.isin(
        fit.trait("artist"), fit.trait("artist")[reactions.skipped[-_LATEST_HEEDED:]]
    )
    rankings = []
    for scores in similarities(fit, anchors):
        jitter = _CHANCE * rng.standard_normal(len(scores), np.float32) - 0.2 * skipped_artists
        rankings.append(
            steer(fit, scores, steering) + abs(scores.max()) * jitter.astype(np.float32)
        )
    return picks(fit, mix.take(rankings, count), rankings, seeds)


def _offset(fit: Fit, rows: Ints, anchors: Floats) -> Floats:
    rows = placed(fit, rows)[-_LATEST_HEEDED:]
    return fit.dense(rows).mean(axis=0) - anchors if len(rows) else np.zeros_like(anchors)
