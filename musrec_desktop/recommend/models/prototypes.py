"""Tags that the owner gave or rejected, carried over to tracks that sound like those."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.linear_algebra import clusters, unit

_EXAMPLES_KEPT = 6  # for each tag, given and rejected
_UNLIKE, _ALIKE = 0.45, 0.9  # cosines between sound vectors
_HALF_SURE = 2  # examples


class Prototypes(NamedTuple):
    sounds: Floats
    labels: Floats  # for each sound, its tag's column and a confidence, negative if rejected


def prototypes(sound: Floats, user_labels: Sparse) -> Prototypes:
    """Typical sounds of the tracks that the owner labelled."""
    sounds, labels = [np.empty((0, sound.shape[1]), np.float32)], []
    by_tag = user_labels.tocsc()
    for column in np.flatnonzero(np.diff(by_tag.indptr)):
        span = slice(by_tag.indptr[column], by_tag.indptr[column + 1])
        for label in (1, -1):
            examples = sound[by_tag.indices[span][by_tag.data[span] == label]]
            if len(examples := examples[examples.any(axis=1)]):
                kinds = clusters(examples, _EXAMPLES_KEPT, alike=0.75)
                sounds += [unit(examples[kind].mean(axis=0, keepdims=True)) for kind in kinds]
                sureness = len(examples) / (len(examples) + _HALF_SURE)
                labels += [(column, label * sureness)] * len(kinds)
    return Prototypes(np.vstack(sounds), np.array(labels, np.float32).reshape(-1, 2))


def apply_prototypes(
    strengths: Floats, columns: Ints, sound: Floats, sounds: Floats, labels: Floats
) -> None:
    """In place. `strengths` has one column for each of the vocabulary's sorted `columns`."""
    likeness = np.clip((sounds @ sound.T - _UNLIKE) / (_ALIKE - _UNLIKE), 0, 1) * labels[:, 1:]
    for column in np.unique(labels[:, 0]):
        own, at = likeness[labels[:, 0] == column], columns.searchsorted(column)
        given, rejected = own.max(axis=0, initial=0), -own.min(axis=0, initial=0)
        doubt = np.where(rejected > given, rejected, 0)
        strengths[:, at] = np.maximum(strengths[:, at], given) * (1 - doubt)
