"""How badly two tracks clash in energy or in having a singer, whatever their tags share."""

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.model import Model

_CLASH_PENALTY = 0.3  # as a share of the best score
# Tags are mostly an artist's, so they hide a clash within its own work, and show most others.
_OTHER_ARTISTS_ENERGY = np.float32(0.25)
_LEVELS = np.arange(101, dtype=np.float32)
_GAPS = _LEVELS - _LEVELS[:, None]  # from the row's level to the column's
# An unknown measure is -1, which finds the last row or column, of zeros.
_ENERGY = np.pad(((np.abs(_GAPS) - 40) / 25).clip(0, 1), (0, 1))
_VOCALS = np.pad(((_GAPS - 60) / 25).clip(0, 1), (0, 1))  # a singer after an instrumental


def contrast(model: Model, rows: Ints, following: Ints) -> Floats:
    """The clash of each row with each following row, from 0 to 2; 0 for the thesis's methods."""
    if not model.learned:
        return np.zeros((len(rows), len(following)), np.float32)
    energy, vocals = model.trait("energy"), model.trait("vocals")
    clashes = _ENERGY[energy[rows]][:, energy[following]]
    return np.asarray(clashes + _VOCALS[vocals[rows]][:, vocals[following]])


def without_clashes(model: Model, seeds: Ints, scores: Floats) -> Floats:
    """`scores`, one for each track, lowered by its mean contrast with the seeds."""
    if not model.learned:
        return scores
    energy, vocals, artists = map(model.trait, ("energy", "vocals", "artist"))
    clashes = _ENERGY[energy[seeds]].mean(axis=0).take(energy)
    clashes[~np.isin(artists, artists[seeds])] *= _OTHER_ARTISTS_ENERGY
    clashes += _VOCALS[vocals[seeds]].mean(axis=0).take(vocals)
    return np.asarray(scores - np.float32(_CLASH_PENALTY * abs(scores.max())) * clashes)
