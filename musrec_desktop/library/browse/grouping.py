"""Which tracks belong to which album, artist or genre, as arrays, for counting and narrowing."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.library.browse.artists import artists
from musrec_desktop.library.browse.groups import TrackGroup, albums
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.text import fold_for_search

FindGroups = Callable[[Catalogue], list[TrackGroup]]
GroupKey = tuple[str, str, int]  # a name, artist and year, which outlast changes to the library
NO_GENRE = "No genre"


class Grouping:
    """Groups of tracks, which may overlap. A group is named by its position in `groups`."""

    def __init__(self, catalogue: Catalogue, find: FindGroups) -> None:
        self.groups = find(catalogue)
        self.sizes: Ints = np.array([len(group.ids) for group in self.groups], np.int64)
        ids = np.fromiter(chain.from_iterable(group.ids for group in self.groups), np.int64)
        # Pairs of a row of the catalogue and its group, in order of row.
        order = np.argsort(ids)
        self.member_rows = catalogue.rows_of(ids[order])
        self.member_groups: Ints = np.repeat(np.arange(len(self.groups)), self.sizes)[order]
        self._track_count = len(catalogue)

    @classmethod
    def of(cls, catalogue: Catalogue, find: FindGroups) -> "Grouping":
        """The cached grouping by a function such as `albums`."""
        return catalogue.derived(cls, find)

    def totals(self, values: NDArray[Any]) -> Floats:
        """Each group's sum of `values`, of which there is one for each row of the catalogue."""
        return np.asarray(
            np.bincount(self.member_groups, values[self.member_rows], len(self.groups)), float
        )

    def rows_in(self, positions: Sequence[int]) -> Flags:
        """Whether each row of the catalogue is in any of these groups."""
        found = np.zeros(self._track_count, bool)
        found[self.member_rows[np.isin(self.member_groups, positions, kind="table")]] = True
        return found

    def key(self, position: int) -> GroupKey:
        group = self.groups[position]
        return group.name, group.artist, group.year

    @cached_property
    def positions_by_key(self) -> dict[GroupKey, list[int]]:
        found = defaultdict(list)
        for position in range(len(self.groups)):
            found[self.key(position)].append(position)
        return dict(found)


def best_first(scores: NDArray[Any], most: int | None = None) -> list[int]:
    """The positions of the highest scores above 0. Ties keep their order."""
    found = np.flatnonzero(scores > 0)
    if most and len(found) > most:
        found = found[scores[found] >= np.partition(scores[found], -most)[-most]]
    best: list[int] = found[np.argsort(-scores[found], kind="stable")[:most]].tolist()
    return best


def genres(catalogue: Catalogue) -> list[TrackGroup]:
    """The genres that the files name, by name, and last the tracks that have none."""
    texts, places = catalogue.distinct("genre_lines", np.arange(len(catalogue)))
    ids = catalogue.values("id", np.argsort(places, kind="stable"))
    ends = np.bincount(places).cumsum().tolist()
    found: dict[str, TrackGroup] = {}
    for lines, start, end in zip(texts, [0, *ends], ends, strict=False):
        names = {_genre_key(name): name for name in map(str.strip, lines.splitlines()) if name}
        for key, name in (names or {"": NO_GENRE}).items():
            found.setdefault(key, TrackGroup(name, "", [])).ids.extend(ids[start:end])
    return [found[key] for key in sorted(found, key=lambda key: (not key, key))]


def _genre_key(name: str) -> str:
    return fold_for_search(name).replace(" ", "") or name


FACETS: dict[str, FindGroups] = {"genre": genres, "artist": artists, "album": albums}


class Facet(NamedTuple):
    """One column of the column browser: the groups that the columns before it leave."""

    grouping: Grouping
    listed: Ints  # positions of groups
    counts: Ints  # the tracks left in each listed group


def narrowed(
    catalogue: Catalogue, matches: Flags, choices: Sequence[Collection[GroupKey]]
) -> tuple[Flags, list[Facet]]:
    """The matching rows that are in a chosen group of each of FACETS, and the facets.

    A facet in which nothing is chosen lets every row through.
    """
    facets = []
    for find, keys in zip(FACETS.values(), choices, strict=True):
        grouping = Grouping.of(catalogue, find)
        chosen = [at for key in keys for at in grouping.positions_by_key.get(key, [])]
        counts = grouping.totals(matches).astype(np.int64)
        is_listed = counts > 0
        is_listed[chosen] = True  # or a choice that hides everything could not be seen
        facets.append(Facet(grouping, np.flatnonzero(is_listed), counts[is_listed]))
        if chosen:
            matches = matches & grouping.rows_in(chosen)
    return matches, facets
