"""A fitted recommender: all that a query needs, as arrays with one row a track."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from musrec_desktop.arrays import Floats, Ints, positions
from musrec_desktop.text import fold

TRAITS = np.dtype(
    [
        ("id", "i8"),
        ("artist", "i8"),  # a hash of the name; a track without an artist has its own
        ("heard", "?"),
        ("playable", "?"),  # present, decodable and not banned
    ]
)
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class Fit:
    method: str
    revision: int  # of the library
    vocabulary: dict[str, str]  # each tag's name by its key, in the order of the columns
    traits: NDArray[np.void]
    known: csr_array
    inferred: csr_array
    vectors: Floats | csr_array

    @cached_property
    def keys(self) -> list[str]:
        return list(self.vocabulary)

    @cached_property
    def tag_words(self) -> list[str]:
        """Each tag's name for searching: folded, with a space before each word."""
        return [f" {fold(name).replace('-', ' ')}" for name in self.vocabulary.values()]

    @cached_property
    def known_by_tag(self) -> csc_array:
        return self.known.tocsc()

    @cached_property
    def inferred_by_tag(self) -> csc_array:
        return self.inferred.tocsc()

    @cached_property
    def ids(self) -> Ints:
        return np.ascontiguousarray(self.traits["id"])

    def rows_of(self, track_ids: Iterable[int]) -> Ints:
        """In the order given, less any that are not in the fit."""
        return positions(self.ids, track_ids)

    def dense(self, rows: Ints) -> Floats:
        chosen = self.vectors[rows]
        return chosen.toarray() if isinstance(chosen, csr_array) else chosen

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays, plain = {}, {}
        for name in self.__dataclass_fields__:
            value = getattr(self, name)
            if isinstance(value, csr_array):
                arrays |= {
                    f"{name}.{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS
                }
            elif isinstance(value, np.ndarray):
                arrays[name] = value
            else:
                plain[name] = value
        return arrays | {"json": np.frombuffer(json.dumps(plain).encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Fit":
        fields = json.loads(arrays["json"].tobytes())
        for name in cls.__dataclass_fields__.keys() - fields.keys():
            if name in arrays:
                fields[name] = arrays[name]
            else:
                data, indices, indptr, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
                fields[name] = csr_array((data, indices, indptr), tuple(shape))
        return cls(**fields)
