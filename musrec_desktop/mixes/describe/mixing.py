"""Choosing and ordering the tracks for a description."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, id_array
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.describe.costs import Costs, limit_query
from musrec_desktop.mixes.describe.criteria import (
    LIKE_THIS,
    Criterion,
    Degree,
    Description,
    Kind,
    Stage,
)
from musrec_desktop.mixes.describe.explaining import MARGIN, DescribedMix, shortfalls
from musrec_desktop.mixes.diversity import MOST_BY_ARTIST, DiversityFilter
from musrec_desktop.mixes.flow import Shape, in_flowing_order
from musrec_desktop.mixes.for_you import liking
from musrec_desktop.mixes.playing_time import track_count
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.mixes.similar import likeness_to
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top_among, unit
from musrec_desktop.recommend.model import Model

DEFAULT_COUNT = 30
_ALTERNATIVES = set(Kind) - {Kind.QUALITY, Kind.INSTRUMENT}
_MOST_TURNS = 6
_OTHER_TURNS_WEIGHT = 0.15  # favours tracks that also fit the other alternatives
_EXEMPLAR_TRACKS = 20
_TYPICAL_RANK = 4  # a track's fit is judged against this one's, as the very best may be a fluke
_FLUKE_COST = 0.5  # at most

# Holding a mix together.
_SUBJECT_COHERENCE_COST = 1.5  # for a cosine of 0 with its best tracks
_STYLE_COHERENCE_COST = 3.5  # the same where the description names no style
_STYLE_CANDIDATES = 150  # tracks, among which a style is chosen
_SAME_STYLE_COSINE = 0.45
_FEWEST_TRACKS = 15  # that are kept, if as many fit
_MOST_UNWELCOME = 1.0  # the cost of difficulty that these may have
_FEWEST_OF_A_SUBJECT = 12
_LOOSEST_FIT = 2 * MARGIN
_STEADY_SPREAD = 12  # of energy
_STAGE_STEP = 8  # of energy, for each unit of cost by which a track suits the end better
_AWAY_COST = 4.0  # for a cosine of 1 with a track that the listener wants less of

# Drawing the tracks.
_POOL_FACTOR = 4  # tracks are drawn from this many times the number wanted
_TIED_COST = 0.15  # and from those that cost no more than this above the last of them
_SHARPNESS = 4.0
_SPARE_FACTOR = 1.5  # candidates for a length, as a multiple of it
_LIKED_WEIGHT = 0.5
_DISLIKED_WEIGHT = 1.5
_TASTE_WEIGHT = 2.0


def described_mix(
    recommender: Recommender, description: Description, options: RecommendOptions
) -> DescribedMix:
    """The mix for a description. The same `options.seed` gives the same mix of one library.

    A length in `options` wins over the description's. Without either, the mix has only tracks
    that fit well, and then every other match if the description does nothing but limit.
    """
    sides = tuple(side for one in description.criteria for side in _sides(one))
    model, description = recommender.model, replace(description, criteria=sides)
    criteria = [one for one in sides if one.is_about_tracks]
    if not description.criteria:
        return DescribedMix()
    if not (options.length or options.minutes):
        for stated in description.of_kind(Kind.LENGTH):
            options = options._replace(length=stated.count, minutes=stated.minutes)

    costs = Costs(recommender, criteria)
    matching = model.trait("playable") & recommender.matching(options.only)
    if why_none := _apply_limits(matching, costs, criteria):
        return DescribedMix(notes=[why_none])
    diversity = _mix_rules(recommender, description, options._replace(left_out=()))
    diversity.narrow(matching)
    if not (allowed := diversity.allowed.copy()).any():
        return DescribedMix(notes=["No track is left to choose from."])
    each = {one.label: costs.cost(one) for one in criteria}
    unmet = [one.name for one in criteria if costs.is_unmet(one, each[one.label], allowed)]
    rng = np.random.default_rng(options.seed)
    liked = _taste(recommender)
    luck = liked + rng.gumbel(size=len(allowed)).astype(np.float32)
    unwelcome = _difficulty(costs, criteria, each, allowed)
    unwelcome = unwelcome + _AWAY_COST * likeness_to(model, model.rows_of(options.away_from))
    totals = []
    for total in _totals(criteria, each, len(allowed)):
        fit = _from_best(total, allowed)
        if any(one.is_subject for one in criteria):  # the nearest styles eke out a rare one
            near = _few_by_each_artist(model, fit, allowed & (fit <= _LOOSEST_FIT))
            fit = _with_enough(fit, near, _FEWEST_OF_A_SUBJECT)
        fitting = allowed & (fit <= MARGIN)
        total = fit + unwelcome
        total += _incoherence(recommender, costs, description, total, fitting, luck + liked)
        welcome = fitting & (unwelcome < _MOST_UNWELCOME)
        total = _with_enough(_from_best(total, fitting), welcome, _FEWEST_TRACKS)
        totals.append(np.where(fitting, total, np.maximum(total, fit)))
    length = recommender.length(options._replace(length=options.length or DEFAULT_COUNT))
    rankings = _rankings(model, totals, allowed, luck, track_count(length), options)
    rows = id_array(diversity.take(rankings, length))
    rows = rows[_order(recommender, description, rows, each)]
    total = np.minimum.reduce(totals)
    rows = _refilled(rows, model.rows_of(options.left_out), diversity, total)
    notes = [*shortfalls(model.trait("duration")[rows], total[rows], options)]
    if _only_limits(description) and not (options.length or options.minutes):
        matching[np.append(rows, model.rows_of(options.left_out))] = False
        rows = np.append(rows, rng.permutation(np.flatnonzero(matching)))
    notes += [f"No track is clearly {name}." for name in unmet]
    costs_by_label = {label: cost[rows] for label, cost in each.items()}
    return DescribedMix(model.ids[rows], notes, criteria, total[rows], costs_by_label)


def as_limit(description: Description) -> str:
    """A query that keeps a radio within the description's limits."""
    groups = _grouped([one for one in description.criteria if limit_query(one)])
    return " ".join(f"({' OR '.join(map(limit_query, group))})" for group in groups)


