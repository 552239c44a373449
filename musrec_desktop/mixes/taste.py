"""The listener as a vector, by weighted matrix factorisation over the tracks' vectors."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.linear_algebra import top_among, unit
from musrec_desktop.recommend.model import Model

_ALPHA = 10.0  # this and the next are in `listener_vector`'s formula
_EPSILON = 1.0
_LOVE_PLAYS = 8  # what a love counts for, in plays
_FIVE_STAR_PLAYS = 6
_SKIP_PLAYS = 0.5
_PENALTY = 0.3  # for each track in the library
_MOST_TASTES = 6
_MOST_LIKED_TRACKS = 1000
_SAME_TASTE_COSINE = 0.45
_LEAST_REPEATED_PLAYS = 2  # a track with fewer may have been heard by chance
_FEWEST_REPEATED_TRACKS = 10  # from which the others are passed over
_LEAST_TASTE_SHARE = 0.06  # of all liking
_TURNS = 8  # that the tastes share, in a mix of them all
_OWN_TASTE_SHARE = 0.35  # of a turn's score; the rest is by all that is liked
_LISTED_WEIGHT = 0.5
_POPULARITY_WEIGHT = 0.12
_GUIDE_POPULARITY_WEIGHT = 0.15


def strength(plays: Floats, skips: Floats, opinions: Floats, ratings: Floats) -> Floats:
    """Each track's liking r, in plays. It is below zero for dislike, as under three stars."""
    rated = np.where(ratings > 0, (ratings - 0.5) * 2 * _FIVE_STAR_PLAYS, 0)
    return np.asarray(plays - _SKIP_PLAYS * skips + _LOVE_PLAYS * opinions + rated, np.float32)


def strongest(model: Model, r: Floats) -> Ints:
    """The rows with the highest r, of those above zero."""
    return top_among(r, (r > 0) & model.placed, _MOST_LIKED_TRACKS)


def tastes(model: Model, r: Floats) -> list[Ints]:
    """The rows that are played often, by kind, the most played kind first.

    Each kind forms around the densest liking that is left, so that strays form none.
    """
    liked = strongest(model, r)
    if len(repeated := liked[r[liked] >= _LEAST_REPEATED_PLAYS]) >= _FEWEST_REPEATED_TRACKS:
        liked = repeated
    directions, weights = unit(model.points[liked]), _weights(r[liked])
    nearness = (directions @ directions.T - _SAME_TASTE_COSINE).clip(min=0)
    left, centres = weights.copy(), list[Floats]()
    while len(centres) < _MOST_TASTES and left.any():
        densest = np.argmax((nearness @ left) * (left > 0))
        centre = unit((nearness[densest] * left) @ directions)
        members = directions @ centre >= _SAME_TASTE_COSINE
        members[densest] = True
        if centres and left[members].sum() < _LEAST_TASTE_SHARE * weights.sum():
            break
        centres.append(centre)
        left[members] = 0
    if not centres:
        return []
    nearest = (directions @ np.stack(centres).T).argmax(axis=1)
    kinds = [liked[(nearest == kind) & (left == 0)] for kind in range(len(centres))]
    return sorted(filter(len, kinds), key=lambda rows: -_weights(r[rows]).sum())


def turns(kinds: Sequence[Ints], r: Floats) -> list[int]:
    """A round of turns for the tastes, by position: one each, and more for those played more."""
    shares = np.array([_weights(r[rows]).sum() for rows in kinds])
    counts = np.maximum(1, np.rint(_TURNS * shares / shares.sum())).astype(int)
    due = [(turn / count, kind) for kind, count in enumerate(counts) for turn in range(count)]
    return [kind for _, kind in sorted(due)]


def blended(of_all: Floats, of_each: Floats) -> Floats:
    """Each taste's scores, drawn towards those for everything that is liked."""
    return np.asarray(_OWN_TASTE_SHARE * of_each + (1 - _OWN_TASTE_SHARE) * of_all, np.float32)


def _weights(r: Floats) -> Floats:
    """How much each track counts towards a taste. One song on repeat does not make one."""
    return np.log1p(r) ** 2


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
    artists and songs, and its artist's popularity, by the services and by the guide.
    """
    listeners = model.listeners
    scores = model.cosines(np.stack([listener_vector(model, rows, r[rows]) for rows in tastes]))
    for own, rows in zip(scores, tastes, strict=True):
        liking = np.log1p(r[rows].clip(min=0))
        listed = _LISTED_WEIGHT * listeners.artists.listed_for(rows, liking)
        listeners.artists.add_to(own, listed + _POPULARITY_WEIGHT * listeners.popularity)
        listed = _LISTED_WEIGHT * listeners.guide.listed_for(rows, liking)
        listeners.guide.add_to(own, listed + _GUIDE_POPULARITY_WEIGHT * listeners.guide_popularity)
        listeners.songs.add_to(own, _LISTED_WEIGHT * listeners.songs.listed_for(rows, liking))
    return scores
