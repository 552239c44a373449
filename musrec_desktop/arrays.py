"""Names for the array types that pass between packages, and indexing with them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, AnyStr, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]  # float32, but for the odd scratch value
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# `scipy.sparse` takes 0.2 s to load. Reached through `import scipy`, it waits for its first use.
Sparse: TypeAlias = "csr_array"
Matrix: TypeAlias = "Floats | csr_array"
Value = TypeVar("Value", bound=Hashable)
_ROWS_PER_CHUNK = 2000


def id_array(ids: Iterable[int] = ()) -> Ints:
    return ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)


def positions(sorted_ids: Ints, wanted: Iterable[int]) -> Ints:
    """The index in `sorted_ids` of each wanted id, in the order given. Absent ids are skipped."""
    ids = id_array(wanted)
    if len(ids) > len(sorted_ids) // 10 > 0:  # a table beats searching for most of them
        table = np.full(max(ids.max(), sorted_ids[-1]) + 1, -1)
        table[sorted_ids] = np.arange(len(sorted_ids))
        return np.asarray(table[ids][table[ids] >= 0])
    first = sorted_ids.searchsorted(ids)
    return first[first < sorted_ids.searchsorted(ids, "right")]


def merging_order(old_ids: Ints, changed_ids: Sequence[int], fresh_ids: Ints) -> Ints:
    """Indexes into `old_ids` + `fresh_ids` that drop the changed old rows and sort by id."""
    current = np.concatenate([~np.isin(old_ids, changed_ids), np.ones(len(fresh_ids), bool)])
    rows = np.flatnonzero(current)
    return rows[np.argsort(np.concatenate([old_ids, fresh_ids])[rows], kind="stable")]


def factorised(values: Sequence[Value]) -> tuple[list[Value], Ints]:
    """The distinct values in order of first appearance, and each value's index among them."""
    first_rows: dict[Value, int] = {}
    firsts = np.fromiter(map(first_rows.setdefault, values, count()), np.int64, len(values))
    return list(first_rows), np.cumsum(firsts == np.arange(len(values)))[firsts] - 1


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The concatenation of `arange(start, start + size)` for each start and size."""
    return np.asarray((starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum()))


def joined_rows(*columns: tuple[Sequence[AnyStr], Ints], end: AnyStr) -> Iterator[AnyStr]:
    """Yield a table's rows as text, in chunks. A column is (distinct texts, each row's index)."""
    texts = [np.array(own, object) for own, _ in columns]
    texts[-1] += end
    for start in range(0, len(columns[0][1]), _ROWS_PER_CHUNK):
        places = (own[start : start + _ROWS_PER_CHUNK] for _, own in columns)
        yield end[:0].join(np.column_stack(list(map(np.take, texts, places))).ravel().tolist())
