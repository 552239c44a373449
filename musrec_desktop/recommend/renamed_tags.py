"""Showing a tag that the owner renamed under its new name, where a method infers it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import scipy

from musrec_desktop.arrays import Sparse
from musrec_desktop.recommend.features import Embedding, Features
from musrec_desktop.recommend.models.tag_trust import without_unwanted
from musrec_desktop.tags.normalising import TagName


def with_renamed_tags(
    embedding: Embedding, features: Features, renamed: Mapping[str, TagName]
) -> Embedding:
    """The embedding with each renamed tag's strengths in its new tag's column."""
    column_of = {key: column for column, key in enumerate(features.keys)}
    moves = [
        (column_of[old], column_of[new.key])
        for old, new in renamed.items()
        if old != new.key and old in column_of and new.key in column_of
    ]

    def moved(tags: Sparse) -> Sparse:
        for old, new in moves:
            is_old = tags.indices == old
            parts = tags.data * is_old, np.full_like(tags.indices, new), tags.indptr.copy()
            arrived, rest = scipy.sparse.csr_array(parts, tags.shape), tags.copy()
            arrived.eliminate_zeros()
            rest.data[is_old] = 0
            tags = scipy.sparse.csr_array(rest.maximum(arrived))
        return without_unwanted(tags, features)

    if not moves:
        return embedding
    return replace(embedding, inferred=moved(embedding.inferred), guide=moved(embedding.guide))
