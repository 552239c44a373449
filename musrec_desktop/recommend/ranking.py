"""More like some tracks, steered by the listener's wishes."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.recommend.clustering import clusters
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import unit
from musrec_desktop.recommend.mixing import Mix

_MOST_KINDS = 5
_MOST_SEEDS, _MOST_PUSHING = 500, 50
_TAG_PUSH, _TRACK_PUSH, _FAMILIARITY_PUSH = 0.9, 0.6, 0.5
_WELL_KNOWN_PLAYS = 10


class Pick(NamedTuple):
    row: int
    score: float
    seed: int  # the row that it is most like


@dataclass(frozen=True)
class Steering:
    tags: dict[int, int] = field(default_factory=dict)  # by column: 1 for more, -1 for less
    away_from: Ints = field(default_factory=id_array)
    familiarity: float = 0.0  # from -1, forgotten, to 1, familiar


def more_like(
    fit: Fit, seeds: Ints, count: int, mix: Mix, steering: Steering | None = None
) -> list[Pick]:
    """Seeds of several kinds take turns, since their average would be like none of them."""
    seeds = placed(fit, seeds)
    if not len(seeds):
        return []
    rankings = [
        steer(fit, scores, steering or Steering())
        for scores in similarities(fit, kinds_of(fit, seeds))
    ]
    return picks(fit, mix.take(rankings, count), rankings, seeds)


def kinds_of(fit: Fit, seeds: Ints) -> Floats:
    """The mean vector of each kind of track among the seeds."""
    vectors = fit.dense(seeds)
    return np.stack([vectors[kind].mean(axis=0) for kind in clusters(vectors, _MOST_KINDS)])


def placed(fit: Fit, rows: Ints) -> Ints:
    """Those of which something is known, thinned evenly if there are very many."""
    rows = rows[fit.placed[rows]]
    return rows[:: 1 + len(rows) // _MOST_SEEDS]


def similarities(fit: Fit, vectors: Floats) -> Floats:
    """One row for each of `vectors`; -inf for tracks of which nothing is known yet."""
    return np.where(fit.placed, fit.vectors.dots(vectors), np.float32(-np.inf))


def picks(fit: Fit, rows: list[int], rankings: list[Floats], seeds: Ints) -> list[Pick]:
    """`rows` were taken from the rankings in turn."""
    scores = [float(rankings[turn % len(rankings)][row]) for turn, row in enumerate(rows)]
    nearest = seeds[(fit.dense(np.array(rows, np.int64)) @ fit.dense(seeds).T).argmax(axis=1)]
    return list(map(Pick, rows, scores, nearest.tolist()))


def steps(fit: Fit, rows: list[int]) -> list[Pick]:
    """Each row but the first, as a pick from the one before it."""
    directions = unit(fit.points[rows])
    return list(map(Pick, rows[1:], (directions[1:] * directions[:-1]).sum(axis=1).tolist(), rows))


def steer(fit: Fit, scores: Floats, steering: Steering) -> Floats:
    """Pushes are measured against how far the best track stands above the usual one."""
    if not (steering.tags or steering.familiarity or len(steering.away_from)):
        return scores
    reach = np.float32(scores.max() - np.median(scores[fit.placed]))
    for column, direction in steering.tags.items():
        strength = fit.strength(column)
        scores = scores + direction * _TAG_PUSH * reach * np.sqrt(strength / (strength.max() or 1))
    if len(away_from := placed(fit, steering.away_from)[-_MOST_PUSHING:]):
        scores = scores - _TRACK_PUSH * fit.vectors.dots(fit.dense(away_from)).max(axis=0)
    familiar = np.log1p(fit.trait("plays").clip(max=_WELL_KNOWN_PLAYS), dtype=np.float32)
    return np.asarray(scores + steering.familiarity * _FAMILIARITY_PUSH * reach * familiar)
