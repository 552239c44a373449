"""How far a track's known tags can be trusted."""

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Sparse
from musrec_desktop.recommend.evidence import Evidence, Lore
from musrec_desktop.recommend.linear import has_any, row_of_each_entry, top

HALF_TRUSTED_TAGS = 2.0
SIGNS_PER_TAG = 5
_PLAUSIBLE, _LEAST_BELIEF = 0.15, 0.1


def trust(tags: Sparse) -> Floats:
    """n / (n + n₀), a weak tag counting as part of one: 1/3 for a lone genre, 0.9 for 30."""
    count = tags.sqrt().sum(axis=1)
    return np.asarray(count / (count + HALF_TRUSTED_TAGS), np.float32)


def believed_tags(evidence: Evidence) -> Sparse:
    """Known tags, weakened where the track has none of the sound that goes with them."""
    tags, lore = evidence.tags.copy(), evidence.lore
    signs = by_vocabulary(lore, lore.signs, evidence.keys)
    rows = row_of_each_entry(tags)
    judged = has_any(signs)[tags.indices] & has_any(evidence.sound)[rows]
    strongest = top(signs, SIGNS_PER_TAG)
    strengths, columns = np.take_along_axis(signs, strongest, 1), tags.indices[judged]
    heard = evidence.built_in[rows[judged, None], strongest[columns]]
    plausibility = (strengths[columns] * heard).sum(axis=1)
    tags.data[judged] *= (
        np.clip(plausibility / _PLAUSIBLE, 0, 1) ** 2 * (1 - _LEAST_BELIEF) + _LEAST_BELIEF
    )
    return scipy.sparse.csr_array(tags.maximum(evidence.verdicts))  # the owner is always believed


def by_vocabulary(lore: Lore, table: Floats, keys: list[str]) -> Floats:
    """A table of the lore with one row for each of `keys`; zeros for a tag that it lacks."""
    row_of = {key: row for row, key in enumerate(lore.keys)}
    padded = np.vstack([table, np.zeros_like(table[:1])])
    return padded[[row_of.get(key, -1) for key in keys]]
