"""The library in two dimensions."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.linear_algebra import blocks, top, unit
from musrec_desktop.recommend.model import LIKELY, Model
from musrec_desktop.tags.kinds import repeats_one_of, tag_kind

LANDMARKS = 3000
_NEIGHBOURS = 8
_TRACKS_SAMPLED = 10_000
_NEIGHBOUR_REACH = 0.05  # as a share of the map's width
_CELLS_ACROSS = 12
_SMALLEST_REGION = 0.02  # as a share of the tracks, like the next
_LARGEST_REGION = 0.2
_NAMING_WEIGHT = {"genre": 1, "instrument": 0.6, "other": 0.5, "mood": 0.3}


class Region(NamedTuple):
    name: str
    x: float
    y: float


def lay_out(points: Floats) -> Floats:
    """t-SNE of up to LANDMARKS tracks, in the unit square; the rest go beside their neighbours."""
    from sklearn.manifold import TSNE

    rng = np.random.default_rng(0)
    if len(points) < 5:
        return rng.uniform(0.2, 0.8, (len(points), 2)).astype(np.float32)
    chosen = rng.permutation(len(points))[:LANDMARKS]
    tsne = TSNE(perplexity=min(30, (len(chosen) - 1) / 3), max_iter=600, random_state=0)
    laid = tsne.fit_transform(unit(points[chosen]))
    laid = (laid - laid.min(axis=0)) / (np.ptp(laid, axis=0) + 1e-9)
    spots = place_beside(points, points[chosen], laid)
    spots[chosen] = laid
    return spots


def place_beside(points: Floats, landmarks: Floats, landmark_spots: Floats) -> Floats:
    """A spot for each point among its most similar landmarks, ignoring those far away."""
    spots, directions = np.empty((len(points), 2), np.float32), unit(landmarks)
    for rows in blocks(len(points), len(landmarks)):
        nearest = landmark_spots[top(points[rows] @ directions.T, _NEIGHBOURS)]
        apart = np.linalg.norm(nearest - nearest[:, :1], axis=2)
        weights = np.exp(-((apart / _NEIGHBOUR_REACH) ** 2)) / np.arange(1, nearest.shape[1] + 1)
        spots[rows] = np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), nearest)
    scatter = 0.2 / np.sqrt(len(landmarks) + 100)  # so that no track hides another
    spots += np.random.default_rng(len(points)).normal(0, scatter, spots.shape)
    return spots


def regions(model: Model, rows: Ints, spots: Floats, count: int) -> tuple[list[Region], Ints]:
    """Tags that each mark their own part of the map, and each track's region, or -1."""
    sample = slice(None, None, 1 + len(rows) // _TRACKS_SAMPLED)
    found = _marking_tags(model, rows[sample], spots[sample], count)
    region_of = np.full(len(rows), -1)
    for number, column in reversed(list(enumerate(found))):
        region_of[model.strength(column)[rows] >= LIKELY] = number
    return [Region(model.tag_name(column), *spot) for column, spot in found.items()], region_of


def _marking_tags(model: Model, rows: Ints, spots: Floats, count: int) -> dict[int, list[float]]:
    """The position of each region's label, by tag column, the clearest region first."""
    cells = (spots.clip(0, 0.999) * _CELLS_ACROSS).astype(np.int64) @ [_CELLS_ACROSS, 1]
    has_tag = (model.known[rows].maximum(model.inferred[rows]) >= LIKELY).astype(np.float32).tocsc()
    naming = np.array([_NAMING_WEIGHT.get(tag_kind(key), 0) for key in model.keys], np.float32)
    candidates = top(np.asarray(has_tag.sum(axis=0), np.float32) * (naming > 0), 150)
    members = has_tag[:, candidates].astype(bool).toarray().T
    in_cell = np.maximum(1, np.bincount(cells, minlength=_CELLS_ACROSS**2))
    # A good tag fills the cells that it is in, and is far from filling the whole map.
    lift = np.stack(
        [
            np.bincount(cells[own], minlength=_CELLS_ACROSS**2) / in_cell - own.mean()
            for own in members
        ]
    )
    # A tag that much of the library has names a region only for want of any other.
    worth = naming[candidates] / (1 + (members.mean(axis=1) / _LARGEST_REGION) ** 4)
    keys = [model.keys[column] for column in candidates]
    worth *= [not repeats_one_of(key, keys) for key in keys]
    found: dict[int, list[float]] = {}
    free = members.copy()
    while len(found) < count:
        gains = (
            np.stack([np.bincount(cells[own], minlength=_CELLS_ACROSS**2) for own in free])
            * lift.clip(0) ** 2
            * worth[:, None]
        )
        gains[free.sum(axis=1) < max(2, _SMALLEST_REGION * len(rows))] = 0
        if not gains[best := int(gains.sum(axis=1).argmax())].any():
            break
        densest = free[best] & (cells == gains[best].argmax())
        found[int(candidates[best])] = spots[densest].mean(axis=0).tolist()
        free &= ~members[best]
    return found
