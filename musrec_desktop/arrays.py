"""Names for the array types that pass between packages, and looking up ids in them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]  # float32, but for the odd scratch value
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def positions(sorted_ids: Ints, wanted: Iterable[int]) -> Ints:
    """Where each wanted id stands, in the order given, less any that are absent."""
    ids = wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64)
    if len(ids) > len(sorted_ids) // 10 > 0:  # a table beats searching for most of them
        table = np.full(max(ids.max(), sorted_ids[-1]) + 1, -1)
        table[sorted_ids] = np.arange(len(sorted_ids))
        return np.asarray(table[ids][table[ids] >= 0])
    first = sorted_ids.searchsorted(ids)
    return first[first < sorted_ids.searchsorted(ids, "right")]
