"""How far a track's known tags can be trusted, and which tags it cannot have."""

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Sparse, id_array
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Features, TagPriors
from musrec_desktop.recommend.linear_algebra import has_any, row_of_each_entry, top
from musrec_desktop.tags.kinds import years_of


def tag_count(tags: Sparse) -> Floats:
    """n = Σ √weight, so that a weak tag counts as part of one."""
    return np.asarray(tags.sqrt().sum(axis=1), np.float32)


def trust(tags: Sparse) -> Floats:
    """n / (n + n₀): 1/3 for a lone genre, and 0.9 for thirty tags."""
    count = tag_count(tags)
    return count / (count + parameters.SOUND_WORTH_IN_TAGS)


def trusted_tags(features: Features) -> Sparse:
    """Known tags, weakened where the track has none of the sound that goes with them."""
    tags, tag_priors = features.tags.copy(), features.tag_priors
    used, tag_of = np.unique_inverse(tags.indices)
    keys = [features.keys[column] for column in used.tolist()]
    indicators = by_vocabulary(tag_priors, tag_priors.indicators, keys)
    rows = row_of_each_entry(tags)
    judged = has_any(indicators)[tag_of] & has_any(features.built_in)[rows]
    strongest = top(indicators, parameters.INDICATORS_PER_TAG)
    strengths, columns = np.take_along_axis(indicators, strongest, 1), tag_of[judged]
    heard = features.built_in[rows[judged, None], strongest[columns]]
    plausibility = (strengths[columns] * heard).sum(axis=1) / parameters.PLAUSIBLE_SHARE
    tags.data[judged] *= (plausibility**2).clip(parameters.LEAST_BELIEF, 1)
    return scipy.sparse.csr_array(tags.maximum(features.user_labels))  # the owner is always trusted


def without_unwanted(tags: Sparse, features: Features) -> Sparse:
    """`tags`, changed in place: none that is hidden or rejected, and no decade but the track's."""
    rows, columns = row_of_each_entry(tags), tags.indices
    spans = [years_of(key) or range(10_000) for key in features.keys]
    first, end = np.array([(span.start, span.stop) for span in spans], np.int16).T
    years = features.years[rows]
    unwanted = (years > 0) & ((years < first[columns]) | (years >= end[columns]))
    unwanted |= features.hidden[columns]
    if features.user_labels.nnz and tags.nnz:
        unwanted |= features.user_labels[rows, columns] < 0
    tags.data[unwanted] = 0
    tags.eliminate_zeros()
    return tags


def by_vocabulary(tag_priors: TagPriors, table: Floats, keys: list[str]) -> Floats:
    """A table of the priors with one row for each of `keys`; zeros for a tag that it lacks."""
    row_of = {key: row for row, key in enumerate(tag_priors.keys)}
    rows = id_array(row_of.get(key, -1) for key in keys)
    chosen = table[rows]
    chosen[rows < 0] = 0
    return chosen
