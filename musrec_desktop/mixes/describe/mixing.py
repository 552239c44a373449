"""Choosing and ordering the tracks for a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, id_array
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.describe.costs import Costs, limit_query
from musrec_desktop.mixes.describe.criteria import LIKE_THIS, Criterion, Description, Kind
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.flow import Shape, in_flowing_order
from musrec_desktop.mixes.for_you import liking
from musrec_desktop.mixes.playing_time import track_count
from musrec_desktop.mixes.recommender import Recommendation, Recommender, RecommendOptions
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top_among
from musrec_desktop.text import counted, span

DEFAULT_COUNT = 30
_ALTERNATIVES = Kind.GENRE, Kind.LIKE, Kind.ARTIST, Kind.YEARS, Kind.TEMPO
_MOST_TURNS = 6
_OTHER_TURNS_WEIGHT = 0.15  # favours tracks that also fit the other alternatives
_COHERENCE_WEIGHT = 0.7
_EXEMPLAR_TRACKS = 20
_STEADY_SPREAD = 12
_LIKED_WEIGHT = 0.5
_DISLIKED_WEIGHT = 1.5
_TASTE_WEIGHT = 2.0
MARGIN = 2.2  # a track that costs this much more than the best does not fit
_POOL_FACTOR = 4  # tracks are drawn from this many times the number wanted
_TIED_COST = 0.15  # and from those that cost no more than this above the last of them
_SHARPNESS = 3.0
_SPARE_FACTOR = 1.5  # candidates for a length, as a multiple of it
_MOST_COST_NAMED = 1.2  # a criterion is given as a reason up to this cost
_LEAST_SHARE_OF_LENGTH = 0.97


class DescribedMix(NamedTuple):
    tracks: list[Recommendation]
    notes: list[str]  # where it falls short


def described_mix(
    recommender: Recommender, description: Description, options: RecommendOptions
) -> DescribedMix:
    """The mix for a description. The same `options.seed` gives the same mix of one library.

    A length in `options` wins over the description's. Without either, the mix has only tracks
    that fit well.
    """
    if not description.criteria:
        return DescribedMix([], [])
    if not (options.length or options.minutes):
        for stated in description.of_kind(Kind.LENGTH):
            options = options._replace(length=stated.count, minutes=stated.minutes)
    costs = Costs(recommender, description.criteria)
    diversity = _mix_rules(recommender, description, options)
    if why_none := _apply_limits(diversity.allowed, costs, description):
        return DescribedMix([], [why_none])
    each = {one.label: costs.cost(one) for one in description.criteria if one.is_about_tracks}
    notes = [
        f"No track is clearly {one.name}."
        for one in description.criteria
        if one.label in each and costs.is_unmet(one, each[one.label][diversity.allowed])
    ]
    totals = [
        _refined(recommender, costs, description, total, diversity.allowed)
        for total in _totals(description, each, len(diversity.allowed))
    ]
    rows = _draw(recommender, diversity, totals, options)
    energies = recommender.measure("energy")[rows]
    rows = rows[in_flowing_order(recommender.model, rows, energies, description.shape)]
    total = np.minimum.reduce([total[rows] for total in totals])
    tracks = explained(recommender, description, rows, total, each)
    return DescribedMix(tracks, [*shortfalls(tracks, total, options), *notes])


def as_limit(description: Description) -> str:
    """A query that keeps a radio within the description's limits."""
    groups = _grouped([one for one in description.criteria if limit_query(one)])
    return " ".join(f"({' OR '.join(map(limit_query, group))})" for group in groups)


def _grouped(criteria: Sequence[Criterion]) -> list[list[Criterion]]:
    """Alternatives together, and every other criterion alone."""
    groups: dict[str, list[Criterion]] = defaultdict(list)
    for one in criteria:
        is_alternative = one.kind in _ALTERNATIVES and not one.is_negated
        groups[f":{one.kind}" if is_alternative else one.label].append(one)
    return list(groups.values())


def _mix_rules(
    recommender: Recommender, description: Description, options: RecommendOptions
) -> DiversityFilter:
    wanted = [one for one in description.criteria if not one.is_negated]
    this = next((one.track_ids for one in wanted if one.name == LIKE_THIS), ())
    welcome = ContentType(sum({one.content for one in wanted}))
    return recommender.diversity(recommender.model.rows_of(this), options, welcome=welcome)


def _apply_limits(allowed: Flags, costs: Costs, description: Description) -> str:
    """Narrow `allowed` in place, and return why no track is left, if none is."""
    if not allowed.any():
        return "No track is left to choose from."
    for group in _grouped(description.criteria):
        if limits := [limit for one in group if (limit := costs.limit(one)) is not None]:
            allowed &= (matching := np.logical_or.reduce(limits))
            if not allowed.any():
                labels = " or ".join(one.label for one in group)
                return f"No track matches “{labels}”{' and the rest' * bool(matching.any())}."
    return ""


def _totals(description: Description, each: dict[str, Floats], tracks: int) -> list[Floats]:
    """Each track's whole cost. Several genres, or things to be like, take turns: one for each."""
    common, turns = np.zeros(tracks, np.float32), list[Floats]()
    for group in _grouped([one for one in description.criteria if one.is_about_tracks]):
        parts = [each[one.label] for one in group]
        if 1 < len(parts) <= _MOST_TURNS and group[0].kind in (Kind.GENRE, Kind.LIKE) and not turns:
            mean = np.mean(parts, axis=0)
            turns = [part + _OTHER_TURNS_WEIGHT * mean for part in parts]
        else:
            common += np.minimum.reduce(parts)
    return [common + turn for turn in turns] or [common]


