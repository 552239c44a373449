"""How badly each track fits a criterion. A cost is minus the logarithm of a fit, so costs add."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.library.search.intervals import year_or_decade
from musrec_desktop.library.search.query import Term
from musrec_desktop.mixes.describe.criteria import Criterion, Degree, Kind, Name, Origin
from musrec_desktop.mixes.describe.lexicon import lexicon
from musrec_desktop.mixes.describe.names import artist_fame, artist_index
from musrec_desktop.mixes.describe.tag_strengths import TagStrengths, related_styles
from musrec_desktop.mixes.recommender import Recommender
from musrec_desktop.mixes.similar import placed
from musrec_desktop.recommend.linear_algebra import top, unit
from musrec_desktop.tags.guide import GuideArtist, find_artist, listed_by
from musrec_desktop.tags.guide_vocabulary import broad_genres, sections
from musrec_desktop.tags.normalising import tag_name

MISS = 3.5  # the cost of wholly lacking a tag
_LEAST_FIT = np.float32(np.exp(-MISS))
_SUBJECT_WEIGHT = 1.5
_BESIDE_SUBJECT_WEIGHT = 0.55
_MOST_BESIDE_SUBJECT = 1.5  # a mood's cost rises only slowly beyond about this
_SLOPE_BEYOND_MOST = 0.35
_UNSUNG_COST = np.float32(1.2)  # of an instrumental, where songs are expected

# How far outside a range costs 0.5, and the middle of each measure.
_SPREADS = {"energy": 8, "valence": 12, "vocals": 20, "bpm": 8, "year": 5, "fame": 18}
_MIDDLES = {"energy": 50, "valence": 50, "vocals": 50, "bpm": 115, "year": 1995, "fame": 50}
_CLEAR_DIFFERENCE = 1.5  # in spreads: by how much "calmer" is calmer
_WRONG_SIDE_COST = np.float32(2.5)  # added for being no calmer at all
_CONTRARY = 2.5  # in spreads: how far outside a range a track goes against it
_UNKNOWN_COST = np.float32(2.6)  # of a measure that a track lacks
_UNDATED_COST = np.float32(1.0)  # of counting for a decade by its tag alone

_WEAK_STRENGTH = 0.2  # of a tag
_LEAST_FULL_STRENGTH = 0.5  # a weaker tag never fits fully
_FULL_FIT_RANK = 30  # a tag's strongest tracks, down to this one, fit it fully
_WEAKNESS_COST = 0.8
_RELATED_TAG_FIT = 0.25
_UNSUPPORTED_STYLE_SHARE = 0.4  # of a style's strength, in a track that lacks its broad genre
_NEIGHBOURING_STYLE_COST = 1.5  # beside one that is left out
_TAG_WEIGHT_BESIDE_RANGES = 0.3
_AVOIDED_TAG_COST = 4.0
_OTHER_STYLE_COST = 2.0
_BLEND_SHARE = 0.35  # of the cost of missing the other half of "latin rock" or "X meets Y"
_DIFFICULT_COST = 5.0
_ASKED_FOR_STRENGTH = 0.25  # the mean among a subject's tracks, from which it is itself difficult
_ACCOMPANIMENT = ("drums", "drum machine", "guitar", "saxophone", "trumpet", "synthesizer", "rock")

_DISTANCE_COST = 4.0  # for a cosine of 0
_STAND_IN_DISTANCE_COST = 1.0  # the same, from tracks that stand in for an artist
_UNSHARED_TAGS_COST = 4.0  # for having none of a named artist's tags
_OTHER_ENERGY_COST = 4.0  # for the whole scale
_OTHER_ERA_COST = 0.6
_MOST_YEARS_APART = 30
_SIMILAR_ARTISTS_WEIGHT = 1.5  # of their mean tags, beside an artist's own
_MOST_GUIDE_TAGS = 12
_SIMILAR_ARTIST_BONUS = 0.8
_NAMED_TRACK_BONUS = 1.0
_EXAMPLE_TRACK_BONUS = 0.25  # for the tracks that a mix is only to be like
_STAND_IN_TRACKS = 12  # for an artist whom the library lacks
_CLOSE_RANK = 10  # the tracks that are most like a name, down to this one, cost nothing
_GUIDE_SECTION_WEIGHTS = {"genres": 1.0, "styles": 1.0, "languages": 0.3, "countries": 0.2}
_OTHER_GUIDE_WEIGHT = 0.6  # for moods, decades, voices and instruments
_GUIDE_RANK_DECAY = 0.88


def limit_query(criterion: Criterion) -> str:
    """What every track must match, as far as a query can say it."""
    if criterion.kind is Kind.INSTRUMENT and criterion.degree is Degree.ONLY:
        return "(vocals:no)"
    if not criterion.is_negated:
        return criterion.query and f"({criterion.query})"
    if criterion.query and not criterion.tags:
        return f"-({criterion.query})"
    tags = criterion.tags if criterion.kind is Kind.GENRE else criterion.tags[:1]
    return f"-({' '.join(str(Term('tag', tag)) for tag in tags)})" if tags else ""


class Costs:
    """The limits and costs of some criteria, as arrays by the model's rows."""

    def __init__(self, recommender: Recommender, criteria: Sequence[Criterion]) -> None:
        self._recommender, self._model, self._criteria = recommender, recommender.model, criteria
        self._tags = TagStrengths(self._model, _tags_needed(criteria))
        self._nothing = np.zeros(len(self._model.ids), np.float32)
        self._has_subject = any(one.is_subject for one in criteria)
        self._seeds: dict[Name, Ints] = {}

    def limit(self, criterion: Criterion) -> Flags | None:
        """The tracks that it allows at all, if it is a limit."""
        if query := limit_query(criterion):
            return self._recommender.matching(query)
        if criterion.content:
            matches: Flags = self._model.trait("kind") & criterion.content.value != 0
        elif criterion.kind is Kind.ARTIST or (criterion.is_negated and criterion.names):
            matches = np.isin(self._model.ids, criterion.track_ids)
        else:
            return None
        return ~matches if criterion.is_negated else matches

    def cost(self, criterion: Criterion) -> Floats:
        is_opposed = criterion.is_negated or criterion.degree is Degree.LESS
        parts = [self._range_cost(criterion, name) for name in _measures(criterion)]
        if criterion.tags and not (is_opposed and criterion.ranges):
            each = [self._tag_cost(criterion, tags) for tags in _required(criterion)]
            parts.append(sum(each, self._nothing) if is_opposed else _of_a_blend(each))
        if not is_opposed:
            parts += self._unsuitable_costs(criterion)
        share = np.float32(MISS / max(1, len(criterion.prefers)))
        parts += [share * ~self._recommender.matching(query) for query in criterion.prefers]
        if criterion.kind is Kind.LIKE:
            parts.append(self._unlikeness(criterion))
        if criterion.kind is Kind.YEARS and not criterion.is_negated:
            parts.append(_UNDATED_COST * (self._model.trait("year") == 0))
        cost = sum(parts, self._nothing)
        if criterion.is_negated and parts:
            opposed = -np.log1p((_LEAST_FIT - 1) * np.exp(-cost.clip(min=0)))
            return np.asarray(opposed + self._likely_to_have(criterion))
        cost = cost * np.float32(self.weight(criterion))
        is_compared = criterion.degree in (Degree.MORE, Degree.LESS)
        if self._has_subject and criterion.ranges and not (criterion.is_subject or is_compared):
            # No mood is worth leaving the genre or the artist's kind of music for.
            return np.minimum(cost, _MOST_BESIDE_SUBJECT + _SLOPE_BEYOND_MOST * cost)
        return cost

    def weight(self, criterion: Criterion) -> float:
        """The criterion's strength, where a genre or a name counts for more than an occasion."""
        if criterion.is_subject or criterion.kind is Kind.INSTRUMENT:
            return _SUBJECT_WEIGHT * criterion.strength
        is_lesser = criterion.origin > Origin.SYNONYM
        return criterion.strength * (
            _BESIDE_SUBJECT_WEIGHT if is_lesser and self._has_subject else 1
        )

    def difficulty(self, subject_rows: Ints) -> Floats:
        """The cost of being hard to listen to, in ways that neither words nor subject ask for."""
        asked = {tag for one in self._criteria if not one.is_negated for tag in one.tags}
        cost = self._nothing
        for tags in filter(asked.isdisjoint, lexicon().difficult):
            strength = self._tags.any_of(tags)
            if not len(subject_rows) or strength[subject_rows].mean() < _ASKED_FOR_STRENGTH:
                cost = np.maximum(cost, _DIFFICULT_COST * strength**2)
        return cost

    def unsung(self) -> Floats:
        """The cost of lacking vocals, since whoever asks only for a feeling expects songs."""
        wanted = [one for one in self._criteria if not one.is_negated]
        is_feeling = any("valence" in one.ranges and one.origin <= Origin.REMEDY for one in wanted)
        is_settled = any("vocals" in one.ranges or one.kind is Kind.INSTRUMENT for one in wanted)
        if self._has_subject or is_settled or not is_feeling:
            return self._nothing
        return _UNSUNG_COST * self._is_instrumental()

    def _is_instrumental(self) -> Flags:
        return self._measure("vocals") < _MIDDLES["vocals"]

    def distances(self, rows: Ints) -> Floats:
        """Each track's cosine distance from the mean of these rows."""
        if not len(rows := placed(self._model, rows)):
            return self._nothing
        middle = unit(unit(self._model.points[rows]).mean(axis=0, keepdims=True))
        return np.asarray(1 - np.maximum(self._model.cosines(middle)[0], -1))

    def is_unmet(self, criterion: Criterion, costs: Floats, allowed: Flags) -> bool:
        """Whether it is a wish that no allowed track meets, even weakly."""
        if criterion.is_negated or criterion.names or not criterion.weight:
            return False
        if criterion.tags and not criterion.ranges:
            strongest = (self._tags.any_of(tags)[allowed].max() for tags in _required(criterion))
            return any(strength < _WEAK_STRENGTH for strength in strongest)
        floor = _UNKNOWN_COST * self.weight(criterion)
        return bool((costs - sum(self._unsuitable_costs(criterion)))[allowed].min() >= 0.95 * floor)

    def goes_against(self, criterion: Criterion, rows: Ints) -> Flags:
        """Which of these tracks have an energy, mood, tempo or year that is contrary to it."""
        names = [name for name in _measures(criterion) if name not in ("fame", "vocals")]
        if not names or criterion.stage or criterion.degree in (Degree.SLIGHTLY, Degree.NOT_ONLY):
            return np.zeros(len(rows), bool)
        outside = np.array([self._outside(criterion, name, rows) for name in names])
        if criterion.is_negated:
            return np.asarray((outside == 0).all(axis=0))
        is_compared = criterion.degree in (Degree.MORE, Degree.LESS)
        most = _CLEAR_DIFFERENCE / 2 if is_compared else _CONTRARY
        return np.asarray((outside > most).any(axis=0))

    def _unsuitable_costs(self, criterion: Criterion) -> list[Floats]:
        """The costs of tags that speak against it. What the description names never does."""
        subjects = [one for one in self._criteria if one.is_subject]
        avoided = set(criterion.avoid)
        if criterion.kind is Kind.INSTRUMENT and criterion.degree is Degree.ONLY:
            avoided |= {tag for tag in _ACCOMPANIMENT if tag not in criterion.name}
        avoided -= {tag for one in subjects for tag in one.tags + one.related}
        entries = (name.entry for one in subjects for name in one.names if name.entry)
        avoided -= {tag for entry in entries for tag in entry.tags}
        parts = [_AVOIDED_TAG_COST * self._tags.any_of(avoided)] if avoided else []
        if criterion.styles and not subjects:
            suiting = self._tags.any_of(criterion.styles) / _LEAST_FULL_STRENGTH
            sharing = sum(
                bool(one.styles) and one.stage is criterion.stage for one in self._criteria
            )
            parts.append(_OTHER_STYLE_COST / sharing**0.5 * (1 - suiting.clip(max=1)))
        return parts

    def _measure(self, name: str) -> Floats:
        if name != "fame":
            return self._recommender.measure(name)
        return self._recommender.by_row(artist_fame(self._recommender.search.catalogue), 0)

    def _range_cost(self, criterion: Criterion, name: str) -> Floats:
        outside = self._outside(criterion, name, slice(None))
        cost = np.where(outside < 2, outside**2 / 2, 2 * outside - 2)  # Huber's loss
        if criterion.degree in (Degree.MORE, Degree.LESS):
            cost += _WRONG_SIDE_COST * (outside > _CLEAR_DIFFERENCE)
        return np.where(np.isnan(outside), _UNKNOWN_COST, cost)

    def _outside(self, criterion: Criterion, name: str, rows: Ints | slice) -> Floats:
        """By how many spreads the tracks lie outside its range of a measure; NaN if unknown."""
        values, (low, high) = self._measure(name)[rows], self._range(criterion, name)
        distances = np.maximum(0, np.maximum(low - values, values - high))
        return np.asarray(distances / np.float32(_SPREADS[name]))

    def _range(self, criterion: Criterion, name: str) -> tuple[float, float]:
        low, high = criterion.ranges[name]
        middle = (low + high) / 2
        is_low = middle < _MIDDLES[name]
        if criterion.degree in (Degree.MORE, Degree.LESS):
            liked = _compared_with(criterion, self._criteria)
            rows = np.concatenate([self._seed_rows(some) for one in liked for some in one.names])
            known = self._measure(name)[rows]
            known = known[~np.isnan(known)]
            usual = float(np.median(known)) if len(known) else _MIDDLES[name]
            step = _CLEAR_DIFFERENCE * _SPREADS[name]
            goes_down = is_low == (criterion.degree is Degree.MORE)
            return (-np.inf, usual - step) if goes_down else (usual + step, np.inf)
        if criterion.degree is Degree.VERY and name in ("energy", "valence") and high - low < 50:
            return (low, middle) if is_low else (middle, high)
        return low, high

    def _tag_cost(self, criterion: Criterion, tags: Sequence[str]) -> Floats:
        """The cost of lacking the tags, relative to the tracks that have them most strongly."""
        strength = self._tags.any_of(tags)
        if criterion.kind is Kind.GENRE and (genres := broad_genres().get(tags[0])):
            # Dub that is also reggae is more surely dub than electronic music with a touch of it.
            support = (self._tags.any_of(genres) / _LEAST_FULL_STRENGTH).clip(max=1)
            strength = strength * (
                _UNSUPPORTED_STYLE_SHARE + (1 - _UNSUPPORTED_STYLE_SHARE) * support
            )
        having = strength[strength > _WEAK_STRENGTH]
        full = having[top(having, _FULL_FIT_RANK)[-1]] if len(having) else 0
        strongest = max(_WEAK_STRENGTH, strength.max())
        # Moods are inferred faintly, so the library's strongest will do.
        least = min(strongest, _LEAST_FULL_STRENGTH) if criterion.ranges else _LEAST_FULL_STRENGTH
        fit = (strength / max(full, least)).clip(max=1) ** 2
        if not criterion.is_negated and _related(criterion):
            fit = np.maximum(fit, _RELATED_TAG_FIT * self._nearness(criterion))
        cost = _WEAKNESS_COST * (1 - strength / strongest) - np.log(np.maximum(fit, _LEAST_FIT))
        is_secondary = criterion.ranges and not criterion.query
        return np.asarray(_TAG_WEIGHT_BESIDE_RANGES * cost if is_secondary else cost, np.float32)

    def _likely_to_have(self, unwanted: Criterion) -> Floats:
        """The cost of a style that is near an unwanted one, or known for an unwanted instrument."""
        if unwanted.kind is not Kind.INSTRUMENT:
            return _NEIGHBOURING_STYLE_COST * self._nearness(unwanted)
        wanted = {tag for one in self._criteria if not one.is_negated for tag in one.tags}
        return _AVOIDED_TAG_COST * self._tags.any_of(set(unwanted.related) - wanted)

    def _nearness(self, criterion: Criterion) -> Floats:
        """How much each track has, from 0 to 1, of the tags that are nearest the criterion's."""
        wanted = {tag for one in self._criteria if not one.is_negated for tag in one.tags}
        related = [
            tag for tag in _related(criterion) if not (criterion.is_negated and tag in wanted)
        ]
        if criterion.is_negated:  # "no grunge" says nothing against rock
            related = [tag for tag in related if tag in broad_genres()]
        nearness = sum(map(self._tags.any_of, zip(related)), self._nothing)
        return np.asarray((nearness / max(1, nearness.max())) ** 2)

    def _unlikeness(self, criterion: Criterion) -> Floats:
        """The cost of being unlike its first name and, in part, any others."""
        is_named = np.isin(self._model.ids, criterion.track_ids)
        each = []
        for name in criterion.names:
            weight = _DISTANCE_COST if name.track_ids else _STAND_IN_DISTANCE_COST
            own = weight * self.distances(self._seed_rows(name))
            own = own + (self._guide_cost(name.entry) if name.entry else 0)
            own = own + (0 if name.is_artist else self._other_energy_cost(name))
            each.append(_beyond_the_closest(own, is_named))
        blend = each[0] + _BLEND_SHARE * (np.mean(each[1:] or each, axis=0) - each[0])
        cost = _beyond_the_closest(blend, is_named)
        bonus = _NAMED_TRACK_BONUS if criterion.includes_named else _EXAMPLE_TRACK_BONUS
        return np.asarray(np.where(is_named, 0, cost + bonus * is_named.any()), np.float32)

    def _seed_rows(self, name: Name) -> Ints:
        """A name's own tracks, or else those that the guide says are most like them."""
        if name not in self._seeds:
            rows = self._model.rows_of(name.track_ids)
            if not len(rows) and name.entry:
                rows = top(-self._guide_cost(name.entry), _STAND_IN_TRACKS)
            self._seeds[name] = rows
        return self._seeds[name]

    def _other_energy_cost(self, name: Name) -> Floats:
        """The cost of differing in energy from a song or album, unless the words set the energy."""
        energy = self._measure("energy")
        own = energy[self._seed_rows(name)]
        if np.isnan(own).all() or any("energy" in one.ranges for one in self._criteria):
            return self._nothing
        apart = np.nan_to_num(np.abs(energy - np.nanmedian(own)))
        return np.asarray(_OTHER_ENERGY_COST * apart / 100, np.float32)

    def _era_cost(self, entry: GuideArtist) -> Floats:
        """The cost of coming from another time than the artist's decades. Undated is free."""
        eras = (tag for tag in entry.tags if sections().get(tag_name(tag).key) == "eras")
        if not (decades := list(filter(None, map(year_or_decade, eras)))):
            return self._nothing
        years, first, last = self._measure("year"), min(decades).low, max(decades).high
        apart = np.nan_to_num(np.maximum(first - years, years - last)).clip(0, _MOST_YEARS_APART)
        return np.asarray(_OTHER_ERA_COST * apart / _MOST_YEARS_APART, np.float32)

    def _guide_cost(self, entry: GuideArtist) -> Floats:
        """The cost of lacking an artist's tags, less a bonus for being listed as similar."""
        rarity = self._model.rarity
        weights = {
            tag: w * rarity.get(tag_name(tag).key, 0) ** 0.5
            for tag, w in _tag_weights(entry).items()
        }
        shared = sum((w * self._tags.any_of([tag]) for tag, w in weights.items()), self._nothing)
        cost = _UNSHARED_TAGS_COST * (1 - shared / max(1e-3, shared.max())) + self._era_cost(entry)
        if any(tag.endswith(" vocalists") for tag in entry.tags):
            cost += _UNSUNG_COST * self._is_instrumental()
        index = artist_index(self._recommender.search.catalogue)
        similar = filter(None, map(index.named, [*entry.similar, *listed_by(entry)]))
        ids = {track_id for artist in similar for track_id in artist.track_ids}
        cost[self._model.rows_of(ids)] -= _SIMILAR_ARTIST_BONUS
        return np.asarray(cost, np.float32)


