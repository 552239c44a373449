"""A playlist that moves in small steps from one track to another."""

from itertools import pairwise

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.mixes.contrast import contrast
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.playing_time import Length, PlayingTime, track_count
from musrec_desktop.recommend.linear_algebra import top_among, unit
from musrec_desktop.recommend.model import Model

_MOST_WAYPOINTS = 16
_TRACKS_PER_WAYPOINT = 160
_MOST_STEPS = 1000
_LINE_POINTS = 6  # on the straight line between the ends, near which the route's sample is taken
_SAMPLED_PER_POINT = 120
_SAMPLED_ANYWHERE = 900
_STEP_POWER = 8  # of 1 - cosine: one long step costs more than many short ones
_CONTRAST_WEIGHT = 0.2  # as 1 - cosine
_BARRED_COST = 1000.0  # more than any step costs


def journey(
    model: Model, start: int, end: int, length: Length, diversity: DiversityFilter
) -> list[int]:
    """Rows from `start` to `end`: a route is found on a sample, and then the tracks along it."""
    usable, durations = diversity.allowed & model.placed, model.trait("duration")
    if not usable.any():
        return [start, end]
    if time := length if isinstance(length, PlayingTime) else None:
        time.spend(start)
        time.spend(end)
        usual = max(1.0, float(np.median(durations[usable])))
    steps = min(_MOST_STEPS, round(time.left / usual)) if time else track_count(length) - 2
    if steps < 1:
        return [start, end]
    route = _route(model, start, end, min(steps, _MOST_WAYPOINTS), usable)
    nearness = model.cosines(unit(model.points[route]))
    choices = [top_among(scores, usable, _TRACKS_PER_WAYPOINT) for scores in nearness]
    waypoints = np.arange(steps) * len(route) // steps
    layers = [*(choices[waypoint] for waypoint in waypoints), np.array([end])]
    to_go = _costs_to_go([_costs(model, *pair) for pair in pairwise(layers)])
    path = [start]
    diversity.follow(np.array(path))
    for step, (waypoint, remaining) in enumerate(zip(waypoints, to_go, strict=True)):
        # Should the rules bar every choice, the nearest of the other tracks stands in.
        scores = nearness[waypoint] - np.float32(_BARRED_COST * steps)
        scores[layers[step]] = -_costs(model, np.array(path[-1:]), layers[step])[0] - remaining
        scores[~model.placed] = -np.inf
        if time:
            scores -= 2 * _BARRED_COST * steps * time.mistiming(steps - step - 1, usual)
        for row in diversity.take([scores], 1, before=end if step == steps - 1 else None):
            path.append(row)
            if time:
                time.spend(row)
    return [*path, end]


def _route(model: Model, start: int, end: int, count: int, usable: Flags) -> list[int]:
    """The cheapest route through `count` tracks. It leaves the straight line to pass a gap."""
    shares = np.linspace(0, 1, _LINE_POINTS, dtype=np.float32)[:, None]
    first, last = unit(model.points[[start, end]])
    nearness = model.cosines(unit((1 - shares) * first + shares * last))
    near_line = [top_among(scores, usable, _SAMPLED_PER_POINT) for scores in nearness]
    anywhere = np.flatnonzero(usable)[:: 1 + usable.sum() // _SAMPLED_ANYWHERE]
    sample = np.unique(np.concatenate([*near_line, anywhere]))
    between = _costs(model, sample, sample)
    onward, route = _costs(model, np.array([start]), sample)[0], []
    for remaining in _costs_to_go(
        [*[between] * (count - 1), _costs(model, sample, np.array([end]))]
    ):
        at = int((onward + remaining).argmin())
        route.append(int(sample[at]))
        onward = between[at]
    return route


def _costs_to_go(step_costs: list[Floats]) -> list[Floats]:
    """Before each step, the least cost of going on to the end from each track that it may leave."""
    costs = [np.zeros(1, np.float32)]
    for step in reversed(step_costs):
        runs = np.array_split(step, 1 + len(step) // _TRACKS_PER_WAYPOINT)  # to stay in the cache
        costs.append(np.concatenate([(run + costs[-1]).min(axis=1) for run in runs]))
    return costs[:0:-1]


def _costs(model: Model, rows: Ints, following: Ints) -> Floats:
    costs = unit(model.points[rows]) @ -unit(model.points[following]).T
    costs += 1  # in place, here and below, as there may be millions
    costs.clip(min=1e-3, out=costs)
    for start in range(0, len(rows), _TRACKS_PER_WAYPOINT):
        run = slice(start, start + _TRACKS_PER_WAYPOINT)
        costs[run] += _CONTRAST_WEIGHT * contrast(model, rows[run], following)
    costs **= _STEP_POWER
    costs += model.trait("artist")[rows, None] == model.trait("artist")[following]
    return costs
