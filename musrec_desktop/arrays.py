"""Names for the array types that pass between packages, and looking up ids in them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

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


def id_array(ids: Iterable[int] = ()) -> Ints:
    return ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)


def positions(sorted_ids: Ints, wanted: Iterable[int]) -> Ints:
    """Where each wanted id stands, in the order given, less any that are absent."""
    ids = id_array(wanted)
    if len(ids) > len(sorted_ids) // 10 > 0:  # a table beats searching for most of them
        table = np.full(max(ids.max(), sorted_ids[-1]) + 1, -1)
        table[sorted_ids] = np.arange(len(sorted_ids))
        return np.asarray(table[ids][table[ids] >= 0])
    first = sorted_ids.searchsorted(ids)
    return first[first < sorted_ids.searchsorted(ids, "right")]


def merging_order(old_ids: Ints, changed_ids: Sequence[int], fresh_ids: Ints) -> Ints:
    """Which of the old rows, and the fresh ones after them, are current; in order of id."""
    current = np.concatenate([~np.isin(old_ids, changed_ids), np.ones(len(fresh_ids), bool)])
    rows = np.flatnonzero(current)
    return rows[np.argsort(np.concatenate([old_ids, fresh_ids])[rows], kind="stable")]
