"""Names for the array types that pass between packages, and looking up ids in them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def positions(sorted_ids: Ints, wanted: Iterable[int]) -> Ints:
    """Where each wanted id stands, in the order given, less any that are absent."""
    ids = wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64)
    return sorted_ids.searchsorted(ids[np.isin(ids, sorted_ids)])
