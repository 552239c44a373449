"""From the network's stored results to a track's sound vector, listener factors and tag chances.

The heads that give the chances run here, not in analysis, so that better ones reach an existing
library without its being analysed again.
"""

from functools import cache

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import SOUND_SIZE
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.recommend.features import GENDERS, Arrays, TagPriors
from musrec_desktop.recommend.linear_algebra import blocks, has_any, ridge, sigmoid, unit

_SMALLEST_STORED = 1e-7  # half-precision floats round anything less to 0
_LEAST_PAIRS = 200  # tracks that both networks have analysed, to learn a map between them
_PENALTY = 0.1


@cache
def model_arrays() -> Arrays:
    """The arrays that lab/network/build.py and retrain.py write, by name."""
    with np.load(RESOURCES / "tag_priors.npz") as priors, np.load(RESOURCES / "heads.npz") as heads:
        return {**priors, **heads}


@cache
def tag_priors() -> TagPriors:
    arrays = model_arrays()
    names = arrays["keys"].tolist(), arrays["built_in"].tolist()
    tables = "factors", "indicators", "typical", "ceilings", "guide_odds"
    return TagPriors(*names, *(arrays[name] for name in tables))


def built_in_vocabulary() -> dict[str, str]:
    """The built-in tags' names by key."""
    return dict(zip(tag_priors().keys, tag_priors().built_in, strict=False))


def result_size() -> int:
    """How many numbers the network stores for a track: its sound vector, factors and tags."""
    return int(SOUND_SIZE + tag_priors().factors.shape[1] + len(tag_priors().built_in))


def interpreted(results: Floats) -> dict[str, Floats]:
    """The `sound`, `factors` and `built_in` of Features, from stored results, one row a track."""
    heads, factor_count = model_arrays(), tag_priors().factors.shape[1]
    factors = np.empty((len(results), factor_count), np.float32)
    built_in = np.empty((len(results), len(heads["ceilings"])), np.float32)
    for run in blocks(len(results), 8 * results.shape[1]):
        outputs = head_inputs(results[run]) @ heads["weights"] + heads["biases"]
        factors[run], logits = np.split(outputs, [factor_count], axis=1)
        built_in[run] = tag_chances(logits, heads["ceilings"], heads["stray_limits"])
    unheard = ~has_any(results[:, SOUND_SIZE:])
    factors[unheard] = built_in[unheard] = 0
    return {"sound": results[:, :SOUND_SIZE].copy(), "factors": factors, "built_in": built_in}


def head_inputs(results: Floats) -> Floats:
    """The sound vector, and the logits from which the network made its stored tags."""
    scales = model_arrays()["stored_scales"]
    chances = (results[:, -len(scales) :] / scales).clip(_SMALLEST_STORED, 0.999)
    return np.hstack([results[:, :SOUND_SIZE], np.log(chances / (1 - chances))])


def tag_chances(logits: Floats, ceilings: Floats, stray_limits: Floats) -> Floats:
    """The built-in tags' chances. The heads tell a voice's gender only given that there is one.

    Some listener calls nearly anything "rock", so a chance under its tag's stray limit is faded.
    """
    chances, column = ceilings * sigmoid(logits), tag_priors().keys.index
    chances *= np.square(chances / np.maximum(chances, stray_limits))
    chances[:, list(map(column, GENDERS))] *= 1 - chances[:, [column("instrumental")]]
    return chances


def fill_in(results: Floats, earlier_sound: Floats, earlier_version: str) -> None:
    """Estimate the empty rows of `results`, in place, from an earlier network's sound vectors.

    Tracks that both networks have analysed teach a linear map from one to the other. Until there
    are enough, every track is compared by its earlier sound.
    """
    has_earlier = has_any(earlier_sound)
    paired = has_earlier & has_any(results)
    waiting = has_earlier & ~paired
    if earlier_version.endswith(f"-{model_arrays()['same_sound']}"):
        results[waiting] = _results_from_sound(earlier_sound[waiting])
    elif paired.sum() < min(_LEAST_PAIRS, 4 * waiting.sum()):
        results[has_earlier, :SOUND_SIZE] = earlier_sound[has_earlier]
    elif waiting.any():
        centred = earlier_sound - earlier_sound[paired].mean(axis=0)
        weights = ridge(centred[paired], results[paired], penalty=_PENALTY)
        results[waiting] = centred[waiting] @ weights + results[paired].mean(axis=0)
        results[waiting, :SOUND_SIZE] = unit(results[waiting, :SOUND_SIZE])


def _results_from_sound(sound: Floats) -> Floats:
    """Whole results, estimated from sound vectors that are this network's too."""
    from_sound = model_arrays()["from_sound"]
    guess = sound @ from_sound[:-1] + from_sound[-1]
    factors, logits = np.split(guess, [tag_priors().factors.shape[1]], axis=1)
    return np.hstack([sound, factors, sigmoid(logits)])