def _of_a_blend(costs: list[Floats]) -> Floats:
    """The cost for several things at once: a track must fit one, and had better fit all."""
    least = np.minimum.reduce(costs)
    return np.asarray(least + _BLEND_SHARE * (np.maximum.reduce(costs) - least), np.float32)


def _beyond_the_closest(costs: Floats, is_named: Flags) -> Floats:
    """The costs, less that of the closest tracks that are not themselves named."""
    others = costs[~is_named]
    return (costs - (others[top(-others, _CLOSE_RANK)[-1]] if len(others) else 0)).clip(min=0)


def _compared_with(comparative: Criterion, criteria: Sequence[Criterion]) -> list[Criterion]:
    """What "calmer" is calmer than: the next thing to be like, or else all of them."""
    liked = [one for one in criteria if one.kind is Kind.LIKE and one.is_subject]
    following = criteria[criteria.index(comparative) :]
    return [one for one in following if one in liked][:1] or liked


@cache
def _tag_weights(entry: GuideArtist) -> dict[str, float]:
    """How much each tag says of an artist's sound. One that similar artists lack says less."""
    weights = defaultdict(float, _own_tag_weights(entry))
    similar = list(filter(None, map(find_artist, entry.similar)))
    for other in similar:
        for tag, weight in _own_tag_weights(other).items():
            weights[tag] += _SIMILAR_ARTISTS_WEIGHT * weight / len(similar)
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MOST_GUIDE_TAGS])


