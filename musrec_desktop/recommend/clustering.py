"""Grouping tracks into a few kinds: k-means on directions, from the farthest starts."""

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.linear import unit


def clusters(vectors: Floats, most: int, *, alike: float = 0.6) -> list[Ints]:
    """Rows grouped by direction, largest group first. A cosine over `alike` is one kind."""
    if len(vectors) == 1:
        return [np.zeros(1, np.int64)]
    directions = unit(vectors)
    centres = directions[[np.argmax(directions @ directions.mean(axis=0))]]
    while len(centres) < most and (nearness := (directions @ centres.T).max(axis=1)).min() < alike:
        centres = np.vstack([centres, directions[nearness.argmin()]])
    for _ in range(8):
        labels = (directions @ centres.T).argmax(axis=1)
        members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        centres = unit(np.stack([directions[rows].mean(axis=0) for rows in members]))
    return sorted(members, key=len, reverse=True)