def _sides(criterion: Criterion) -> list[Criterion]:
    """For "X meets Y", one criterion that leans to X and one to Y, so that both are heard."""
    if len(names := criterion.names) < 2:
        return [criterion]
    return [
        replace(criterion, name=f"like {name.label}", names=names[at:] + names[:at])
        for at, name in enumerate(names)
    ]


def _only_limits(description: Description) -> bool:
    return all(
        (one.query or one.content or one.kind is Kind.ARTIST) and not (one.tags or one.prefers)
        for one in description.criteria
    )


def _grouped(criteria: Sequence[Criterion]) -> list[list[Criterion]]:
    """Alternatives together, and every other criterion alone."""
    groups: dict[str, list[Criterion]] = defaultdict(list)
    has_genre = any(one.kind is Kind.GENRE and one.is_subject for one in criteria)
    for one in criteria:
        kind = Kind.GENRE if one.includes_named and has_genre else one.kind  # "soul and Prince"
        is_alternative = kind in _ALTERNATIVES and not one.is_negated
        groups[f":{kind}" if is_alternative else one.label].append(one)
    return list(groups.values())


def _mix_rules(
    recommender: Recommender, description: Description, options: RecommendOptions
) -> DiversityFilter:
    wanted = [one for one in description.criteria if not one.is_negated]
    this = next((one.track_ids for one in wanted if one.name == LIKE_THIS), ())
    welcome = ContentType(sum({one.content for one in wanted}))
    diversity = recommender.diversity(recommender.model.rows_of(this), options, welcome=welcome)
    named = [track_id for one in wanted if one.includes_named for track_id in one.track_ids]
    diversity.favour(recommender.model.rows_of(named))
    return diversity


def _apply_limits(allowed: Flags, costs: Costs, criteria: list[Criterion]) -> str:
    """Narrow `allowed` in place, and return why no track is left, if none is."""
    if not allowed.any():
        return "No track is left to choose from."
    for group in _grouped(criteria):
        if limits := [limit for one in group if (limit := costs.limit(one)) is not None]:
            allowed &= (matching := np.logical_or.reduce(limits))
            if not allowed.any():
                labels = " or ".join(one.label for one in group)
                return f"No track matches “{labels}”{' and the rest' * bool(matching.any())}."
    return ""


