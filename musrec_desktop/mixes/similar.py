"""Tracks that are like some seeds."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.mixes.contrast import without_clashes
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.playing_time import Length
from musrec_desktop.mixes.steering import Steering, steer
from musrec_desktop.recommend.linear_algebra import clusters, top, unit
from musrec_desktop.recommend.model import Model

_MOST_KINDS = 5
_MOST_SEEDS = 500


class Pick(NamedTuple):
    row: int
    score: float
    seed: int  # the row that it is most like


def more_like(
    model: Model,
    seeds: Ints,
    length: Length,
    diversity: DiversityFilter,
    steering: Steering | None = None,
) -> list[Pick]:
    """The tracks most like the seeds. Seeds of several kinds take turns, and are not averaged."""
    seeds = placed(model, seeds)
    if not len(seeds):
        return []
    kinds = kinds_of(model, seeds)
    rankings = []
    for kind, alike in zip(kinds, similarities(model, mean_vectors(model, kinds)), strict=True):
        scores = without_clashes(model, kind, alike) + model.listeners.bonus(kind)
        rankings.append(steer(model, scores, steering or Steering()))
    return picks(model, diversity.take(rankings, length), rankings, seeds)


def kinds_of(model: Model, seeds: Ints) -> list[Ints]:
    """The seeds, grouped by the kind of track."""
    return [seeds[kind] for kind in clusters(model.dense(seeds), _MOST_KINDS)]


def mean_vectors(model: Model, groups: list[Ints]) -> Floats:
    return np.stack([model.dense(rows).mean(axis=0) for rows in groups])


def placed(model: Model, rows: Ints) -> Ints:
    """The rows of which something is known, thinned evenly if there are very many."""
    rows = rows[model.placed[rows]]
    return rows[:: 1 + len(rows) // _MOST_SEEDS]


def similarities(model: Model, vectors: Floats) -> Floats:
    """Each vector's similarity to each track; -inf for tracks of which nothing is known."""
    return np.where(model.placed, model.vectors.dots(vectors), np.float32(-np.inf))


def likeness_to(model: Model, rows: Ints) -> Floats:
    """Each track's squared cosine with the nearest of these rows; 0 if it is like none."""
    if not len(rows := placed(model, rows)):
        return np.zeros(len(model.ids), np.float32)
    return np.asarray(model.cosines(unit(model.points[rows])).max(axis=0).clip(min=0) ** 2)


def picks(model: Model, rows: list[int], rankings: list[Floats], seeds: Ints) -> list[Pick]:
    """Each row with its score and nearest seed. The rows came from the rankings in turn."""
    scores = [float(rankings[turn % len(rankings)][row]) for turn, row in enumerate(rows)]
    nearest = seeds[(model.dense(np.array(rows, np.int64)) @ model.dense(seeds).T).argmax(axis=1)]
    return list(map(Pick, rows, scores, nearest.tolist()))


def steps(model: Model, rows: list[int]) -> list[Pick]:
    """Each row but the first, as a pick from the one before it."""
    directions = unit(model.points[rows])
    return list(map(Pick, rows[1:], (directions[1:] * directions[:-1]).sum(axis=1).tolist(), rows))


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
