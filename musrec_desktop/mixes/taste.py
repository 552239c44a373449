"""The listener as a vector, by weighted matrix factorisation over the tracks' vectors."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.linear_algebra import clusters, top_among, unit
from musrec_desktop.recommend.model import Model

_ALPHA = 10.0  # this and the next are in `listener_vector`'s formula
_EPSILON = 1.0
_LOVE_PLAYS = 8  # what a love counts for, in plays
_FIVE_STAR_PLAYS = 6
_SKIP_PLAYS = 0.5
_PENALTY = 0.3  # for each track in the library
_MOST_TASTES = 3
_MOST_LIKED_TRACKS = 1000
_SAME_TASTE_COSINE = 0.3
_LISTED_WEIGHT = 0.5
_POPULARITY_WEIGHT = 0.12


def strength(plays: Floats, skips: Floats, opinions: Floats, ratings: Floats) -> Floats:
    """Each track's liking r, in plays. It is below zero for dislike, as under three stars."""
    rated = np.where(ratings > 0, (ratings - 0.5) * 2 * _FIVE_STAR_PLAYS, 0)
    return np.asarray(plays - _SKIP_PLAYS * skips + _LOVE_PLAYS * opinions + rated, np.float32)


def strongest(model: Model, r: Floats) -> Ints:
    """The rows with the highest r, of those above zero."""
    return top_among(r, (r > 0) & model.placed, _MOST_LIKED_TRACKS)


def tastes(model: Model, r: Floats) -> list[Ints]:
    """The liked rows by kind, largest first."""
    if not len(liked := strongest(model, r)):
        return []
    return [
        liked[kind]
        for kind in clusters(model.points[liked], _MOST_TASTES, alike=_SAME_TASTE_COSINE)
    ]


def listener_vector(model: Model, rated: Ints, r: Floats) -> Floats:
    """The direction of the x that minimises Σ c (p - x · y)² + λ |x|² over unit vectors y.

    The preference is p = [r > 0], and the confidence c = 1 + alpha log(1 + |r| / epsilon).
    Every track has p = 0 and c = 1, but for the `heard` rows, which have r.
    """
    y, p, c = unit(model.points[rated]), r > 0, 1 + _ALPHA * np.log1p(np.abs(r) / _EPSILON)
    everything = len(model.ids) * (model.spread + _PENALTY * np.eye(y.shape[1]))
    x = np.linalg.solve(everything + (y.T * (c - 1)) @ y, y.T @ (c * p))
    return unit(x.astype(np.float32))


def rankings(model: Model, tastes: Sequence[Ints], r: Floats) -> Floats:
    """Every track's score for each of `tastes`, which hold the rows that are liked or disliked.

    To the cosine with the listener's vector are added a track's places in the lists of the liked
    artists and songs, and its artist's popularity.
    """
    listeners = model.listeners
    scores = model.cosines(np.stack([listener_vector(model, rows, r[rows]) for rows in tastes]))
    for own, rows in zip(scores, tastes, strict=True):
        liking = np.log1p(r[rows].clip(min=0))
        listed = _LISTED_WEIGHT * listeners.artists.listed_for(rows, liking)
        listeners.artists.add_to(own, listed + _POPULARITY_WEIGHT * listeners.popularity)
        listeners.songs.add_to(own, _LISTED_WEIGHT * listeners.songs.listed_for(rows, liking))
    return scores
