"""Every track in memory, for searching and sorting as fast as the user types."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints, positions
from musrec_desktop.library.subjects import is_somebody
from musrec_desktop.library.tracks import Track
from musrec_desktop.text import fold

_SORTABLE = "S28"


@lru_cache(maxsize=50_000)
def sort_key(name: str) -> bytes:
    """The Beatles go under B, and the nameless last."""
    return fold(name).removeprefix("the ").encode() if is_somebody(name) else b"\xff"


def _words(track: Track) -> str:
    names = fold(f"{track.artist_lines} | {track.album_artist} | {track.album}")
    return f"{fold(track.title)} | {names}"


_COLUMNS: dict[str, tuple[Any, Callable[[Track], Any]]] = {
    "words": (object, _words),
    "title words": (object, lambda track: fold(track.title)),
    "artist words": (
        object,
        lambda track: fold(f"{track.artist_lines} | {track.album_artist}"),
    ),
    "album words": (object, lambda track: fold(track.album)),
    "title": (_SORTABLE, lambda track: fold(track.title).encode()),
    "artist": (_SORTABLE, lambda track: sort_key(track.artist_lines)),
    "album": (_SORTABLE, lambda track: sort_key(track.album)),
    "genre": (_SORTABLE, lambda track: sort_key(track.genre_lines)),
    "number": (np.int32, lambda track: track.disc * 10_000 + track.number),
    "year": (np.int32, lambda track: track.year),
    "duration": (np.float32, lambda track: track.duration),
    "plays": (np.int32, lambda track: track.plays),
    "opinion": (np.int8, lambda track: track.opinion),
    "status": ("S8", lambda track: track.status),
}
_SHELF_COLUMNS = ("number", "album", "artist")
_STATE = ("status", "problem", "opinion", "plays")  # these change often, and regroup nothing
_description = attrgetter(*(field for field in Track._fields if field not in _STATE))
Derived = TypeVar("Derived")


class Catalogue:
    """Its tracks never change, so any thread may read it. Columns are built when first needed."""

    def __init__(self, tracks: Sequence[Track] = ()) -> None:
        """`tracks` are in order of id, and a row is a position among them."""
        self.tracks: NDArray[np.object_] = np.fromiter(tracks, object, len(tracks))
        self.ids: Ints = np.array([track.id for track in tracks], np.int64)
        self._columns: dict[str, NDArray[Any]] = {}
        self._orders: dict[str, Ints] = {}
        self._derived: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def get(self, track_id: int) -> Track | None:
        row = self.ids.searchsorted(track_id)
        return self.tracks[row] if row < len(self) and self.ids[row] == track_id else None

    def rows_of(self, track_ids: Iterable[int]) -> Ints:
        return positions(self.ids, track_ids)

    def select(self, track_ids: Iterable[int]) -> list[Track]:
        return list(self.tracks[self.rows_of(track_ids)])

    def column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            dtype, read = _COLUMNS[name]
            self._columns[name] = np.fromiter(map(read, self.tracks), dtype, len(self))
        return self._columns[name]

    def order(self, name: str = "artist") -> Ints:
        """Rows by one column; equals stay as on a shelf, by artist, album and number."""
        if name not in self._orders:
            if name == "artist":
                rows = np.lexsort([self.column(key) for key in _SHELF_COLUMNS])
            else:
                rows = (
                    self.order()
                    if name != "album"
                    else np.argsort(self.column("number"), kind="stable")
                )
                rows = rows[np.argsort(self.column(name)[rows], kind="stable")]
            self._orders[name] = rows
        return self._orders[name]

    def derived(self, derive: Callable[[Iterable[Track]], Derived]) -> Derived:
        """`derive` of the tracks in shelf order, kept until their names or paths change."""
        if derive not in self._derived:
            self._derived[derive] = derive(self.tracks[self.order()])
        result: Derived = self._derived[derive]
        return result

    def prepare(self) -> None:
        """Build every column now, so that the first search or sort need not."""
        for name in _COLUMNS:
            if name != "title words":  # large, and rarely asked for
                self.column(name)

    def updated(self, changed_ids: Sequence[int], changed: Sequence[Track]) -> "Catalogue":
        """`changed` are those of `changed_ids` that still exist. Built columns are carried over."""
        fresh, merged = Catalogue(changed), Catalogue()
        kept = np.flatnonzero(~np.isin(self.ids, changed_ids))
        rows = np.concatenate([kept, len(self) + np.arange(len(fresh))])
        rows = rows[np.argsort(np.concatenate([self.ids, fresh.ids])[rows], kind="stable")]
        merged.ids = np.concatenate([self.ids, fresh.ids])[rows]
        merged.tracks = np.concatenate([self.tracks, fresh.tracks])[rows]
        for name, column in list(self._columns.items()):
            merged._columns[name] = np.concatenate([column, fresh.column(name)])[rows]
        before = self.tracks[self.rows_of(changed_ids)]
        if list(map(_description, before)) == list(map(_description, changed)):
            merged._derived = self._derived
            merged._orders = {
                name: rows for name, rows in self._orders.copy().items() if name not in _STATE
            }
        return merged