def _refined(
    recommender: Recommender, costs: Costs, description: Description, total: Floats, allowed: Flags
) -> Floats:
    """`total` plus the distance from the best tracks in sound or steady energy; 0 at best."""
    best = top_among(-total, allowed, _EXEMPLAR_TRACKS)
    best = best[total[best] <= total[best[0]] + 1]
    if any(one.tags and not one.ranges and not one.is_negated for one in description.criteria):
        total = total + _COHERENCE_WEIGHT * costs.distances(best)
    energy = recommender.measure("energy")
    if description.shape is Shape.STEADY and not np.isnan(energy[best]).all():
        total = (
            total + np.nan_to_num((energy - np.nanmedian(energy[best])) / _STEADY_SPREAD) ** 2 / 2
        )
    return np.asarray(total - total[allowed].min())


def _draw(
    recommender: Recommender,
    diversity: DiversityFilter,
    totals: list[Floats],
    options: RecommendOptions,
) -> Ints:
    allowed, durations = diversity.allowed, recommender.model.trait("duration")
    luck = _taste(recommender) + np.random.default_rng(options.seed).gumbel(size=len(allowed))
    length = recommender.length(options._replace(length=options.length or DEFAULT_COUNT))
    sizes = durations if options.minutes else np.ones_like(durations)
    needed = 60 * options.minutes or options.length
    rankings = [
        sampled_ranking(total, allowed, luck, track_count(length), sizes, needed)
        for total in totals
    ]
    return id_array(diversity.take(rankings, length))


def _taste(recommender: Recommender) -> Floats:
    """The logarithm of how much more often the owner should get each track."""
    model, r = recommender.model, liking(recommender)
    bonus = np.where(r < 0, -_DISLIKED_WEIGHT, _LIKED_WEIGHT) * np.log1p(np.abs(r).clip(max=10))
    if len(liked := taste.strongest(model, r)):
        listener = taste.listener_vector(model, liked, r[liked])
        bonus += _TASTE_WEIGHT * np.maximum(model.cosines(listener[None])[0], -1)
    return np.asarray(bonus, np.float32)


def sampled_ranking(
    costs: Floats, allowed: Flags, luck: Floats, count: int, sizes: Floats, needed: float
) -> Floats:
    """With Gumbel noise in `luck`, the best are drawn in proportion to exp(-sharpness * cost).

    Tracks that do not fit get -inf, but for the closest, until `sizes` amply cover `needed`.
    """
    best = top_among(-costs, allowed, _POOL_FACTOR * count)
    worst_fit = costs[best[0]] + MARGIN
    drawn = costs <= min(costs[best[-1]] + _TIED_COST, worst_fit)
    scores = drawn * (luck - luck.min()) - _SHARPNESS * costs
    last_needed = best[: 1 + np.cumsum(sizes[best]).searchsorted(_SPARE_FACTOR * needed)][-1]
    return np.where(costs <= max(worst_fit, costs[last_needed]), scores, -np.inf).astype(np.float32)


def explained(
    recommender: Recommender,
    description: Description,
    rows: Ints,
    totals: Floats,
    each: dict[str, Floats],
) -> list[Recommendation]:
    place = {track_id: at for at, track_id in enumerate(recommender.model.ids[rows].tolist())}
    found = []
    for track in tracks_by_id(recommender.library, place):
        at = place[track.id]
        costs = {label: float(cost[rows[at]]) for label, cost in each.items()}
        why = _why(track, description.criteria, costs)
        found.append(Recommendation(track, float(np.exp(-totals[at])), why))
    return found


def _why(track: Track, criteria: Sequence[Criterion], costs: dict[str, float]) -> str:
    """What the track has of that which was asked for."""
    parts = []
    for one in criteria:
        if one.kind is Kind.YEARS and not one.is_negated:
            parts.append(str(track.year or one.name))
        elif one.kind is Kind.TEMPO and track.bpm:
            parts.append(f"{track.bpm:.0f} BPM")
        elif one.kind is Kind.ARTIST:
            parts += [one.name] if track.id in one.track_ids else []
        elif one.is_about_tracks and not one.is_negated:
            fits = costs[one.label] <= _MOST_COST_NAMED * one.strength * (3 if one.track_ids else 1)
            parts += [one.name] if fits else []
    return ", ".join(dict.fromkeys(parts)) or "comes close"


def shortfalls(
    tracks: list[Recommendation], costs: Floats, options: RecommendOptions
) -> Iterator[str]:
    seconds = sum(entry.track.duration for entry in tracks)
    is_short = (
        seconds < _LEAST_SHARE_OF_LENGTH * 60 * options.minutes
        if options.minutes
        else len(tracks) < options.length
    )
    if is_short and tracks:
        yield f"It has only {counted(len(tracks), 'track')} ({span(seconds)}), since no more fit."
    elif is_short:
        yield "No track that fits is as short as that."
    if misfits := int(np.count_nonzero(costs > MARGIN)):
        yield f"To fill the length, it has {counted(misfits, 'track')} of a looser fit."