def _difficulty(
    costs: Costs, criteria: list[Criterion], each: dict[str, Floats], allowed: Flags
) -> Floats:
    subjects = [each[one.label] for one in criteria if one.kind is Kind.LIKE and one.is_subject]
    subjects += [each[one.label] for one in criteria if one.kind is Kind.GENRE and one.is_subject]
    typical = [top_among(-cost, allowed, _EXEMPLAR_TRACKS) for cost in subjects]
    return np.asarray(
        np.minimum.reduce([costs.difficulty(rows) for rows in typical or [id_array()]])
    )


def _totals(criteria: list[Criterion], each: dict[str, Floats], tracks: int) -> list[Floats]:
    """Each track's whole cost, for each turn: of the stages, or else of the alternatives."""
    common, turns = np.zeros(tracks, np.float32), _stage_costs(criteria, each)
    for group in _grouped([one for one in criteria if not one.stage]):
        parts = [each[one.label] for one in group]
        if len(group) == 1 and group[0].degree is Degree.NOT_ONLY:
            parts.append(np.zeros_like(common))
        takes_turns = group[0].kind in (Kind.GENRE, Kind.LIKE, Kind.PLACE, Kind.LANGUAGE)
        if 1 < len(parts) <= _MOST_TURNS and takes_turns and not turns:
            others = _OTHER_TURNS_WEIGHT * np.mean(parts, axis=0) * (len(group) > 1)
            turns = [part + others for part in parts]
            slight = [one.degree is Degree.SLIGHTLY for one in group]
            if any(slight):  # it takes half as many turns, and fits as fully
                scales = [1 / one.strength for one in group]
                turns = [turn * scale for turn, scale in zip(turns, scales, strict=True)]
                turns += [
                    turn for turn, is_slight in zip(turns, slight, strict=True) if not is_slight
                ]
        else:
            common += np.minimum.reduce(parts)
    return [common + turn for turn in turns] or [common]


def _stage_costs(criteria: list[Criterion], each: dict[str, Floats]) -> list[Floats]:
    """The costs at the start, in the middle and at the end, if the description has stages."""
    start, end = (
        [each[one.label] for one in criteria if one.stage is stage]
        for stage in (Stage.START, Stage.END)
    )
    if not (start or end):
        return []
    nothing = np.zeros_like((start or end)[0])
    first, last = sum(start, nothing), sum(end, nothing)
    if not (start and end):  # the other end is whatever this one is not
        unlike = (MARGIN - first - last).clip(min=0)
        first, last = (first, unlike) if start else (unlike, last)
    return [first, np.maximum(first, last) / 2, last]


def _incoherence(
    recommender: Recommender,
    costs: Costs,
    description: Description,
    fit: Floats,
    allowed: Flags,
    luck: Floats,
) -> Floats:
    """The cost of each track's distance from one style, and from one energy if steady."""
    if any(one.is_subject for one in description.criteria):
        best = top_among(-fit, allowed, _EXEMPLAR_TRACKS)
        best, weight = best[fit[best] <= fit[best[0]] + 1], _SUBJECT_COHERENCE_COST
    else:
        best, weight = _one_style(recommender.model, fit, allowed, luck), _STYLE_COHERENCE_COST
    total = np.float32(weight) * costs.distances(best)
    energy = recommender.measure("energy")
    if description.shape is Shape.STEADY and not np.isnan(energy[best]).all():
        total += np.nan_to_num((energy - np.nanmedian(energy[best])) / _STEADY_SPREAD) ** 2 / 2
    return np.asarray(total)


def _with_enough(costs: Floats, candidates: Flags, count: int) -> Floats:
    """The costs, with those of the best candidates lowered so that enough are within the margin."""
    if len(best := top_among(-costs, candidates, count)):
        costs[best] *= MARGIN / max(MARGIN, costs[best[-1]] + _TIED_COST)
    return costs


def _few_by_each_artist(model: Model, costs: Floats, candidates: Flags) -> Flags:
    """The best candidates, with no more by one artist than a short mix could hold."""
    kept, counts = np.zeros_like(candidates), Counter[int]()
    for row in top_among(-costs, candidates, _STYLE_CANDIDATES):
        counts[artist := model.trait("credits")[row, 0] or model.trait("artist")[row]] += 1
        kept[row] = counts[artist] <= MOST_BY_ARTIST
    return kept


def _from_best(costs: Floats, allowed: Flags) -> Floats:
    """The costs, less that of the best allowed tracks."""
    least = costs[top_among(-costs, allowed, _TYPICAL_RANK)]
    return np.asarray(costs - min(least[-1], least[0] + _FLUKE_COST))