def _own_tag_weights(entry: GuideArtist) -> dict[str, float]:
    weights = {}
    for rank, tag in enumerate(entry.tags):
        weight = _GUIDE_SECTION_WEIGHTS.get(
            sections().get(tag_name(tag).key, ""), _OTHER_GUIDE_WEIGHT
        )
        weights[tag] = weight * _GUIDE_RANK_DECAY**rank
    return weights


def _measures(criterion: Criterion) -> list[str]:
    """The measures that it is about. A comparison is by the one that marks it most."""
    ranges = criterion.ranges
    if criterion.degree in (Degree.MORE, Degree.LESS) and ranges:
        return [max(ranges, key=lambda name: abs(sum(ranges[name]) / 2 - _MIDDLES[name]))]
    return list(ranges)


def _required(criterion: Criterion) -> list[tuple[str, ...]]:
    """Sets of tags, of each of which a track needs one."""
    return list(zip(criterion.tags)) if criterion.kind is Kind.GENRE else [criterion.tags]


def _related(criterion: Criterion) -> tuple[str, ...]:
    styles = related_styles(criterion.tags[0]) if criterion.kind is Kind.GENRE else ()
    return tuple(dict.fromkeys(criterion.related + styles))


def _tags_needed(criteria: Sequence[Criterion]) -> Iterable[str]:
    yield from (tag for tags in lexicon().difficult for tag in tags)
    for one in criteria:
        yield from (*one.tags, *one.styles, *one.avoid, *(_related(one) if one.tags else ()))
        yield from (genre for tag in one.tags for genre in broad_genres().get(tag, ()))
        yield from _ACCOMPANIMENT if one.degree is Degree.ONLY else ()
        yield from (tag for name in one.names if name.entry for tag in _tag_weights(name.entry))
