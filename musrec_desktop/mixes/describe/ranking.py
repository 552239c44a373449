"""Each track's whole cost in a described mix: its fit, and how well it goes with the others."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, id_array
from musrec_desktop.mixes.describe.costs import Costs
from musrec_desktop.mixes.describe.criteria import (
    VARIED,
    Criterion,
    Degree,
    Description,
    Kind,
    Stage,
)
from musrec_desktop.mixes.describe.explaining import MARGIN
from musrec_desktop.mixes.diversity import MOST_BY_ARTIST
from musrec_desktop.mixes.flow import Shape
from musrec_desktop.mixes.recommender import Recommender
from musrec_desktop.mixes.similar import likeness_to
from musrec_desktop.recommend.linear_algebra import top_among, unit
from musrec_desktop.recommend.model import Model

_ALTERNATIVES = set(Kind) - {Kind.QUALITY, Kind.INSTRUMENT}
_MOST_TURNS = 6
_OTHER_TURNS_WEIGHT = 0.15  # favours tracks that also fit the other alternatives
_EXEMPLAR_TRACKS = 20
_TYPICAL_RANK = 4  # a track's fit is judged against this one's, as the very best may be a fluke
_FLUKE_COST = 0.5  # at most

# Holding a mix together.
_SUBJECT_COHERENCE_COST = 1.5  # for a cosine of 0 with its best tracks
_STYLE_COHERENCE_COST = 3.5  # the same where the description names no style
_STAGE_COHERENCE_COST = np.float32(4.0)  # the same, with the tracks of the end
_STYLE_CANDIDATES = 150  # tracks, among which a style is chosen
_SAME_STYLE_COSINE = 0.45
_FEWEST_TRACKS = 15  # that are kept, if as many fit
_MOST_UNWELCOME = 1.0  # the cost of difficulty that these may have
_FEWEST_OF_A_SUBJECT = 12
_MANY_CRITERIA = 4
LOOSEST_FIT = 2 * MARGIN
_STEADY_SPREAD = 12  # of energy
_AWAY_COST = 4.0  # for a cosine of 1 with a track that the listener wants less of

_TIED_COST = 0.15
_LUCK_WEIGHT = 0.06  # against cost, in picking the candidates for a style


def whole_costs(
    recommender: Recommender,
    description: Description,
    costs: Costs,
    each: dict[str, Floats],
    allowed: Flags,
    luck: Floats,
    away_from: Ints,
) -> list[Floats]:
    """The costs for each turn of the mix. A track belongs in it if it costs no more than MARGIN.

    `each` holds the costs of each criterion, by label, and `luck` chooses the style.
    """
    model, criteria = (
        recommender.model,
        [one for one in description.criteria if one.is_about_tracks],
    )
    unwelcome = _difficulty(costs, criteria, each, allowed) + _AWAY_COST * likeness_to(
        model, away_from
    )
    turns, totals = _totals(criteria, each, len(allowed)), []
    if description.has_stages:
        turns = _leading_to_the_end(costs, criteria, turns, allowed)
    else:  # an alternative that the library lacks gets no turn
        bests = [turn[allowed].min() for turn in turns]
        turns = [
            turn for turn, best in zip(turns, bests, strict=True) if best <= min(bests) + MARGIN
        ]
    for turn in turns:
        fit = _from_best(turn, allowed)
        # The nearest tracks eke out a rare style, or wishes too many for any track to meet.
        if (
            any(one.is_subject or _is_instrument(one) for one in criteria)
            or len(criteria) >= _MANY_CRITERIA
        ):
            near = _few_by_each_artist(model, fit, allowed & (fit <= LOOSEST_FIT))
            fit = _with_enough(fit, near, max(1, _FEWEST_OF_A_SUBJECT // len(turns)))
        fitting = allowed & (fit <= MARGIN)
        total: Floats = fit + unwelcome + costs.unsung()
        if _has_one_style(criteria):
            total += _incoherence(recommender, costs, description, total, fitting, luck)
        welcome = fitting & (unwelcome < _MOST_UNWELCOME)
        total = _with_enough(_from_best(total, fitting), welcome, _FEWEST_TRACKS)
        totals.append(np.where(fitting, total, np.maximum(total, fit)))
    return totals


def grouped(criteria: Sequence[Criterion]) -> list[list[Criterion]]:
    """Alternatives together, and every other criterion alone."""
    groups: dict[str, list[Criterion]] = defaultdict(list)
    has_genre = any(one.kind is Kind.GENRE and one.is_subject for one in criteria)
    for one in criteria:
        kind = Kind.GENRE if one.includes_named and has_genre else one.kind  # "soul and Prince"
        is_alternative = kind in _ALTERNATIVES and not one.is_negated
        groups[f":{kind}" if is_alternative else one.label].append(one)
    return list(groups.values())


def _is_instrument(criterion: Criterion) -> bool:
    return criterion.kind is Kind.INSTRUMENT and not criterion.is_negated


def _leading_to_the_end(
    costs: Costs, criteria: list[Criterion], stages: list[Floats], allowed: Flags
) -> list[Floats]:
    """The stages' costs, leaning to the style of the end unless an earlier one has its own."""
    if any(one.is_subject and one.stage is not Stage.END for one in criteria):
        return stages
    *earlier, end = stages
    apart = _STAGE_COHERENCE_COST * costs.distances(top_among(-end, allowed, _EXEMPLAR_TRACKS))
    return [*(stage + apart for stage in earlier), end]


def _has_one_style(criteria: list[Criterion]) -> bool:
    """Whether to hold the mix to a style. Variety, or only fame, history or refusals, does not."""
    wanted = [one for one in criteria if not one.is_negated]
    if criteria and not wanted:
        return False
    if any(one.ranges.keys() - {"fame"} or one.tags or one.styles or one.names for one in wanted):
        return True
    return not any(one.prefers or one.ranges or one.name == VARIED for one in wanted)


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
    for group in grouped([one for one in criteria if not one.stage]):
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
    start, middle, end = (
        [each[one.label] for one in criteria if one.stage is stage]
        for stage in (Stage.START, Stage.MIDDLE, Stage.END)
    )
    if not (stated := start + middle + end):
        return []
    nothing = np.zeros_like(stated[0])
    unlike = (MARGIN - np.minimum.reduce(stated)).clip(min=0)  # for an end that is not described
    first, last = (sum(costs, nothing) if costs else unlike for costs in (start, end))
    return [first, sum(middle, nothing) if middle else np.maximum(first, last) / 2, last]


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
    rows = top_among(_LUCK_WEIGHT * luck - total, allowed, _STYLE_CANDIDATES)
    directions = unit(model.points[rows])
    fits = np.exp(total[rows].min() - total[rows])
    company = (directions @ directions.T >= _SAME_STYLE_COSINE) * fits
    support = np.log(np.maximum(company.sum(axis=1), 1e-6) * fits + 1e-30)
    anchor = np.argmax(1.5 * support + luck[rows])
    return rows[np.argsort(-company[anchor] - (np.arange(len(rows)) == anchor))][
        : max(1, min(_EXEMPLAR_TRACKS, np.count_nonzero(company[anchor])))
    ]
