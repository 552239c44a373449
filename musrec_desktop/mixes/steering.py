"""Pushing a ranking towards or away from tags, tracks, familiarity and measures such as energy."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.recommend.linear_algebra import top
from musrec_desktop.recommend.model import Model

_TAG_PUSH = 0.9
_TRACK_PUSH = 0.6
_FAMILIARITY_PUSH = 0.5
_MEASURE_PUSH = 1.2
_MOST_AWAY_FROM = 50  # tracks
_WELL_KNOWN_PLAYS = 10
_TYPICAL_TRACKS = 20


@dataclass(frozen=True)
class Steering:
    tags: dict[int, int] = field(default_factory=dict)  # by column: 1 for more, -1 for less
    away_from: Ints = field(default_factory=id_array)
    familiarity: float = 0.0  # from -1, forgotten, to 1, familiar
    # A direction from -1 to 1, and each track's measure in units of a clear difference, or NaN.
    measures: Sequence[tuple[float, Floats]] = ()


def steer(model: Model, scores: Floats, steering: Steering) -> Floats:
    """The scores with the steering's pushes, scaled by the best track's lead over the median."""
    if not (steering.tags or steering.familiarity or steering.measures or len(steering.away_from)):
        return scores
    reach = np.float32(scores.max() - np.median(scores[model.placed]))
    typical = top(scores, _TYPICAL_TRACKS)
    for direction, values in steering.measures:
        push = _MEASURE_PUSH * direction * abs(direction)  # a slight push already goes far
        scores = scores + push * reach * _beyond(values, values[typical])
    for column, direction in steering.tags.items():
        strength = model.strength(column)
        scores = scores + direction * _TAG_PUSH * reach * np.sqrt(strength / (strength.max() or 1))
    if len(away_from := steering.away_from[model.placed[steering.away_from]][-_MOST_AWAY_FROM:]):
        scores = scores - _TRACK_PUSH * model.vectors.dots(model.dense(away_from)).max(axis=0)
    familiar = np.log1p(model.trait("plays").clip(max=_WELL_KNOWN_PLAYS), dtype=np.float32)
    return np.asarray(scores + steering.familiarity * _FAMILIARITY_PUSH * reach * familiar)


def _beyond(values: Floats, typical: Floats) -> Floats:
    """How far each value exceeds the typical one, from -1 to 1, levelling off at both ends."""
    known = next((some for some in (typical, values) if not np.isnan(some).all()), np.zeros(1))
    return np.asarray(np.nan_to_num(np.tanh(values - np.float32(np.nanmedian(known)))))