def _one_style(model: Model, total: Floats, allowed: Flags, luck: Floats) -> Ints:
    """Tracks that fit and are alike, drawn by luck from the styles in which many do."""
    rows = top_among(luck / _SHARPNESS / 4 - total, allowed, _STYLE_CANDIDATES)
    directions = unit(model.points[rows])
    fits = np.exp(total[rows].min() - total[rows])
    company = (directions @ directions.T >= _SAME_STYLE_COSINE) * fits
    support = np.log(np.maximum(company.sum(axis=1), 1e-6) * fits + 1e-30)
    anchor = np.argmax(1.5 * support + luck[rows])
    return rows[np.argsort(-company[anchor] - (np.arange(len(rows)) == anchor))][
        : max(1, min(_EXEMPLAR_TRACKS, np.count_nonzero(company[anchor])))
    ]


def _rankings(
    model: Model,
    totals: list[Floats],
    allowed: Flags,
    luck: Floats,
    count: int,
    options: RecommendOptions,
) -> list[Floats]:
    durations = model.trait("duration")
    sizes = durations if options.minutes else np.ones_like(durations)
    needed = 60 * options.minutes or options.length
    return [_sampled(total, allowed, luck, count, sizes, needed) for total in totals]


def _refilled(rows: Ints, left_out: Ints, diversity: DiversityFilter, costs: Floats) -> Ints:
    """The rows with the next best in place of each that was left out, so that no other moves."""
    mix, scores = rows.tolist(), np.where(costs <= _LOOSEST_FIT, -costs, -np.inf)
    for row in left_out.tolist():
        if row in mix:
            at = mix.index(row)
            mix[at : at + 1] = diversity.take([scores], 1)
    return id_array(row for row in mix if row not in left_out)


def _sampled(
    costs: Floats, allowed: Flags, luck: Floats, count: int, sizes: Floats, needed: float
) -> Floats:
    """Scores that draw tracks in proportion to exp(-sharpness * cost), given Gumbel noise.

    Tracks that do not fit get -inf, but for the closest, until `sizes` amply cover `needed`.
    """
    best = top_among(-costs, allowed, _POOL_FACTOR * count)
    drawn = costs <= min(costs[best[-1]] + _TIED_COST, MARGIN)
    scores = drawn * (luck - luck.min()) - _SHARPNESS * costs
    last_needed = best[: 1 + np.cumsum(sizes[best]).searchsorted(_SPARE_FACTOR * needed)][-1]
    return np.where(costs <= max(MARGIN, costs[last_needed]), scores, -np.inf).astype(np.float32)


def _order(
    recommender: Recommender, description: Description, rows: Ints, each: dict[str, Floats]
) -> Ints:
    """The positions of `rows` in playing order."""
    levels, shape = recommender.measure("energy")[rows], description.shape
    if stages := _stage_costs(list(description.criteria), each):
        slope = {Shape.RISING: 1, Shape.WINDING_DOWN: -1}.get(shape or Shape.STEADY, 0)
        levels = slope * np.nan_to_num(levels) + _STAGE_STEP * (stages[0] - stages[-1])[rows]
        shape = Shape.RISING
    order = in_flowing_order(recommender.model, rows, levels, shape)
    named = [
        track_id for one in description.criteria if one.includes_named for track_id in one.track_ids
    ]
    if shape or not named:
        return order
    # What was named opens the mix, at every other place.
    is_named = np.isin(recommender.model.ids[rows[order]], named)
    places = np.where(is_named, is_named.cumsum(), (~is_named).cumsum() + 0.5)
    return order[np.argsort(places)]


def _taste(recommender: Recommender) -> Floats:
    """The logarithm of how much more often the owner should get each track."""
    model, r = recommender.model, liking(recommender)
    bonus = np.where(r < 0, -_DISLIKED_WEIGHT, _LIKED_WEIGHT) * np.log1p(np.abs(r).clip(max=10))
    if len(liked := taste.strongest(model, r)):
        listener = taste.listener_vector(model, liked, r[liked])
        bonus += _TASTE_WEIGHT * np.maximum(model.cosines(listener[None])[0], -1)
    return np.asarray(bonus, np.float32)
