"""Row-wise operations, SVD and k-means, which several methods need."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse

_BLOCK_CELLS = 8_000_000  # the most numbers in a dense block


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; a row of zeros stays as it is."""
    return vectors / _nonzero(np.linalg.norm(vectors, axis=-1, keepdims=True))


def lengths(vectors: Floats) -> Floats:
    """Each row's length, without the copy that `np.linalg.norm` makes."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def unit_sparse(vectors: Sparse) -> Sparse:
    return scale_rows(vectors, 1 / _nonzero(np.sqrt(vectors.power(2).sum(axis=1))))


def scale_rows(vectors: Sparse, factors: Floats) -> Sparse:
    return scipy.sparse.csr_array(scipy.sparse.diags_array(factors, dtype=np.float32) @ vectors)


def at_least(vectors: Sparse, least: float) -> Sparse:
    """The matrix without its entries under `least`."""
    kept = np.flatnonzero(vectors.data >= least)
    ends = kept.searchsorted(vectors.indptr).astype(vectors.indptr.dtype)
    return scipy.sparse.csr_array((vectors.data[kept], vectors.indices[kept], ends), vectors.shape)


def stacked(parts: Sequence[Sparse]) -> Sparse:
    return scipy.sparse.csr_array(scipy.sparse.vstack(parts))


def widened(vectors: Sparse, width: int) -> Sparse:
    """The same entries in a matrix of `width` columns, without a copy."""
    parts = vectors.data, vectors.indices, vectors.indptr
    return scipy.sparse.csr_array(parts, (vectors.shape[0], width))


def side_by_side(*parts: Matrix) -> Sparse:
    return scipy.sparse.csr_array(scipy.sparse.hstack(list(map(scipy.sparse.csr_array, parts))))


def has_any(vectors: Floats) -> Flags:
    """Which rows are not all zeros."""
    return np.asarray(vectors.any(axis=1))


def row_sizes(vectors: Sparse) -> Ints:
    return np.diff(vectors.indptr).astype(np.int64)


def row_of_each_entry(vectors: Sparse) -> Ints:
    return np.repeat(np.arange(vectors.shape[0]), row_sizes(vectors))


def row_entries(vectors: Sparse, row: int) -> dict[int, float]:
    span = slice(vectors.indptr[row], vectors.indptr[row + 1])
    return dict(zip(vectors.indices[span].tolist(), vectors.data[span].tolist(), strict=True))


def column_values(vectors: Sparse, column: int) -> Floats:
    """One column as a dense array. scipy takes twice as long to cut one out."""
    entries = np.flatnonzero(vectors.indices == column).astype(vectors.indptr.dtype)
    values = np.zeros(vectors.shape[0], np.float32)
    values[vectors.indptr.searchsorted(entries, "right") - 1] = vectors.data[entries]
    return values


def strongest(vectors: Sparse, counts: Ints | int) -> Sparse:
    """The matrix with only the `counts` largest entries of each row."""
    rows = row_of_each_entry(vectors)
    order = np.lexsort((-vectors.data, rows))
    ranks = np.arange(len(order)) - vectors.indptr[rows]
    kept = order[ranks < np.broadcast_to(counts, vectors.shape[0])[rows]]
    return scipy.sparse.csr_array(
        (vectors.data[kept], (rows[kept], vectors.indices[kept])), vectors.shape
    )


def strongest_concepts(matrix: Sparse, count: int) -> Floats:
    """The first right singular vectors as columns, by randomised SVD with a fixed seed."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], count + 16), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    projected = matrix @ basis
    rotation = np.linalg.eigh(projected.T @ projected).eigenvectors
    concepts: Floats = basis @ rotation[:, ::-1][:, :count]
    return concepts


def ridge(inputs: Floats, wanted: Floats, weights: Floats | int = 1, *, penalty: float) -> Floats:
    """W = (XᵀDX + λI)⁻¹ XᵀDY, where D holds the rows' weights."""
    weighted = inputs.T * weights
    gram = weighted @ inputs + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, weighted @ wanted).astype(np.float32)


def sigmoid(logits: Floats) -> Floats:
    """1 / (1 + exp(-x)), without overflow. scipy.special would take longer to load than to use."""
    return np.asarray(1 / (1 + np.exp(-logits.clip(-60, 60))))


def top(scores: Floats, count: int) -> Ints:
    """Positions of the `count` highest scores along the last axis, highest first."""
    count = min(count, scores.shape[-1])
    chosen = np.sort(np.argpartition(-scores, count - 1)[..., :count])
    order = np.argsort(-np.take_along_axis(scores, chosen, -1), kind="stable")
    return np.take_along_axis(chosen, order, -1)


def top_among(scores: Floats, allowed: Flags, count: int) -> Ints:
    """Positions of the `count` highest allowed scores, highest first, and never of -inf."""
    rows = np.flatnonzero(allowed & (scores > -np.inf))
    return rows[top(scores[rows], count)] if len(rows) else rows


def some_of(rows: Ints, most: int) -> Ints:
    """At most `most` of the rows, drawn at random with a fixed seed, and sorted."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows small enough to hold densely, so that nothing is tracks by tracks."""
    step = max(1, _BLOCK_CELLS // max(1, columns))
    return (slice(start, min(rows, start + step)) for start in range(0, rows, step))


def _nonzero(divisors: Floats) -> Floats:
    return np.where(divisors > 0, divisors, np.float32(1))


def clusters(vectors: Floats, most: int, *, alike: float = 0.6) -> list[Ints]:
    """Rows grouped by direction, largest group first. A cosine over `alike` is one kind."""
    if len(vectors) == 1:
        return [np.zeros(1, np.int64)]
    directions = unit(vectors)
    centres = directions[[np.argmax(directions @ directions.mean(axis=0))]]
    while len(centres) < most and (nearness := (directions @ centres.T).max(axis=1)).min() < alike:
        centres = np.vstack([centres, directions[nearness.argmin()]])
    for _ in range(8):
        labels = (directions @ centres.T).argmax(axis=1)
        members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        centres = unit(np.stack([directions[rows].mean(axis=0) for rows in members]))
    return sorted(members, key=len, reverse=True)
