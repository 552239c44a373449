"""The equations of Horsburgh's thesis, one function each. Matrices have one row a track."""

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.linear_algebra import (
    row_sizes,
    scale_rows,
    side_by_side,
    strongest,
    strongest_concepts,
    top,
    unit,
    unit_sparse,
)

NEIGHBOURS = 40  # K
MFS_CONCEPTS = 20
CONCAT_CONCEPTS = 100


def mfs_lsa(mfs: Floats, *, concepts: int = MFS_CONCEPTS) -> Floats:
    """Chapter 5: with S = U Σ Vᵀ, project onto the strongest concepts, ready for cosine."""
    u, sigma, _ = np.linalg.svd(mfs, full_matrices=False)
    return unit((u * sigma)[:, :concepts] * mfs.any(axis=1, keepdims=True))


def concat_lsa(mfs: Floats, tags: Sparse, *, concepts: int = CONCAT_CONCEPTS) -> Floats:
    """Equations 6.4 to 6.12: s = [c t], and sim(q, r) = cos(Σ q̂, Σ r̂) on the strongest concepts."""
    s = side_by_side(unit(mfs), unit_sparse(tags))
    return unit(s @ strongest_concepts(s, concepts))


def nearest_tagged(sound: Floats, rows: slice, tagged: Ints, *, k: int = NEIGHBOURS) -> Ints:
    """The k tracks among `tagged` nearest to each of `rows`, nearest first; -1 pads the list."""
    similarity = sound[rows] @ sound[tagged].T
    similarity[np.arange(len(sound))[rows, None] == tagged] = -np.inf  # never the track itself
    similarity[~sound[rows].any(axis=1)] = -np.inf
    nearest = top(similarity, k)
    return np.where(np.take_along_axis(similarity, nearest, 1) > -np.inf, tagged[nearest], -1)


def rank_weights(k: int) -> Floats:
    """Equation 7.1: w_k = 1 - (k - 1) / K."""
    return 1 - np.arange(k, dtype=np.float32) / k


def pseudo_tags(neighbours: Ints, tags: Sparse, weights: Floats) -> Sparse:
    """Equation 7.2: p = Σ w_k t(k), divided by Σ w_k so that strengths run from 0 to 1."""
    rows, ranks = np.nonzero(neighbours >= 0)
    shape = (len(neighbours), tags.shape[0])
    w = scipy.sparse.csr_array((weights[ranks], (rows, neighbours[rows, ranks])), shape)
    return scale_rows(w @ tags, 1 / np.maximum(w.sum(axis=1), np.float32(1)))


def dynamic_hybrid(p: Sparse, t: Sparse) -> Sparse:
    """Equation 8.1: h = a p + (1 - a) t; the more tags, the fewer pseudo-tags and the lower a."""
    # The thesis only draws its fitted lines. Its text gives the points at 34 and 65 tags,
    # and that a is at most 0.5.
    kept = np.interp(row_sizes(t), [0, 34, 65, 96], [93, 60, 30, 0]).round().astype(np.int64)
    a = np.interp(row_sizes(t), [0, 34, 65, 86], [0.5, 0.25, 0.1, 0]).astype(np.float32)
    h = scale_rows(unit_sparse(strongest(p, kept)), a) + scale_rows(unit_sparse(t), 1 - a)
    return unit_sparse(h)
