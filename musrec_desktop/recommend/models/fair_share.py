"""Giving untagged tracks their share of the recommendations, no more and not much less."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend.linear_algebra import has_any, top

_SHARE = 0.75  # of their share of the library: a guess may rightly lose a close contest
_LIFTS = np.linspace(1, 2, 21, dtype=np.float32)
_SEEDS, _CANDIDATES, _DEPTH = 200, 4000, 10


def untagged_lift(vectors: Floats, tagged: Flags, artists: Ints) -> np.float32:
    """The least factor on untagged tracks' vectors at which tagged seeds find enough of them.

    Predictions are shorter than descriptions, by more the richer the library's tags are.
    """
    sample = np.random.default_rng(0).permutation(np.flatnonzero(has_any(vectors)))[:_CANDIDATES]
    seeds, untagged = sample[tagged[sample]][:_SEEDS], ~tagged[sample]
    if not len(seeds) or len(sample) < 4 * _DEPTH:
        return np.float32(1)
    scores = vectors[seeds] @ vectors[sample].T
    scores[artists[seeds, None] == artists[sample]] = -np.inf
    for lift in _LIFTS:
        found = top(np.where(untagged, lift * scores, scores), _DEPTH)
        if untagged[found].mean() >= _SHARE * untagged.mean():
            break
    return np.float32(lift)
