"""How badly each track fits a criterion. A cost is minus the logarithm of a fit, so costs add."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.library.search.query import Term
from musrec_desktop.mixes.describe.criteria import VERY, Criterion, Kind
from musrec_desktop.mixes.recommender import Recommender
from musrec_desktop.mixes.search import tags_called
from musrec_desktop.mixes.similar import placed
from musrec_desktop.recommend.linear_algebra import top, unit
from musrec_desktop.tags.normalising import tag_name

MISS = 3.5  # the cost of wholly lacking a tag
_LEAST_FIT = np.float32(np.exp(-MISS))
# How far outside a range costs 0.5.
_SPREADS = {"energy": 8, "valence": 10, "vocals": 20, "bpm": 7, "year": 5}
_WEAK_STRENGTH = 0.2  # of a tag
_FULL_FIT_RANK = 30  # a tag's strongest tracks, down to this one, fit it fully
_WEAKNESS_COST = 0.8
_UNKNOWN_COST = np.float32(2.6)
_RELATED_TAG_FIT = 0.4
_TAG_WEIGHT_BESIDE_RANGES = 0.25
_AVOIDED_TAG_COST = 3.0
_DISTANCE_COST = 6.0


def limit_query(criterion: Criterion) -> str:
    """What every track must match, as far as a query can say it."""
    if not criterion.is_negated:
        return criterion.query and f"({criterion.query})"
    if criterion.query:
        return f"-({criterion.query})"
    tags = criterion.tags if criterion.kind is Kind.GENRE else criterion.tags[:1]
    return f"-({' '.join(str(Term('tag', tag)) for tag in tags)})" if tags else ""


class Costs:
    """The limits and costs of some criteria, as arrays by the model's rows."""

    def __init__(self, recommender: Recommender, criteria: Sequence[Criterion]) -> None:
        self._recommender, self._model = recommender, recommender.model
        self._column_of = {key: column for column, key in enumerate(self._model.keys)}
        # Taking out all the tags' columns in one pass makes each later sum quick.
        self._columns = sorted(
            {
                column
                for one in criteria
                for columns in [*self._required(one), self._named(one.related + one.avoid)]
                for column in columns
            }
        )
        self._known, self._inferred = (
            replace(tags, fitted=tags.fitted[:, self._columns], fresh=tags.fresh[:, self._columns])
            for tags in (self._model.known, self._model.inferred)
        )

    def limit(self, criterion: Criterion) -> Flags | None:
        """The tracks that it allows at all, if it is a limit."""
        if query := limit_query(criterion):
            return self._recommender.matching(query)
        if criterion.content:
            matches: Flags = self._model.trait("kind") & criterion.content.value != 0
        elif criterion.kind is Kind.ARTIST or (criterion.is_negated and criterion.track_ids):
            matches = np.isin(self._model.ids, criterion.track_ids)
        else:
            return None
        return ~matches if criterion.is_negated else matches

    def cost(self, criterion: Criterion) -> Floats:
        parts = [self._range_cost(criterion, name) for name in criterion.ranges]
        if criterion.tags and not (criterion.is_negated and criterion.ranges):
            parts += [self._tag_cost(criterion, columns) for columns in self._required(criterion)]
        if criterion.avoid and not criterion.is_negated:
            parts.append(_AVOIDED_TAG_COST * self._strength(self._named(criterion.avoid)))
        share = np.float32(MISS / max(1, len(criterion.prefers)))
        parts += [share * ~self._recommender.matching(query) for query in criterion.prefers]
        if criterion.kind is Kind.LIKE:
            parts.append(_DISTANCE_COST * self.distances(self._model.rows_of(criterion.track_ids)))
        cost = sum(parts, np.zeros(len(self._model.ids), np.float32))
        if criterion.is_negated and parts:
            return np.asarray(-np.log1p((_LEAST_FIT - 1) * np.exp(-cost)))
        return cost * np.float32(criterion.strength)

    def distances(self, rows: Ints) -> Floats:
        """Each track's cosine distance from the mean of these rows."""
        if not len(rows := placed(self._model, rows)):
            return np.zeros(len(self._model.ids), np.float32)
        middle = unit(unit(self._model.points[rows]).mean(axis=0, keepdims=True))
        return np.asarray(1 - np.maximum(self._model.cosines(middle)[0], -1))

    def is_unmet(self, criterion: Criterion, costs: Floats) -> bool:
        """Whether it is a wish that no track with these costs meets, even weakly."""
        if criterion.is_negated or criterion.track_ids:
            return False
        if criterion.tags and not criterion.ranges:
            return any(
                self._strength(some).max() < _WEAK_STRENGTH for some in self._required(criterion)
            )
        return bool(costs.min() >= 0.95 * _UNKNOWN_COST * criterion.strength)

    def _range_cost(self, criterion: Criterion, name: str) -> Floats:
        low, high = criterion.ranges[name]
        if criterion.degree == VERY and name in ("energy", "valence") and high - low < 50:
            middle = (low + high) / 2
            low, high = (low, middle) if middle < 50 else (middle, high)
        values = self._recommender.measure(name)
        outside = np.maximum(0, np.maximum(low - values, values - high)) / _SPREADS[name]
        cost = np.where(outside < 2, outside**2 / 2, 2 * outside - 2)  # Huber's loss
        return np.where(np.isnan(values), _UNKNOWN_COST, cost)

    def _tag_cost(self, criterion: Criterion, columns: list[int]) -> Floats:
        """The cost of lacking the tags, relative to the tracks that have them most strongly."""
        strength = self._strength(columns)
        having = strength[strength > _WEAK_STRENGTH]
        full = having[top(having, _FULL_FIT_RANK)[-1]] if len(having) else _WEAK_STRENGTH
        fit = (strength / full).clip(max=1) ** 2
        if criterion.related and not criterion.is_negated:
            fit = np.maximum(fit, _RELATED_TAG_FIT * self._strength(self._named(criterion.related)))
        cost = _WEAKNESS_COST * (1 - strength / max(_WEAK_STRENGTH, strength.max())) - np.log(
            np.maximum(fit, _LEAST_FIT)
        )
        return np.asarray(_TAG_WEIGHT_BESIDE_RANGES * cost if criterion.ranges else cost)

    def _strength(self, columns: list[int]) -> Floats:
        """Each track's strength in these tags, up to 1. A weak known tag still counts well."""
        marks = np.isin(self._columns, columns).astype(np.float32)
        return np.asarray(
            np.maximum(np.sqrt(self._known @ marks), self._inferred @ marks).clip(max=1)
        )

    def _required(self, criterion: Criterion) -> list[list[int]]:
        """For each tag that is required, the columns that count as it: hard rock is rock."""
        if criterion.kind in (Kind.GENRE, Kind.INSTRUMENT):
            return [tags_called(self._model, tag) for tag in criterion.tags]
        return [self._named(criterion.tags)]

    def _named(self, tags: Sequence[str]) -> list[int]:
        keys = (tag_name(name).key for name in tags)
        return [self._column_of[key] for key in keys if key in self._column_of]
