"""Choosing and ordering the tracks for a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Flags, Floats, id_array
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top_among
from musrec_desktop.recommend.playlists import taste
from musrec_desktop.recommend.playlists.flow import Shape, in_flowing_order
from musrec_desktop.recommend.playlists.playing_time import track_count
from musrec_desktop.recommend.playlists.sampling import MARGIN, sampled_ranking
from musrec_desktop.service.describe.costs import Costs, limit_query
from musrec_desktop.service.describe.criteria import Criterion, Description, Kind
from musrec_desktop.service.for_you import liking
from musrec_desktop.service.recommender import Recommendation, Recommender, RecommendOptions
from musrec_desktop.text import counted, span

DEFAULT_COUNT = 30
_ALTERNATIVES = Kind.GENRE, Kind.LIKE, Kind.ARTIST, Kind.YEARS, Kind.TEMPO
_MOST_TURNS = 6
_BOTH_GENRES, _COHERENCE, _EXEMPLARS = 0.15, 0.7, 20
_STEADY_SPREAD = 12
_LIKED, _DISLIKED, _NEAR_TASTE = 0.5, 1.5, 2.0
_NAMED_COST, _SHORT = 1.2, 0.97


class DescribedMix(NamedTuple):
    tracks: list[Recommendation]
    notes: list[str]  # where it falls short


def described_mix(
    recommender: Recommender, description: Description, options: RecommendOptions
) -> DescribedMix:
    """The same `options.seed` gives the same mix of the same library.

    A length in `options` wins over the description's. Without either, the mix has only tracks
    that fit well.
    """
    model, criteria = recommender.model, description.criteria
    if not (options.length or options.minutes):
        for stated in description.of_kind(Kind.LENGTH):
            options = options._replace(length=stated.count, minutes=stated.minutes)
    welcome = ContentType(sum({one.content for one in criteria if not one.is_negated}))
    diversity = recommender.diversity(id_array(), options, welcome=welcome)
    allowed, costs = diversity.allowed, Costs(recommender, criteria)
    if not criteria or not allowed.any():
        return DescribedMix([], ["No track is left to choose from."] if criteria else [])
    for labels, matching in _limits(costs, criteria):
        allowed &= matching
        if not allowed.any():
            others = " and the rest" if matching.any() else ""
            return DescribedMix([], [f"No track matches “{labels}”{others}."])

    each = {one.label: costs.cost(one) for one in criteria if one.is_about_tracks}
    totals = [
        _coherent(recommender, costs, description, total, allowed)
        for total in _totals(description, each, len(allowed))
    ]
    luck = _taste(recommender) + np.random.default_rng(options.seed).gumbel(size=len(allowed))
    length = recommender.length(options._replace(length=options.length or DEFAULT_COUNT))
    sizes = model.trait("duration") if options.minutes else np.ones(len(allowed), np.float32)
    needed = 60 * options.minutes or options.length
    rankings = [
        sampled_ranking(total, allowed, luck, track_count(length), sizes, needed)
        for total in totals
    ]
    least = [total[allowed].min() for total in totals]
    rows = id_array(diversity.take(rankings, length))
    rows = rows[
        in_flowing_order(model, rows, recommender.measure("energy")[rows], description.shape)
    ]

    excess = np.min([total[rows] - best for total, best in zip(totals, least, strict=True)], axis=0)
    notes = [f"No track is clearly {one.name}." for one in criteria if costs.is_absent(one)]
    if misfits := int(np.count_nonzero(excess > MARGIN)):
        notes.append(f"To fill the length, it has {counted(misfits, 'track')} of a looser fit.")
    if options.minutes and (seconds := float(sizes[rows].sum())) < _SHORT * needed:
        notes.insert(0, f"Only {counted(len(rows), 'track')} fit, which last {span(seconds)}.")
    place = {track_id: at for at, track_id in enumerate(model.ids[rows].tolist())}
    found = []
    for track in tracks_by_id(recommender.library, place):
        at = place[track.id]
        why = _why(track, criteria, {label: cost[rows[at]] for label, cost in each.items()})
        found.append(Recommendation(track, float(np.exp(-excess[at])), why))
    return DescribedMix(found, notes)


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


def _limits(costs: Costs, criteria: Sequence[Criterion]) -> Iterator[tuple[str, Flags]]:
    for group in _grouped(criteria):
        if limits := [limit for one in group if (limit := costs.limit(one)) is not None]:
            yield " or ".join(one.label for one in group), np.logical_or.reduce(limits)


def _totals(description: Description, each: dict[str, Floats], tracks: int) -> list[Floats]:
    """Each track's whole cost. Several genres, or things to be like, take turns: one for each."""
    common, turns = np.zeros(tracks, np.float32), list[Floats]()
    for group in _grouped([one for one in description.criteria if one.is_about_tracks]):
        parts = [each[one.label] for one in group]
        if 1 < len(parts) <= _MOST_TURNS and group[0].kind in (Kind.GENRE, Kind.LIKE) and not turns:
            mean = np.mean(parts, axis=0)
            turns = [part + _BOTH_GENRES * mean for part in parts]
        else:
            common += np.minimum.reduce(parts)
    return [common + turn for turn in turns] or [common]


def _coherent(
    recommender: Recommender, costs: Costs, description: Description, total: Floats, allowed: Flags
) -> Floats:
    """Nearness to the best tracks breaks ties among those that lack a tag, and steadies energy."""
    best = top_among(-total, allowed, _EXEMPLARS)
    best = best[total[best] <= total[best[0]] + 1]
    if any(one.tags and not one.ranges and not one.is_negated for one in description.criteria):
        total = total + _COHERENCE * costs.distances(best)
    energy = recommender.measure("energy")
    if description.shape is Shape.STEADY and not np.isnan(energy[best]).all():
        total = (
            total + np.nan_to_num((energy - np.nanmedian(energy[best])) / _STEADY_SPREAD) ** 2 / 2
        )
    return total


def _taste(recommender: Recommender) -> Floats:
    """The logarithm of how much more often the owner should get each track."""
    model, r = recommender.model, liking(recommender)
    bonus = np.where(r < 0, -_DISLIKED, _LIKED) * np.log1p(np.abs(r).clip(max=10))
    if len(liked := taste.strongest(model, r)):
        listener = taste.listener_vector(model, liked, r[liked])
        bonus += _NEAR_TASTE * np.maximum(model.cosines(listener[None])[0], -1)
    return np.asarray(bonus, np.float32)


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
            fits = costs[one.label] <= _NAMED_COST * one.strength * (3 if one.track_ids else 1)
            parts += [one.name] if fits else []
    return ", ".join(dict.fromkeys(parts)) or "comes close"
