"""A fitted recommender: all that a query needs, with one row a track."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse, merging_order, positions
from musrec_desktop.recommend.features import Arrays, Embedding, Traits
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
from musrec_desktop.tags.kinds import repeats_one_of, tag_meaning
from musrec_desktop.text import fold

LIKELY = 0.3  # an inferred tag this strong is worth acting on
_PROJECTED_SIZE = 192
_SAMPLED_TRACKS = 2000
_FEW_COLUMNS = 3  # of tags, which are quicker to read one by one
_PLACING_TRAITS = ["artist", "year", "labels", "sound"]


@dataclass(frozen=True, eq=False)
class Model:
    revision: int  # of the library
    vocabulary: dict[str, str]  # each tag's name by its key, in the order of the columns
    traits: Rows[Traits]
    vectors: Rows[Matrix]
    known: Rows[Sparse]
    inferred: Rows[Sparse]  # the guide's tags included
    guide: Rows[Sparse]  # the guide's tags alone
    learned: Arrays  # enough to place more tracks, if the method can
    _traits_apart: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, revision: int, vocabulary: dict[str, str], traits: Traits, embedding: Embedding
    ) -> "Model":
        known, inferred, guide = map(
            Rows.of, (embedding.known, embedding.inferred, embedding.guide)
        )
        vectors: Rows[Matrix] = Rows.of(embedding.vectors)
        learned = embedding.learned
        return cls(revision, vocabulary, Rows.of(traits), vectors, known, inferred, guide, learned)

    def patched(self, changed_ids: Sequence[int], fresh: "Model") -> "Model":
        """This model with a few tracks changed, without fitting again.

        `fresh` holds those of `changed_ids` that still exist, and may know more tags.
        """
        order = merging_order(self.ids, changed_ids, fresh.ids)
        placing = self._placing_rows(fresh)[order]
        placed = {
            name: getattr(self, name).merged(getattr(fresh, name)[:], placing)
            for name in ("vectors", "known", "inferred", "guide")
        }
        traits = self.traits.merged(fresh.traits[:], order)
        return replace(fresh, learned=self.learned, traits=traits, **placed)

    def _placing_rows(self, fresh: "Model") -> Ints:
        """For each row of this model and then of `fresh`, the row whose vector and tags it gets.

        A track keeps its old ones if only its plays or the like changed, so that it does not move.
        """
        rows = np.arange(len(self.ids) + len(fresh.ids))
        _, olds, news = np.intersect1d(self.ids, fresh.ids, assume_unique=True, return_indices=True)
        alike = self.traits[olds][_PLACING_TRAITS] == fresh.traits[news][_PLACING_TRAITS]
        for old, new in zip(olds[alike], news[alike], strict=True):
            tags = [(self.known, fresh.known), (self.guide, fresh.guide)]
            if all(_nearly_equal(was.entries(old), now.entries(new)) for was, now in tags):
                rows[len(self.ids) + new] = old
        return rows

    @property
    def ids(self) -> Ints:
        return self.trait("id")

    def trait(self, name: str) -> NDArray[Any]:
        """One field of the traits, for every track."""
        if name not in self._traits_apart:
            self._traits_apart[name] = self.traits.each(lambda traits: traits[name])
        return self._traits_apart[name]

    def rows_of(self, track_ids: Iterable[int]) -> Ints:
        """These tracks' rows, in the order given, less any that are not in the model."""
        return positions(self.ids, track_ids)

    @cached_property
    def tagged(self) -> Flags:
        return self.known.each(row_sizes) > 0

    @cached_property
    def placed(self) -> Flags:
        """Which tracks have a sound, a tag or the guide's word, and so a place in the embedding."""
        return np.asarray(self.trait("analysed") | self.tagged | (self.guide.each(row_sizes) > 0))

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
        shape = self.vectors.fitted.shape[1], _PROJECTED_SIZE
        projection = np.random.default_rng(0).standard_normal(shape, np.float32)
        return Rows.of(self.vectors @ (projection / np.float32(np.sqrt(_PROJECTED_SIZE))))

    def cosines(self, directions: Floats) -> Floats:
        """Each direction's cosine with each track; -inf for tracks of which nothing is known."""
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
    def tag_index(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        """The tags' columns by their last word, and by the key that near-synonyms share."""
        by_last_word: dict[str, list[int]] = {}
        by_meaning: dict[str, list[int]] = {}
        for column, (key, words) in enumerate(zip(self.keys, self.tag_words, strict=True)):
            by_last_word.setdefault(words.rpartition(" ")[2], []).append(column)
            by_meaning.setdefault(tag_meaning(key), []).append(column)
        return by_last_word, by_meaning

    @cached_property
    def rarity(self) -> dict[str, float]:
        """For each tag, how much it sets a track apart in this library: its IDF, from a sample."""
        shares = self.known[self._sample].maximum(self.inferred[self._sample]).mean(axis=0)
        return dict(zip(self.keys, np.log(1 + 1 / (shares + 0.02)).tolist(), strict=True))

    def known_strength(self, columns: list[int]) -> Floats:
        """For each track, how strongly it is known to have any of these tags."""
        return self.known @ self._marking(columns)

    def likely_strength(self, columns: list[int]) -> Floats:
        """For each track, the sum of those of these inferred tags that are likely on their own."""
        if len(columns) > _FEW_COLUMNS:
            return self.inferred.each(lambda tags: at_least(tags[:, columns], LIKELY).sum(axis=1))
        each = (self.inferred.each(partial(column_values, column=column)) for column in columns)
        return sum((one * (one >= LIKELY) for one in each), np.zeros(len(self.ids), np.float32))

    def strength(self, column: int) -> Floats:
        """Each track's strength in one tag, where it is known or likely, and otherwise 0."""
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
        return self._by_key(self.known, row)

    def inferred_tags(self, row: int) -> dict[str, float]:
        """A track's strengths by key, from its sound, the library and the guide."""
        return self._by_key(self.inferred, row)

    def guide_tags(self, row: int) -> dict[str, float]:
        """Those of a track's inferred tags that the guide gives, as far as they fit the track."""
        return self._by_key(self.guide, row)

    def likely_tags(self, row: int, count: int = 4) -> list[str]:
        """The names of a track's best likely tags."""
        likely = {
            key: weight for key, weight in self.inferred_tags(row).items() if weight >= LIKELY
        }
        return [self.vocabulary[key] for key in varied(likely, count)]

    def telling(self, strengths: Mapping[str, float], count: int) -> list[str]:
        """The names of the tags, given by key, that are both strong and rare in this library."""
        scores = {key: strength * self.rarity[key] for key, strength in strengths.items()}
        return [self.vocabulary[key] for key in most_telling(scores, count)]

    def preparations(self) -> Iterator[object]:
        """Work out, in short steps, what a first question would otherwise wait for."""
        if len(self.ids):
            yield self.placed
            yield self.tag_index
            yield self.rarity
            yield self.spread
            yield self.listeners
            yield self._lengths

    @cached_property
    def _lengths(self) -> Floats:
        return self.points.each(lambda points: lengths(points) + np.float32(1e-9))

    @property
    def _sample(self) -> slice:
        return slice(None, None, 1 + len(self.ids) // _SAMPLED_TRACKS)

    def _by_key(self, tags: Rows[Sparse], row: int) -> dict[str, float]:
        return {self.keys[column]: weight for column, weight in tags.entries(row).items()}

    def _marking(self, columns: list[int]) -> Floats:
        marks = np.zeros(len(self.keys), np.float32)
        marks[columns] = 1
        return marks


def _nearly_equal(first: dict[int, float], second: dict[int, float]) -> bool:
    """Weights depend on the sound, whose last digits differ with the size of the batch."""
    return first.keys() == second.keys() and all(abs(first[at] - second[at]) < 0.01 for at in first)
