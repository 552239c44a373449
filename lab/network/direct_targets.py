"""People's labels as targets for the branch, beside YAMNet's."""

import numpy as np
import torch
from scipy.special import logit
from torch.nn import functional

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.labels import catalogue_labels, lastfm_labels, rating_labels, sung_labels
from lab.network.vocabulary import CANDIDATES, DIRECT_TARGETS

_VOCALS_WEIGHT = 8  # against one tag


class DirectTargets:
    """Arrays are (clips, 2, DIRECT_TARGETS): Last.fm's labels, then those of the clip's source."""

    def __init__(self, clips: list[Clip], hetrec: Hetrec) -> None:
        measures = [sung_labels(clips), *(rating_labels(clips, f) for f in ("arousal", "valence"))]
        lastfm = [lastfm_labels(candidate, clips, hetrec) for candidate in CANDIDATES]
        own = [catalogue_labels(candidate, clips) for candidate in CANDIDATES]
        silent = np.full((len(measures), len(clips)), np.nan)
        labels = np.stack([np.vstack([lastfm, silent]).T, np.vstack([own, measures]).T], axis=1)
        # Each source has its own habits, so the branch learns only how a clip departs from them.
        habits, sources = np.zeros_like(labels), np.array([clip.source for clip in clips])
        habits[:, 0] = _usual_logits(labels[:, 0])
        for source in np.unique(sources):
            habits[sources == source, 1] = _usual_logits(labels[sources == source, 1])
        habits[:, :, len(CANDIDATES) :] = 0
        weights = np.isfinite(labels).astype(float)
        weights[:, :, DIRECT_TARGETS.index("vocals")] *= _VOCALS_WEIGHT
        self._labels, self._habits, self._weights = (
            torch.tensor(array).float() for array in (np.nan_to_num(labels), habits, weights)
        )

    def loss(self, logits: torch.Tensor, clips: list[int]) -> torch.Tensor:
        """The mean over snippets, which have a row of `logits` each, of the sum over labels."""
        return functional.binary_cross_entropy_with_logits(
            logits[:, None] + self._habits[clips],
            self._labels[clips],
            self._weights[clips],
            reduction="sum",
        ) / len(clips)


def _usual_logits(labels: np.ndarray) -> np.ndarray:
    return logit((np.nansum(labels, axis=0) + 0.5) / (np.isfinite(labels).sum(axis=0) + 1))
