"""Dividing the map's tracks into classes that each get a colour."""

from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.mixes.library_map import LibraryMap, stored_map
from musrec_desktop.recommend.linear_algebra import row_of_each_entry
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind

_MOST_CLASSES = 9
_TRACKS_AT_A_TIME = 5000
_ENERGY_STEPS = (0, 20, 40, 60, 80, 100)


class ColourBy(StrEnum):
    REGION = "Region"
    GENRE = "Genre"
    MOOD = "Mood"
    ENERGY = "Energy"
    YEAR = "Year"


class Colouring(NamedTuple):
    classes: Ints  # of each track: a position in `labels`, or -1 for none
    labels: list[str]
    is_ordered: bool = False  # if so, the colours form a scale


def map_so_far(snapshot: Snapshot) -> LibraryMap | None:
    """The stored map, or None if it must be laid out or has tracks left to place."""
    return stored_map(snapshot.library, snapshot.model) if snapshot.model else None


def colouring(snapshot: Snapshot, found: LibraryMap, by: ColourBy) -> Colouring:
    if by is ColourBy.REGION:
        return Colouring(found.region_of, [name for name, *_ in found.regions])
    if by in (ColourBy.GENRE, ColourBy.MOOD):
        return _by_tag(snapshot, found.ids, by.lower())
    catalogue, values = snapshot.catalogue, np.full(len(found.ids), np.nan)
    numbers = catalogue.numbers[by.lower()]
    values[np.isin(found.ids, catalogue.ids)] = numbers[catalogue.rows_of(found.ids)]
    return _by_energy(values) if by is ColourBy.ENERGY else _by_decade(values)


def leading_tags(model: Model, ids: Ints, kind: str) -> Ints:
    """For each track, the model's column of its strongest tag of this kind, or -1."""
    is_of_kind, rows = np.array([tag_kind(key) == kind for key in model.keys]), model.rows_of(ids)
    strongest, leading = np.full(len(rows), -1), np.full(len(ids), -1)
    for start in range(0, len(rows), _TRACKS_AT_A_TIME):
        run = rows[start : start + _TRACKS_AT_A_TIME]
        for tags in (model.inferred[run], model.known[run]):  # a known tag outranks the inferred
            owners, strengths = row_of_each_entry(tags), tags.data * is_of_kind[tags.indices]
            np.maximum.at(best := np.zeros(tags.shape[0], np.float32), owners, strengths)
            wins = (strengths > 0) & (strengths == best[owners])
            strongest[start + owners[wins]] = tags.indices[wins]
    leading[np.isin(ids, model.ids)] = strongest
    return leading


def _by_energy(energies: NDArray[np.float64]) -> Colouring:
    classes = np.where(np.isnan(energies), -1, np.digitize(energies, _ENERGY_STEPS[1:-1]))
    return Colouring(classes, [f"{low} to {high}" for low, high in pairwise(_ENERGY_STEPS)], True)


def _by_decade(years: NDArray[np.float64]) -> Colouring:
    """A class for each decade. The earliest share one if there are too many."""
    decades = np.where(years > 0, years // 10 * 10, 0).astype(np.int64)
    present = np.unique(decades[decades > 0])
    kept = present[-_MOST_CLASSES:]
    labels = [f"{decade}s" for decade in kept.tolist()]
    if len(kept) < len(present):
        labels[0] += " and before"
    return Colouring(np.where(decades > 0, kept.searchsorted(decades), -1), labels, True)


def _by_tag(snapshot: Snapshot, ids: Ints, kind: str) -> Colouring:
    """Classes by each track's strongest tag of this kind, for the commonest such tags."""
    if not (model := snapshot.model):
        return Colouring(np.full(len(ids), -1), [])
    leading = leading_tags(model, ids, kind)
    counts = np.bincount(leading[leading >= 0], minlength=len(model.keys))
    columns = np.argsort(-counts, kind="stable")[: min(_MOST_CLASSES, np.count_nonzero(counts))]
    class_of = np.full(len(model.keys) + 1, -1)  # the last is for tracks without one
    class_of[columns] = np.arange(len(columns))
    return Colouring(class_of[leading], [model.tag_name(column) for column in columns.tolist()])
