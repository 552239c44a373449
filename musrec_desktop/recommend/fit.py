"""A fitted recommender: all that a query needs, as arrays with one row a track."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from musrec_desktop.arrays import Flags, Floats, Ints, positions
from musrec_desktop.recommend.linear import blocks, row_entries
from musrec_desktop.text import fold

LIKELY = 0.3  # an inferred tag this strong is worth acting on
_PROJECTED = 192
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
        ("sound", "f2", 64),
    ]
)


@dataclass(frozen=True, eq=False)
class Fit:
    revision: int  # of the library
    vocabulary: dict[str, str]  # each tag's name by its key, in the order of the columns
    traits: NDArray[np.void]
    known: csr_array
    inferred: csr_array
    vectors: Floats | csr_array
    learned: dict[str, Floats]  # enough to place more tracks, if the method can

    @cached_property
    def keys(self) -> list[str]:
        return list(self.vocabulary)

    @cached_property
    def tag_words(self) -> list[str]:
        """Each tag's name for searching: folded, with a space before each word."""
        return [f" {fold(name).replace('-', ' ')}" for name in self.vocabulary.values()]

    @cached_property
    def ids(self) -> Ints:
        return self.trait("id")

    @cached_property
    def placed(self) -> Flags:
        """Which tracks have a sound or a tag, and so a place in the space."""
        placed: Flags = self.trait("heard") | (np.diff(self.known.indptr) > 0)
        return placed

    @cached_property
    def _traits_apart(self) -> dict[str, NDArray[Any]]:
        return {
            name: self.traits[name].copy() for name in TRAITS.names or () if not TRAITS[name].shape
        }

    @cached_property
    def points(self) -> Floats:
        """The vectors, dense. A random projection keeps sparse ones' angles well enough."""
        if not isinstance(self.vectors, csr_array):
            return self.vectors
        projection = np.random.default_rng(0).standard_normal(
            (self.vectors.shape[1], _PROJECTED), np.float32
        )
        return np.asarray(self.vectors @ projection / np.sqrt(_PROJECTED), np.float32)

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray(
            np.sqrt(np.einsum("ij,ij->i", self.points, self.points)) + 1e-9, np.float32
        )

    def cosines(self, directions: Floats) -> Floats:
        """Shape (directions, tracks); -inf for tracks of which nothing is known."""
        return np.where(
            self.placed, directions @ self.points.T / self._lengths, np.float32(-np.inf)
        )

    @cached_property
    def rarity(self) -> list[float]:
        """For each tag, how much it sets a track apart in this library: its IDF, from a sample."""
        sample = slice(None, None, 1 + len(self.ids) // 2000)
        shares = self.known[sample].maximum(self.inferred[sample]).mean(axis=0)
        return list(np.log(1 + 1 / (shares + 0.02)).tolist())

    def trait(self, name: str) -> NDArray[Any]:
        return self._traits_apart[name]

    def tag_strengths(self, columns: list[int]) -> tuple[Floats, Floats]:
        """For each track, how strongly it is known, and likely, to have any of these tags."""
        wanted = np.zeros(len(self.keys), np.float32)
        wanted[columns] = 1
        inferred = self.inferred @ wanted
        return self.known @ wanted, np.where(inferred >= LIKELY, inferred, 0)

    def tag_counts(self) -> Ints:
        """For each tag, how many tracks are known or likely to have it."""
        counts = np.zeros(len(self.keys), np.int64)
        for rows in blocks(len(self.ids), 2000):
            either = self.known[rows] + (self.inferred[rows] >= LIKELY)
            counts += np.bincount(either.indices, minlength=len(counts))
        return counts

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
