"""A matrix with one row a track, of which a few rows can change without a copy of the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import matmul
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.linear_algebra import row_entries, stacked, widened

Part = TypeVar("Part")  # an array, dense or sparse


@dataclass(frozen=True, eq=False)
class Rows(Generic[Part]):
    fitted: Any
    fresh: Any  # rows that came later
    order: Ints  # for each track, its row in the two of them, one under the other

    @staticmethod
    def of(matrix: Part) -> "Rows[Part]":
        whole: Any = matrix
        return Rows(whole, whole[:0], _in_order(whole.shape[0]))

    def __getitem__(self, rows: Ints | Sequence[int] | slice) -> Part:
        stacked = self.order[rows]
        is_fresh = stacked >= self._fitted_count
        chosen = _take(self.fitted, stacked[~is_fresh])
        if is_fresh.any():
            chosen = _stack(chosen, _take(self.fresh, stacked[is_fresh] - self._fitted_count))
            chosen = _take(chosen, np.argsort(np.argsort(is_fresh, kind="stable")))
        result: Part = chosen
        return result

    def __matmul__(self, other: Floats) -> Floats:
        return self.each(lambda part: np.asarray(matmul(part, other)))

    def dots(self, vectors: Floats) -> Floats:
        """Each row's dot product with each of `vectors`, shape (vectors, tracks)."""
        dots: Floats = vectors @ self.fitted.T
        if self._is_as_fitted:
            return dots
        return np.hstack([dots, vectors @ self.fresh.T]).take(self.order, axis=1)

    def each(self, measure: Callable[[Part], NDArray[Any]]) -> NDArray[Any]:
        """The result of `measure` for every track. It must treat each row on its own."""
        return np.concatenate([measure(self.fitted), measure(self.fresh)]).take(self.order, axis=0)

    def columns(self, columns: list[int]) -> Sparse:
        """Some columns of a sparse matrix, for every track."""
        fitted: Sparse = self.fitted[:, columns]
        if self._is_as_fitted:
            return fitted
        return stacked([fitted, self.fresh[:, columns]])[self.order]

    def entries(self, row: int) -> dict[int, float]:
        """A sparse row's values by column."""
        at = int(self.order[row])
        if at < self._fitted_count:
            return row_entries(self.fitted, at)
        return row_entries(self.fresh, at - self._fitted_count)

    def merged(self, more: Part, order: Ints) -> "Rows[Part]":
        """The rows that `order` picks from these and then from `more`, which may be wider."""
        fresh = _stack(_as_wide_as(more, self.fresh), more)
        added = self._fitted_count + np.arange(self.fresh.shape[0], fresh.shape[0])
        return Rows(_as_wide_as(more, self.fitted), fresh, np.append(self.order, added)[order])

    @cached_property
    def _is_as_fitted(self) -> bool:
        return np.array_equal(self.order, np.arange(self._fitted_count))

    @property
    def _fitted_count(self) -> int:
        return int(self.fitted.shape[0])


@lru_cache(maxsize=1)  # a model's matrices share it
def _in_order(count: int) -> Ints:
    return np.arange(count)


def _take(part: Any, rows: Ints) -> Any:
    """These rows of the matrix. Indexing would copy records field by field, which is slow."""
    return part.take(rows, axis=0) if isinstance(part, np.ndarray) else part[rows]


def _stack(upper: Any, lower: Any) -> Any:
    return (np.concatenate if isinstance(upper, np.ndarray) else stacked)([upper, lower])


def _as_wide_as(other: Any, matrix: Any) -> Any:
    return matrix if matrix.shape[1:] == other.shape[1:] else widened(matrix, other.shape[1])
