"""Giving tracks of which less is known their share of the recommendations."""

from collections.abc import Callable

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.linear_algebra import has_any

_LIFTS = np.geomspace(1, 3, 24, dtype=np.float32)
_SAMPLED_SEEDS = 200
_SAMPLED_TRACKS = 4000
_LIST_LENGTH = 10


def fair_lift(
    vectors: Floats, known: Flags, artists: Ints, bonus: Callable[[Ints], Floats] | None = None
) -> np.float32:
    """The least factor on the other tracks' vectors at which `known` seeds find enough of them.

    Predictions are shorter than descriptions, by more the richer those are. `bonus` gives what a
    query adds to every track's score for some seeds.
    """
    sample = np.random.default_rng(0).permutation(np.flatnonzero(has_any(vectors)))
    sample = sample[:_SAMPLED_TRACKS]
    seeds, others = sample[known[sample]][:_SAMPLED_SEEDS], ~known[sample]
    if not len(seeds) or not others.any() or len(sample) < 4 * _LIST_LENGTH:
        return np.float32(1)
    scores = vectors[seeds] @ vectors[sample].T
    scores[artists[seeds, None] == artists[sample]] = -np.inf
    added = np.zeros_like(scores)
    if bonus:
        added = np.stack([bonus(seed)[sample] for seed in seeds[:, None]])
    rivals = _best((scores + added)[:, ~others])
    scores, added = scores[:, others], added[:, others]
    for lift in _LIFTS:
        # The best of the others is in a list if it beats the tenth rival, the second the ninth...
        found = _best(lift * scores + added) > rivals[:, ::-1]
        if found.mean() >= parameters.FAIR_SHARE * others.mean():
            break
    return np.float32(lift)


def _best(scores: Floats) -> Floats:
    """Each row's highest scores in rising order, with -inf for any that a list would lack."""
    padded = np.pad(scores, [(0, 0), (_LIST_LENGTH, 0)], constant_values=-np.inf)
    return np.sort(np.partition(padded, -_LIST_LENGTH)[:, -_LIST_LENGTH:])
