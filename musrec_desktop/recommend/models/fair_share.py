"""Giving untagged tracks their share of the recommendations, no more and not much less."""

from collections.abc import Callable

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend.linear_algebra import has_any, top

_SHARE = 0.75  # of their share of the library: a guess may rightly lose a close contest
_LIFTS = np.linspace(1, 2, 21, dtype=np.float32)
_SEEDS, _CANDIDATES, _DEPTH = 200, 4000, 10


def untagged_lift(
    vectors: Floats,
    tagged: Flags,
    artists: Ints,
    *,
    share: float = _SHARE,
    bonus: Callable[[Ints], Floats] | None = None,
) -> np.float32:
    """The least factor on untagged tracks' vectors at which tagged seeds find enough of them.

    Predictions are shorter than descriptions, by more the richer the library's tags are.
    `bonus` gives what a query adds to every track's score for some seeds.
    """
    sample = np.random.default_rng(0).permutation(np.flatnonzero(has_any(vectors)))[:_CANDIDATES]
    seeds, untagged = sample[tagged[sample]][:_SEEDS], ~tagged[sample]
    if not len(seeds) or len(sample) < 4 * _DEPTH:
        return np.float32(1)
    scores = vectors[seeds] @ vectors[sample].T
    scores[artists[seeds, None] == artists[sample]] = -np.inf
    added = np.stack([bonus(seed)[sample] for seed in seeds[:, None]]) if bonus else 0
    for lift in _LIFTS:
        found = top(np.where(untagged, lift * scores, scores) + added, _DEPTH)
        if untagged[found].mean() >= share * untagged.mean():
            break
    return np.float32(lift)
