"""How far a track's known tags can be trusted."""

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Sparse, id_array
from musrec_desktop.recommend.features import Features, TagPriors
from musrec_desktop.recommend.linear_algebra import has_any, row_of_each_entry, top

HALF_TRUSTED_TAGS = 2.0
INDICATORS_PER_TAG = 5
_PLAUSIBLE, _LEAST_TRUST = 0.1, 0.1


def trust(tags: Sparse) -> Floats:
    """n / (n + n₀), a weak tag counting as part of one: 1/3 for a lone genre, 0.9 for 30."""
    count = tags.sqrt().sum(axis=1)
    return np.asarray(count / (count + HALF_TRUSTED_TAGS), np.float32)


def trusted_tags(features: Features) -> Sparse:
    """Known tags, weakened where the track has none of the sound that goes with them."""
    tags, tag_priors = features.tags.copy(), features.tag_priors
    used, tag_of = np.unique_inverse(tags.indices)
    keys = [features.keys[column] for column in used.tolist()]
    indicators = by_vocabulary(tag_priors, tag_priors.indicators, keys)
    rows = row_of_each_entry(tags)
    judged = has_any(indicators)[tag_of] & has_any(features.sound)[rows]
    strongest = top(indicators, INDICATORS_PER_TAG)
    strengths, columns = np.take_along_axis(indicators, strongest, 1), tag_of[judged]
    analysed = features.built_in[rows[judged, None], strongest[columns]]
    plausibility = (strengths[columns] * analysed).sum(axis=1)
    tags.data[judged] *= (
        np.clip(plausibility / _PLAUSIBLE, 0, 1) ** 2 * (1 - _LEAST_TRUST) + _LEAST_TRUST
    )
    return scipy.sparse.csr_array(tags.maximum(features.user_labels))  # the owner is always trusted


def by_vocabulary(tag_priors: TagPriors, table: Floats, keys: list[str]) -> Floats:
    """A table of the priors with one row for each of `keys`; zeros for a tag that it lacks."""
    row_of = {key: row for row, key in enumerate(tag_priors.keys)}
    rows = id_array(row_of.get(key, -1) for key in keys)
    chosen = table[rows]
    chosen[rows < 0] = 0
    return chosen
