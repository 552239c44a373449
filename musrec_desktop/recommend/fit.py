"""A fitted recommender: all that a query needs, as arrays with one row a track."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from musrec_desktop.arrays import Flags, Floats, Ints, positions
from musrec_desktop.recommend.linear import row_entries
from musrec_desktop.text import fold

LIKELY = 0.35  # an inferred tag this strong is worth acting on
TEXTURE_BANDS = 26  # the MFS bands under 6 kHz, which every codec keeps


class Kind(IntFlag):
    """Anything but plain music is recommended only from a seed of its kind."""

    MUSIC = 0
    CHRISTMAS = 1
    SPOKEN = 2
    LONG = 4
    SHORT = 8


TRAITS = np.dtype(
    [
        ("id", "i8"),
        ("artist", "i8"),  # a hash of the name; a track without an artist has its own
        ("song", "i8"),  # likewise, shared by every version of a song
        ("duration", "f4"),
        ("plays", "i4"),
        ("kind", "i1"),
        ("heard", "?"),
        ("playable", "?"),  # present, audible and not banned
        ("texture", "f2", TEXTURE_BANDS),
    ]
)
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True, eq=False)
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
    def rows_by_tag(self) -> list[Ints]:
        """For each tag, the tracks that are known or likely to have it."""
        either = self._by_tag[0] + self._by_tag[1]
        return np.split(either.indices.astype(np.int64), either.indptr[1:-1]) if self.keys else []

    @cached_property
    def ids(self) -> Ints:
        return self.trait("id")

    @cached_property
    def placed(self) -> Flags:
        """Which tracks have a sound or a tag, and so a place in the space."""
        placed: Flags = self.trait("heard") | (np.diff(self.known.indptr) > 0)
        return placed

    @cached_property
    def _by_tag(self) -> tuple[csc_array, csc_array]:
        likely = self.inferred.multiply(self.inferred >= LIKELY)
        return self.known.tocsc(), csc_array(likely)

    @cached_property
    def _traits_apart(self) -> dict[str, NDArray[Any]]:
        return {name: self.traits[name].copy() for name in TRAITS.names or () if name != "texture"}

    def trait(self, name: str) -> NDArray[Any]:
        return self._traits_apart[name]

    def tag_strengths(self, columns: list[int]) -> tuple[Floats, Floats]:
        """For each track, how strongly it is known, and likely, to have any of these tags."""
        known, likely = (matrix[:, columns].sum(axis=1) for matrix in self._by_tag)
        return known, likely

    def likely_tags(self, row: int, count: int = 4) -> list[str]:
        strengths = row_entries(self.inferred, row)
        columns = sorted(strengths, key=strengths.__getitem__, reverse=True)[:count]
        return [
            self.vocabulary[self.keys[column]] for column in columns if strengths[column] >= LIKELY
        ]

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
