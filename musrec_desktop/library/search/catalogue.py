"""Every track in memory, by column, for searching and sorting as fast as the user types."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import isnan
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints, merging_order, positions
from musrec_desktop.library.fields import FIELDS, Track
from musrec_desktop.library.search.packed_texts import as_bytes, as_text
from musrec_desktop.library.search.sorting import sort_keys
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.text import fold_for_search, fold_uncached

NUMBERS = {name: field.dtype for name, field in FIELDS.items() if field.dtype}
_VOLATILE = {name for name, field in FIELDS.items() if field.volatile}
_FOLDS: dict[str, Callable[[str], str]] = {
    name: fold_for_search for name, field in FIELDS.items() if field.queries
}
_FOLDS["path"] = fold_uncached  # its punctuation means something
_SORTED_BY = {field.key: field.sorted_by for field in FIELDS.values()}
_TRACKS_PER_BATCH = 500

Derived = TypeVar("Derived")


class Catalogue:
    """An immutable table of tracks, which any thread may read. Rows are in order of id."""

    def __init__(self, numbers: dict[str, NDArray[Any]], texts: dict[str, TextColumn]) -> None:
        """`numbers` and `texts` together hold a column for each field of Track."""
        self.numbers, self.texts = numbers, texts
        self.ids: Ints = numbers["id"]
        self.orders: dict[str, Ints] = {}
        self._derived: dict[Hashable, Any] = {}
        self._cached_tracks: dict[int, Track] = {}

    @classmethod
    def of(cls, tracks: Sequence[Track] = ()) -> "Catalogue":
        """A catalogue of these tracks, which must be in order of id."""
        numbers, texts = {}, {}
        for at, field in enumerate(Track._fields):
            values: list[Any] = [track[at] for track in tracks]
            if field in NUMBERS:
                numbers[field] = np.array(values, NUMBERS[field])
            else:
                values = list(map(as_text, values)) if field == "path" else values
                texts[field] = TextColumn.of(values, _FOLDS.get(field))
        return cls(numbers, texts)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Track]:
        return self.at(np.arange(len(self)))

    def get(self, track_id: int) -> Track | None:
        row = int(self.ids.searchsorted(track_id))
        return self._track_at(row) if row < len(self) and self.ids[row] == track_id else None

    def rows_of(self, track_ids: Iterable[int]) -> Ints:
        return positions(self.ids, track_ids)

    def select(self, track_ids: Iterable[int]) -> list[Track]:
        return list(self.at(self.rows_of(track_ids)))

    def at(self, rows: Ints) -> Iterator[Track]:
        for start in range(0, len(rows), _TRACKS_PER_BATCH):
            some = rows[start : start + _TRACKS_PER_BATCH]
            yield from map(Track, *(self.values(field, some) for field in Track._fields))

    def values(self, field: str, rows: Ints) -> list[Any]:
        if field in self.texts:
            texts = self.texts[field].take(rows)
            return list(map(as_bytes, texts)) if field == "path" else texts
        column = self.derived(_ids_as_objects) if field == "id" else self.numbers[field]
        numbers: list[Any] = column[rows].tolist()
        return (
            [None if isnan(number) else number for number in numbers]
            if FIELDS[field].nullable
            else numbers
        )

    def distinct(self, field: str, rows: Ints) -> tuple[list[Any], Ints]:
        """A field's distinct values in these rows, and each row's index among them."""
        column = self.texts[field].codes if field in self.texts else self.numbers[field]
        _, firsts, places = np.unique(column[rows], return_index=True, return_inverse=True)
        return self.values(field, rows[firsts]), places

    def order(self, column: str = "artist") -> Ints:
        """All rows, sorted as the table's column sorts them. Ties go by artist and album."""
        if column not in self.orders:
            rows = np.arange(len(self)) if column == "artist" else self.order()
            for field in reversed(_SORTED_BY[column]):  # lexsort would hold the GIL too long
                rows = rows[np.argsort(sort_keys(self, field)[rows], kind="stable")]
            self.orders[column] = rows
        return self.orders[column]

    def sort_names(self, field: str, sort_field: str) -> dict[str, str]:
        """The sort name of each name in `field` for which any track has one in `sort_field`."""
        rows = np.flatnonzero(~self.texts[sort_field].equal_to(""))
        rows = rows[np.unique(self.texts[field].codes[rows], return_index=True)[1]]
        return dict(zip(self.values(field, rows), self.values(sort_field, rows), strict=True))

    def derived(self, derive: Callable[..., Derived], *arguments: Hashable) -> Derived:
        """`derive(self, *arguments)`, remembered until the tracks' names or paths change."""
        if (derive, arguments) not in self._derived:
            self._derived[derive, arguments] = derive(self, *arguments)
        result: Derived = self._derived[derive, arguments]
        return result

    def has_derived(self, derive: Callable[..., object], *arguments: Hashable) -> bool:
        """Whether `derived` would answer at once."""
        return (derive, arguments) in self._derived

    def derived_values(self) -> list[object]:
        """All that `derived` remembers."""
        return list(self._derived.values())

    def updated(self, changed_ids: Sequence[int], changed: Sequence[Track]) -> "Catalogue":
        """A copy in which `changed_ids` are replaced by `changed`, those of them that remain."""
        fresh, stale = Catalogue.of(changed), self._differing_fields(changed_ids, changed)
        order = merging_order(self.ids, changed_ids, fresh.ids)
        merged = Catalogue(
            {
                field: np.append(column, fresh.numbers[field])[order] if field in stale else column
                for field, column in self.numbers.items()
            },
            {
                field: column.merged(fresh.texts[field], order) if field in stale else column
                for field, column in self.texts.items()
            },
        )
        if stale <= _VOLATILE:
            merged._derived = self._derived
            merged.orders = {
                key: rows
                for key, rows in self.orders.copy().items()
                if stale.isdisjoint(_SORTED_BY[key])
            }
        return merged

    def _track_at(self, row: int) -> Track:
        """The track in a row, cached because painting asks for the same few again and again."""
        if not (track := self._cached_tracks.get(row)):
            if len(self._cached_tracks) > _TRACKS_PER_BATCH:
                self._cached_tracks.clear()
            track = self._cached_tracks[row] = next(self.at(np.array([row])))
        return track

    def _differing_fields(self, changed_ids: Sequence[int], changed: Sequence[Track]) -> set[str]:
        rows = self.rows_of(changed_ids)
        if self.ids[rows].tolist() != [track.id for track in changed]:
            return set(Track._fields)
        return {
            field
            for at, field in enumerate(Track._fields)
            if self.values(field, rows) != [track[at] for track in changed]
        }


def _ids_as_objects(catalogue: Catalogue) -> NDArray[np.object_]:
    """The ids as Python ints, which all lists of albums, artists and folders then share."""
    return catalogue.ids.astype(object)
