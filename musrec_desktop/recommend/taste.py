"""The listener as a vector, by weighted matrix factorisation over the tracks' vectors."""

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.recommend.linear import unit

_ALPHA, _EPSILON = 10.0, 1.0
_LOVE_PLAYS, _FIVE_STAR_PLAYS, _SKIP_PLAYS = 8, 6, 0.5
_PENALTY = 0.3  # for each track in the library


def strength(plays: Floats, skips: Floats, opinions: Floats, ratings: Floats) -> Floats:
    """r, in plays; below zero for dislike, which a rating under three stars is."""
    rated = np.where(ratings > 0, (ratings - 0.5) * 2 * _FIVE_STAR_PLAYS, 0)
    return np.asarray(plays - _SKIP_PLAYS * skips + _LOVE_PLAYS * opinions + rated, np.float32)


def listener_vector(spread: Floats, tracks: int, heard: Floats, r: Floats) -> Floats:
    """Minimises Σ c (p - x · y)² + λ |x|² for x.

    The preference is p = [r > 0], and the confidence c = 1 + alpha log(1 + |r| / epsilon).
    All of the library's `tracks`, whose mean y yᵀ is `spread`, have p = 0 and c = 1, but for the
    `heard` ones, which have r.
    """
    y = unit(heard)
    p, c = r > 0, 1 + _ALPHA * np.log1p(np.abs(r) / _EPSILON)
    everything = tracks * (spread + _PENALTY * np.eye(y.shape[1]))
    return np.asarray(np.linalg.solve(everything + (y.T * (c - 1)) @ y, y.T @ (c * p)), np.float32)
