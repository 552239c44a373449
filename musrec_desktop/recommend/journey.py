"""A playlist that moves in small steps from one track to another."""

from itertools import pairwise

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top, unit
from musrec_desktop.recommend.mixing import Mix

_WAYPOINTS, _CHOICES = 20, 160
_STEP_POWER = 6  # of 1 - cosine: one long step costs more than many short ones
_BARRED = 1000.0  # more than any step costs


def journey(fit: Fit, start: int, end: int, length: int, mix: Mix) -> list[int]:
    """Rows from `start` to `end`: the cheapest path near the line between them."""
    steps = length - 2
    if steps < 1 or not (mix.allowed & fit.placed).any():
        return [start, end]
    shares = np.linspace(0, 1, min(steps, _WAYPOINTS) + 2, dtype=np.float32)[1:-1, None]
    first, last = unit(fit.points[[start, end]])
    nearness = fit.cosines(unit((1 - shares) * first + shares * last))
    choices = [top(np.where(mix.allowed, scores, -np.inf), _CHOICES) for scores in nearness]
    waypoints = np.arange(steps) * len(choices) // steps
    to_go = _costs_to_go(fit, [choices[waypoint] for waypoint in waypoints], end)
    path = [start]
    mix.follow(np.array(path))
    for step, (waypoint, remaining) in enumerate(zip(waypoints, to_go, strict=True)):
        # Should the rules bar every choice, the nearest of the other tracks stands in.
        scores = nearness[waypoint] - np.float32(_BARRED * steps)
        scores[choices[waypoint]] = (
            -_costs(fit, np.array(path[-1:]), choices[waypoint])[0] - remaining
        )
        scores[~fit.placed] = -np.inf
        path += mix.take([scores], 1, before=end if step == steps - 1 else None)
    return [*path, end]


def _costs_to_go(fit: Fit, layers: list[Ints], end: int) -> list[Floats]:
    """For each choice of each layer, the least cost of going on from it to the end."""
    costs = [np.zeros(1, np.float32)]
    for later, layer in pairwise([np.array([end]), *reversed(layers)]):
        costs.append((_costs(fit, layer, later) + costs[-1]).min(axis=1))
    return costs[:0:-1]


def _costs(fit: Fit, rows: Ints, following: Ints) -> Floats:
    apart = np.maximum(0, 1 - unit(fit.points[rows]) @ unit(fit.points[following]).T)
    same_artist = fit.trait("artist")[rows, None] == fit.trait("artist")[following]
    return np.asarray(apart**_STEP_POWER + same_artist, np.float32)
