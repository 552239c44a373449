"""A fitted recommender: all that a query needs, with one row a track."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse, positions
from musrec_desktop.recommend.features import Embedding, Traits
from musrec_desktop.recommend.linear_algebra import (
    at_least,
    blocks,
    column_values,
    lengths,
    row_sizes,
    unit,
)
from musrec_desktop.recommend.listeners import Listeners
from musrec_desktop.recommend.rows import Rows
from musrec_desktop.tags.choosing import most_telling, varied
from musrec_desktop.tags.kinds import repeats_one_of
from musrec_desktop.text import fold

LIKELY = 0.3  # an inferred tag this strong is worth acting on
_PROJECTED = 192
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Model:
    revision: int  # of the library
    vocabulary: dict[str, str]  # each tag's name by its key, in the order of the columns
    traits: Rows[Traits]
    vectors: Rows[Matrix]
    known: Rows[Sparse]
    inferred: Rows[Sparse]
    learned: dict[str, Floats]  # enough to place more tracks, if the method can
    _traits_apart: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, revision: int, vocabulary: dict[str, str], traits: Traits, embedding: Embedding
    ) -> "Model":
        known, inferred = Rows.of(embedding.known), Rows.of(embedding.inferred)
        vectors: Rows[Matrix] = Rows.of(embedding.vectors)
        return cls(
            revision, vocabulary, Rows.of(traits), vectors, known, inferred, embedding.learned
        )

    @property
    def ids(self) -> Ints:
        return self.trait("id")

    def trait(self, name: str) -> NDArray[Any]:
        if name not in self._traits_apart:
            self._traits_apart[name] = self.traits.each(lambda traits: traits[name])
        return self._traits_apart[name]

    def rows_of(self, track_ids: Iterable[int]) -> Ints:
        """In the order given, less any that are not in the model."""
        return positions(self.ids, track_ids)

    @cached_property
    def tagged(self) -> Flags:
        return self.known.each(row_sizes) > 0

    @cached_property
    def placed(self) -> Flags:
        """Which tracks have a sound or a tag, and so a place in the embedding."""
        placed: Flags = self.trait("analysed") | self.tagged
        return placed

    @cached_property
    def listeners(self) -> Listeners:
        return Listeners(self.learned, self.trait("artist"), self.trait("song"))

    def dense(self, rows: Ints) -> Floats:
        chosen = self.vectors[rows]
        return chosen if isinstance(chosen, np.ndarray) else chosen.toarray()

    @cached_property
    def points(self) -> Rows[Floats]:
        """The vectors, dense. A random projection keeps sparse ones' angles well enough."""
        if isinstance(self.vectors.fitted, np.ndarray):
            return cast(Rows[Floats], self.vectors)
        shape = self.vectors.fitted.shape[1], _PROJECTED
        projection = np.random.default_rng(0).standard_normal(shape, np.float32)
        return Rows.of(self.vectors @ (projection / np.float32(np.sqrt(_PROJECTED))))

    def cosines(self, directions: Floats) -> Floats:
        """Shape (directions, tracks); -inf for tracks of which nothing is known."""
        cosines = self.points.dots(directions)
        cosines /= self._lengths
        cosines[:, ~self.placed] = -np.inf
        return cosines

    @cached_property
    def spread(self) -> Floats:
        """The mean of v vᵀ over the points at length 1, from a sample."""
        sample = unit(self.points[self._sample])
        return sample.T @ sample / np.float32(len(sample))

    @cached_property
    def keys(self) -> list[str]:
        return list(self.vocabulary)

    def tag_name(self, column: int) -> str:
        return self.vocabulary[self.keys[column]]

    @cached_property
    def tag_words(self) -> list[str]:
        """Each tag's name for searching: folded, with a space before each word."""
        return [f" {fold(name).replace('-', ' ')}" for name in self.vocabulary.values()]

    @cached_property
    def rarity(self) -> dict[str, float]:
        """For each tag, how much it sets a track apart in this library: its IDF, from a sample."""
        shares = self.known[self._sample].maximum(self.inferred[self._sample]).mean(axis=0)
        return dict(zip(self.keys, np.log(1 + 1 / (shares + 0.02)).tolist(), strict=True))

    def known_strength(self, columns: list[int]) -> Floats:
        """For each track, how strongly it is known to have any of these tags."""
        return self.known @ self._marking(columns)

    def likely_strength(self, columns: list[int]) -> Floats:
        """Of the tags that are each likely; several weak ones do not add up to one."""
        return self.inferred.each(lambda tags: at_least(tags[:, columns], LIKELY).sum(axis=1))

    def strength(self, column: int) -> Floats:
        """Known or likely."""
        values = partial(column_values, column=column)
        known, inferred = self.known.each(values), self.inferred.each(values)
        return np.asarray(np.maximum(known, inferred * (inferred >= LIKELY)))

    @cached_property
    def tag_counts(self) -> Ints:
        """For each tag, how many tracks are known or likely to have it.

        A tag that is only ever inferred counts 0 beside its near-synonym.
        """
        counts, is_known = np.zeros(len(self.keys), np.int64), np.zeros(len(self.keys), bool)
        for rows in blocks(len(self.ids), 2000):
            known = self.known[rows]
            is_known[known.indices] = True
            either = known + (self.inferred[rows] >= LIKELY)
            counts += np.bincount(either.indices, minlength=len(counts))
        used = set(compress(self.keys, counts.tolist()))
        repeats = [repeats_one_of(key, used) for key in self.keys]
        counts[np.array(repeats, bool) & ~is_known] = 0
        return counts

    def known_tags(self, row: int) -> dict[str, float]:
        return {self.keys[column]: weight for column, weight in self.known.entries(row).items()}

    def inferred_tags(self, row: int) -> dict[str, float]:
        return {self.keys[column]: weight for column, weight in self.inferred.entries(row).items()}

    def likely_tags(self, row: int, count: int = 4) -> list[str]:
        likely = {
            key: weight for key, weight in self.inferred_tags(row).items() if weight >= LIKELY
        }
        return [self.vocabulary[key] for key in varied(likely, count)]

    def telling(self, strengths: Mapping[str, float], count: int) -> list[str]:
        """The names of the tags, given by key, that are both strong and rare in this library."""
        scores = {key: strength * self.rarity[key] for key, strength in strengths.items()}
        return [self.vocabulary[key] for key in most_telling(scores, count)]

    def preparations(self) -> Iterator[object]:
        """In short steps, works out what a first question would wait for."""
        if len(self.ids):
            yield self.placed
            yield self.tag_words
            yield self.rarity
            yield self.spread
            yield self.listeners
            yield self._lengths

    @cached_property
    def _lengths(self) -> Floats:
        return self.points.each(lambda points: lengths(points) + np.float32(1e-9))

    @property
    def _sample(self) -> slice:
        return slice(None, None, 1 + len(self.ids) // _SAMPLE)

    def _marking(self, columns: list[int]) -> Floats:
        marks = np.zeros(len(self.keys), np.float32)
        marks[columns] = 1
        return marks
