"""Ordering a list so that each track leads into the next, and its energy follows a shape."""

from enum import StrEnum

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.mixes.diversity import ARTIST_WINDOW, MOST_BY_ARTIST
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.model import Model

_ENERGY_STEP = 50  # a jump this large is as bad as a cosine of 0
_SHAPE_WEIGHT = 60.0
_BEST_FIRST_WEIGHT = 4.0  # without a shape, it keeps tracks near their places, the best being first
_MOST_PASSES = 4
_SWAPS_TRIED = 6
_LEAST_GAIN = 1e-3


class Shape(StrEnum):
    STEADY = "steady"
    RISING = "rising"
    WINDING_DOWN = "winding down"


def slope_of(shape: Shape | None) -> int:
    """1 if the energy rises, -1 if it falls, and otherwise 0."""
    return (shape is Shape.RISING) - (shape is Shape.WINDING_DOWN)


def in_flowing_order(model: Model, rows: Ints, energies: Floats, shape: Shape | None) -> Ints:
    """The order to play `rows` in, as positions. No swap crowds an artist's tracks more."""
    count = len(rows)
    if count < 2:
        return np.arange(count)
    energies = np.nan_to_num(energies, nan=50)
    directions = unit(model.points[rows])
    steps = 1 - directions @ directions.T + np.abs(energies - energies[:, None]) / _ENERGY_STEP
    steps = np.pad(steps, (0, 1))  # the last row and column stand for either end of the list
    slope = slope_of(shape)
    places = np.linspace(0, 1, count)
    due = places[np.argsort(np.argsort(slope * energies, kind="stable"))]
    weight = _SHAPE_WEIGHT if np.ptp(slope * energies) > 0 else _BEST_FIRST_WEIGHT
    misplaced = weight * (due[:, None] - places) ** 2  # (track, place)
    leaders = model.trait("credits")[rows, 0]
    order = np.arange(count)
    artists = np.where(leaders, leaders, model.trait("artist")[rows]).tolist()
    present = _costs_by_place(order, steps, misplaced)
    for _ in range(_MOST_PASSES):
        earlier = order.copy()
        for at in range(count):
            if _swap(order, artists, at, _gains(order, at, present, steps, misplaced)):
                present = _costs_by_place(order, steps, misplaced)
        if np.array_equal(order, earlier):
            break
    return order


def _costs_by_place(order: Ints, steps: Floats, misplaced: Floats) -> Floats:
    """For each place, the cost of its track being there, and of the steps to and from it."""
    padded = np.concatenate([[-1], order, [-1]])
    taken = steps[padded[:-1], padded[1:]]
    return np.asarray(taken[:-1] + taken[1:] + misplaced[order, np.arange(len(order))])


def _gains(order: Ints, at: int, present: Floats, steps: Floats, misplaced: Floats) -> Floats:
    """For each place, the cost that swapping it with place `at` would save."""
    padded, own = np.concatenate([[-1], order, [-1]]), order[at]
    beside_here = steps[padded[at]] + steps[padded[at + 2]]
    moved_here = (beside_here[:-1] + misplaced[:, at]).take(order)
    from_own = steps[own].take(padded)
    moved_there = from_own[:-2] + from_own[2:] + misplaced[own]
    gains: Floats = present[at] + present - moved_here - moved_there
    for neighbour in (at - 1, at + 1):
        if 0 <= neighbour < len(order):
            gains[neighbour] -= 2 * from_own[neighbour + 1]  # neighbours keep their step
    return gains


def _swap(order: Ints, artists: list[int], at: int, gains: Floats) -> bool:
    """Make the best swap with place `at`, in `order` and `artists`. False if none is a gain."""
    gaining = np.flatnonzero(gains >= _LEAST_GAIN)
    for other in gaining[np.argsort(-gains[gaining])[:_SWAPS_TRIED]].tolist():
        crowding = _crowding(artists, at) + _crowding(artists, other)
        artists[at], artists[other] = artists[other], artists[at]
        if _crowding(artists, at) + _crowding(artists, other) <= crowding:
            order[[at, other]] = order[[other, at]]
            return True
        artists[at], artists[other] = artists[other], artists[at]
    return False


def _crowding(artists: list[int], at: int) -> int:
    """The number of rules on artists that the track at this place breaks."""
    nearby = range(max(0, at + 1 - ARTIST_WINDOW), min(len(artists), at + ARTIST_WINDOW))
    same = [place for place in nearby if artists[place] == artists[at]]
    spans = (last - first for first, last in zip(same, same[MOST_BY_ARTIST:], strict=False))
    return (at - 1 in same) + (at + 1 in same) + sum(span < ARTIST_WINDOW for span in spans)
