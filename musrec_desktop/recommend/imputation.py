"""Standing in for a new network's results while it works through the library."""

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.recommend.features import TagPriors
from musrec_desktop.recommend.linear_algebra import has_any, unit

_LEAST_PAIRS = 200
_PENALTY = 0.1


def fill_in(results: Floats, earlier_sound: Floats) -> None:
    """Fill, in place, the empty rows of `results`, each of which starts with a sound vector.

    Tracks that both networks have analysed teach a linear map from one to the other. Until there
    are enough, every track is compared by its earlier sound.
    """
    has_earlier, size = has_any(earlier_sound), earlier_sound.shape[1]
    paired = has_earlier & has_any(results)
    waiting = has_earlier & ~paired
    if not waiting.any():
        return
    if paired.sum() < min(_LEAST_PAIRS, 4 * waiting.sum()):
        results[has_earlier, :size] = earlier_sound[has_earlier]
        return
    inputs, mean = earlier_sound[paired], results[paired].mean(axis=0)
    centre = inputs.mean(axis=0)
    gram = (inputs - centre).T @ (inputs - centre) + _PENALTY * np.eye(size, dtype=np.float32)
    weights = np.linalg.solve(gram, (inputs - centre).T @ results[paired])
    results[waiting] = (earlier_sound[waiting] - centre) @ weights + mean
    results[waiting, :size] = unit(results[waiting, :size])


def fill_in_from_sound(results: Floats, earlier_sound: Floats, tag_priors: TagPriors) -> None:
    """The same, where the earlier network gave the same sound vectors as this one."""
    waiting = has_any(earlier_sound) & ~has_any(results)
    sound, from_sound = earlier_sound[waiting], tag_priors.from_sound
    guess = sound @ from_sound[:-1] + from_sound[-1]
    factors, logits = np.split(guess, [tag_priors.factors.shape[1]], axis=1)
    results[waiting] = np.hstack([sound, factors, 1 / (1 + np.exp(-logits))])
