"""The recommenders by name."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from musrec_desktop.arrays import Floats
from musrec_desktop.recommend import thesis
from musrec_desktop.recommend.best import fit_best
from musrec_desktop.recommend.evidence import Evidence, Space
from musrec_desktop.recommend.linear import blocks, strongest, unit_sparse

_PSEUDO_TAGS_KEPT = 100
_TIE_BREAK = np.float32(0.03)


def fit_space(method: str, evidence: Evidence) -> Space:
    if method == "best":
        return fit_best(evidence)
    # Every method of the thesis infers tags from neighbours; they differ in what they compare.
    sound = thesis.mfs_lsa(evidence.mfs)
    pseudo = _pseudo_tags(sound, evidence.tags)
    vectors: dict[str, Callable[[], Floats | csr_array]] = {
        "mfs": lambda: sound,
        "tags": lambda: _or_sound(unit_sparse(evidence.tags), sound),
        "pseudo": lambda: _or_sound(unit_sparse(pseudo), sound),
        "concat-lsa": lambda: thesis.concat_lsa(evidence.mfs, evidence.tags),
        "dynamic-hybrid": lambda: _or_sound(thesis.dynamic_hybrid(pseudo, evidence.tags), sound),
    }
    return Space(vectors[method](), evidence.tags, pseudo)


def _pseudo_tags(sound: Floats, tags: csr_array) -> csr_array:
    tagged = np.flatnonzero(np.diff(tags.indptr) * sound.any(axis=1))
    if not len(tagged):
        return strongest(tags, 0)
    weights = thesis.rank_weights(thesis.NEIGHBOURS)
    parts = (
        thesis.pseudo_tags(thesis.nearest_tagged(sound, rows, tagged), tags, weights)
        for rows in blocks(len(sound), len(tagged))
    )
    return csr_array(vstack([strongest(part, _PSEUDO_TAGS_KEPT) for part in parts]))


def _or_sound(tag_vectors: csr_array, sound: Floats) -> csr_array:
    """A trace of sound settles ties, and so decides alone where there are no tags."""
    return csr_array(hstack([tag_vectors, csr_array(sound * _TIE_BREAK)]))
