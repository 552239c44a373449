"""How badly two tracks clash in energy or in having a singer, whatever their tags share."""

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.model import Model

_PENALTY = 0.3  # of the best score, for one full clash
_LEVELS = np.arange(101, dtype=np.float32)
_GAPS = _LEVELS - _LEVELS[:, None]  # from the row's level to the column's
# A singer breaks into instrumental music more than an instrumental does into songs.
_CLASHES = {
    "energy": ((np.abs(_GAPS) - 48) / 25).clip(0, 1),
    "vocals": ((_GAPS - 60) / 25).clip(0, 1) + ((-_GAPS - 60) / 25).clip(0, 1) / 3,
}
# An unknown measure is -1, which finds this last row or column of zeros.
_TABLES = {name: np.pad(table, (0, 1)) for name, table in _CLASHES.items()}


def contrast(model: Model, rows: Ints, others: Ints) -> Floats:
    """Shape (rows, others), from 0 to 2. The thesis's methods are left as it has them."""
    total = np.zeros((len(rows), len(others)), np.float32)
    for name, table in _TABLES.items() if model.learned else ():
        total += table[model.trait(name)[rows]][:, model.trait(name)[others]]
    return total


def without_clashes(model: Model, seeds: Ints, scores: Floats) -> Floats:
    """`scores`, one for each track, lowered by its mean contrast with the seeds."""
    reach = np.float32(_PENALTY * abs(scores.max()))
    for name, table in _TABLES.items() if model.learned else ():
        levels = model.trait(name)
        scores = scores - (reach * table[levels[seeds]].mean(axis=0)).take(levels)
    return scores
