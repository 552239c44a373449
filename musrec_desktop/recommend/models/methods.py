"""The recommenders by name."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Matrix, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Arrays, Embedding, Features
from musrec_desktop.recommend.linear_algebra import (
    blocks,
    row_sizes,
    side_by_side,
    some_of,
    stacked,
    strongest,
    unit_sparse,
)
from musrec_desktop.recommend.links import CoListening
from musrec_desktop.recommend.models import best, collaborative, thesis
from musrec_desktop.recommend.models.guide_prior import guide_tags, without_namesakes
from musrec_desktop.recommend.models.pooling import group_means

_PSEUDO_TAGS_KEPT = 100
_MOST_NEIGHBOURS_SEARCHED = 10_000  # or the time would grow with the square of the library
_TIE_BREAK = np.float32(0.03)


def fit_embedding(
    method: str, features: Features, co_listening: CoListening | None = None
) -> Embedding:
    if method != "best":
        return _fit_thesis_method(method, features)
    evidence = co_listening or CoListening(np.zeros_like(features.artists))
    return _shortened(collaborative.with_listeners(best.fit_best(features), features, evidence))


def place(features: Features, learned: Arrays) -> Embedding:
    """Place tracks that came after a fit of `best`."""
    of_best = {name: array for name, array in learned.items() if "." not in name}
    embedding = collaborative.place(best.place(features, of_best), features.artists, learned)
    if (basis := learned.get("reduction.basis")) is None:
        return embedding
    return replace(embedding, vectors=embedding.vectors @ basis)


def _shortened(embedding: Embedding) -> Embedding:
    """A large library's vectors on their principal components, which keep the dot products best.

    Their length sets a query's time and the model's size.
    """
    vectors = np.asarray(embedding.vectors)
    count = max(parameters.FEWEST_COMPONENTS, parameters.MOST_NUMBERS // max(1, len(vectors)))
    if count >= vectors.shape[1]:
        return embedding
    basis = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -count:]
    learned = embedding.learned | {"reduction.basis": basis}
    return replace(embedding, vectors=vectors @ basis, learned=learned)


def _fit_thesis_method(method: str, features: Features) -> Embedding:
    """All infer tags from neighbours, and differ in what they compare. The guide's tags count."""
    guide = guide_tags(without_namesakes(features, *group_means(features)), features.tags)
    tags, sound = scipy.sparse.csr_array(features.tags.maximum(guide)), thesis.mfs_lsa(features.mfs)
    pseudo = _pseudo_tags(sound, tags)
    vectors: dict[str, Callable[[], Matrix]] = {
        "mfs": lambda: sound,
        "tags": lambda: _or_sound(unit_sparse(tags), sound),
        "pseudo": lambda: _or_sound(unit_sparse(pseudo), sound),
        "concat-lsa": lambda: thesis.concat_lsa(features.mfs, tags),
        "dynamic-hybrid": lambda: _or_sound(thesis.dynamic_hybrid(pseudo, tags), sound),
    }
    inferred = scipy.sparse.csr_array(pseudo.maximum(guide))
    return Embedding(vectors[method](), features.tags, inferred, guide)


def _pseudo_tags(sound: Floats, tags: Sparse) -> Sparse:
    tagged = np.flatnonzero(row_sizes(tags) * sound.any(axis=1))
    if not len(tagged):
        return strongest(tags, 0)
    tagged = some_of(tagged, _MOST_NEIGHBOURS_SEARCHED)
    weights = thesis.rank_weights(thesis.NEIGHBOURS)
    parts = (
        thesis.pseudo_tags(thesis.nearest_tagged(sound, rows, tagged), tags, weights)
        for rows in blocks(len(sound), len(tagged))
    )
    return stacked([strongest(part, _PSEUDO_TAGS_KEPT) for part in parts])


def _or_sound(tag_vectors: Sparse, sound: Floats) -> Sparse:
    """The tags' vectors with a trace of sound, which settles ties and ranks untagged tracks."""
    return side_by_side(tag_vectors, sound * _TIE_BREAK)
