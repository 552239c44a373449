"""Choosing and ordering the tracks for a description."""

from dataclasses import replace

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, id_array
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.describe.costs import Costs, limit_query
from musrec_desktop.mixes.describe.criteria import (
    LIKE_THIS,
    Criterion,
    Description,
    Kind,
    Origin,
    Stage,
)
from musrec_desktop.mixes.describe.explaining import MARGIN, DescribedMix, shortfalls
from musrec_desktop.mixes.describe.ranking import LOOSEST_FIT, grouped, whole_costs
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.flow import Shape, in_flowing_order, slope_of
from musrec_desktop.mixes.for_you import liking
from musrec_desktop.mixes.playing_time import track_count
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top_among

DEFAULT_COUNT = 30
_MOST_AGAINST = 0.25  # the share of a mix that may go against a wish without a note
_STAGE_STEP = 200  # between the levels that order the stages; more than energies differ by
_SHAPED_STAGE_STEP = 5  # the same where the energy must run on from one stage into the next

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
    away_from = model.rows_of(options.away_from)
    totals = whole_costs(recommender, description, costs, each, allowed, luck + liked, away_from)
    if description.has_stages:
        stages = _drawn_in_stages(recommender, diversity, totals, luck, options)
        rows = _stages_in_playing_order(recommender, description, stages)
    else:
        rows = _draw(recommender, diversity, totals, luck, options)
        rows = _in_playing_order(recommender, description, rows)
    total = np.minimum.reduce(totals)
    rows = _refilled(rows, model.rows_of(options.left_out), diversity, total)
    wanted = [one for one in criteria if not one.is_negated]
    misfit = total[rows] * any(one.ranges or one.tags or one.prefers or one.names for one in wanted)
    notes = [*shortfalls(model.trait("duration")[rows], misfit, options)]
    for one in criteria:
        against = np.count_nonzero(costs.goes_against(one, rows))
        if one.name not in unmet and against > _MOST_AGAINST * len(rows):
            notes.append(f"Few tracks fit everything, so {against} here go against “{one.label}”.")
    if _only_limits(description) and not (options.length or options.minutes):
        matching[np.append(rows, model.rows_of(options.left_out))] = False
        rows = np.append(rows, rng.permutation(np.flatnonzero(matching)))
    notes += [f"No track is clearly {name}." for name in unmet]
    costs_by_label = {label: cost[rows] for label, cost in each.items()}
    return DescribedMix(model.ids[rows], notes, criteria, total[rows], costs_by_label)


def as_limit(description: Description) -> str:
    """A query that keeps a radio within the description's limits."""
    groups = grouped([one for one in description.criteria if limit_query(one)])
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
    for group in grouped(criteria):
        if limits := [limit for one in group if (limit := costs.limit(one)) is not None]:
            allowed &= (matching := np.logical_or.reduce(limits))
            if not allowed.any():
                labels = " or ".join(one.label for one in group)
                return f"No track matches “{labels}”{' and the rest' * bool(matching.any())}."
    return ""


def _in_playing_order(recommender: Recommender, description: Description, rows: Ints) -> Ints:
    """The rows as they flow best. What was named opens the mix, alone if nothing else is."""
    model = recommender.model
    rows = rows[
        in_flowing_order(model, rows, recommender.measure("energy")[rows], description.shape)
    ]
    named = [at for one in description.criteria if one.includes_named for at in one.track_ids]
    is_named = np.isin(model.ids[rows], [] if description.shape else named)
    is_bare = all(
        one.includes_named and one.origin is Origin.SYNONYM for one in description.criteria
    )
    others_from = len(rows) if is_bare else 0.5
    return rows[
        np.argsort(np.where(is_named, is_named.cumsum(), (~is_named).cumsum() + others_from))
    ]


def _drawn_in_stages(
    recommender: Recommender,
    diversity: DiversityFilter,
    totals: list[Floats],
    luck: Floats,
    options: RecommendOptions,
) -> list[Ints]:
    """The rows of the start, of the middle and of the end."""
    stages = list[Ints]()
    for left, total in zip((3, 2, 1), totals, strict=True):
        drawn = np.concatenate([id_array(), *stages])
        minutes = options.minutes - recommender.model.trait("duration")[drawn].sum() / 60
        count = -((len(drawn) - (options.length or DEFAULT_COUNT)) // left)
        share = options._replace(minutes=max(minutes / left, 0.01) * bool(options.minutes))
        stages.append(_draw(recommender, diversity, [total], luck, share, count))
    return stages


def _stages_in_playing_order(
    recommender: Recommender, description: Description, stages: list[Ints]
) -> Ints:
    """The stages' rows. The energy follows the shape, or else in each stage nears the next's."""
    energy, step = np.nan_to_num(recommender.measure("energy")), _STAGE_STEP
    first, middle, last = (energy[rows].sum() / max(1, len(rows)) for rows in stages)
    slopes = np.sign([middle - first, last - first, last - middle])
    staged = [one for one in description.criteria if one.stage]
    has_middle = any(one.stage is Stage.MIDDLE for one in staged)
    if (slope := slope_of(description.shape)) and not has_middle:
        slopes[:] = slope
        if not any(one.is_subject for one in staged):
            step = _SHAPED_STAGE_STEP
    stage_of, rows = np.repeat(range(3), list(map(len, stages))), np.concatenate(stages)
    levels = step * stage_of + slopes[stage_of] * energy[rows]
    return rows[in_flowing_order(recommender.model, rows, levels, Shape.RISING)]


def _draw(
    recommender: Recommender,
    diversity: DiversityFilter,
    totals: list[Floats],
    luck: Floats,
    options: RecommendOptions,
    count: int | None = None,
) -> Ints:
    """Rows for the options' minutes, or else `count` of them: by default the whole length."""
    count = (options.length or DEFAULT_COUNT) if count is None else count
    durations, allowed = recommender.model.trait("duration"), diversity.allowed
    if not (count and allowed.any()):
        return id_array()
    length = recommender.length(options._replace(length=count))
    sizes = durations if options.minutes else np.ones_like(durations)
    needed = 60 * options.minutes or (options.length and count)
    rankings = [_sampled(one, allowed, luck, track_count(length), sizes, needed) for one in totals]
    return id_array(diversity.take(rankings, length))


def _refilled(rows: Ints, left_out: Ints, diversity: DiversityFilter, costs: Floats) -> Ints:
    """The rows with the next best in place of each that was left out, so that no other moves."""
    mix, scores = rows.tolist(), np.where(costs <= LOOSEST_FIT, -costs, -np.inf)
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


def _taste(recommender: Recommender) -> Floats:
    """The logarithm of how much more often the owner should get each track."""
    model, r = recommender.model, liking(recommender)
    bonus = np.where(r < 0, -_DISLIKED_WEIGHT, _LIKED_WEIGHT) * np.log1p(np.abs(r).clip(max=10))
    if len(liked := taste.strongest(model, r)):
        listener = taste.listener_vector(model, liked, r[liked])
        bonus += _TASTE_WEIGHT * np.maximum(model.cosines(listener[None])[0], -1)
    return np.asarray(bonus, np.float32)
