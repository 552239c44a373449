"""The recommenders by name."""

from collections.abc import Callable

import numpy as np

from musrec_desktop.arrays import Floats, Matrix, Sparse
from musrec_desktop.recommend.features import Embedding, Features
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
from musrec_desktop.recommend.models import best, collaborative, reduction, thesis

_PSEUDO_TAGS_KEPT = 100
_MOST_NEIGHBOURS_SEARCHED = 10_000  # or the time would grow with the square of the library
_TIE_BREAK = np.float32(0.03)


def fit_embedding(
    method: str, features: Features, co_listening: CoListening | None = None
) -> Embedding:
    if method == "best":
        embedding = best.fit_best(features)
        if co_listening is not None:
            embedding = collaborative.with_factors(embedding, co_listening, features.artists)
        return reduction.reduced(embedding)
    # Every method of the thesis infers tags from neighbours; they differ in what they compare.
    sound = thesis.mfs_lsa(features.mfs)
    pseudo = _pseudo_tags(sound, features.tags)
    vectors: dict[str, Callable[[], Matrix]] = {
        "mfs": lambda: sound,
        "tags": lambda: _or_sound(unit_sparse(features.tags), sound),
        "pseudo": lambda: _or_sound(unit_sparse(pseudo), sound),
        "concat-lsa": lambda: thesis.concat_lsa(features.mfs, features.tags),
        "dynamic-hybrid": lambda: _or_sound(thesis.dynamic_hybrid(pseudo, features.tags), sound),
    }
    return Embedding(vectors[method](), features.tags, pseudo)


def place(features: Features, learned: dict[str, Floats]) -> Embedding:
    """Place tracks that came after a fit of `best`."""
    of_best = {name: array for name, array in learned.items() if "." not in name}
    embedding = collaborative.place(best.place(features, of_best), features.artists, learned)
    return reduction.place(embedding, learned)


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
    """A trace of sound settles ties, and so decides alone where there are no tags."""
    return side_by_side(tag_vectors, sound * _TIE_BREAK)
