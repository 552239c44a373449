"""Cached results that are slow to compute: models, the catalogue and the map."""

import io
from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.database import Library

Arrays = Mapping[str, NDArray[Any]]


class StoredArrays(NamedTuple):
    revision: int  # of the library that they were made from
    arrays: Arrays


def store_arrays(library: Library, name: str, version: str, stored: StoredArrays) -> None:
    with library.writing() as db:
        db.execute("DELETE FROM arrays WHERE name = ?", [name])
        for part, array in stored.arrays.items():
            npy = io.BytesIO()
            np.save(npy, array, allow_pickle=False)
            row = [name, version, stored.revision, part, npy.getbuffer()]
            db.execute("INSERT INTO arrays VALUES (?, ?, ?, ?, ?)", row)


def arrays_revision(library: Library, name: str, version: str) -> int | None:
    """The revision that the named arrays were made at; None if this version stored none."""
    query = "SELECT revision FROM arrays WHERE name = ? AND version = ?"
    revision: int | None = library.value(query, [name, version])
    return revision


def read_arrays(library: Library, name: str, version: str) -> StoredArrays | None:
    with library.db.atomic():
        if (revision := arrays_revision(library, name, version)) is None:
            return None
        arrays = {}
        for row_id, part in library.rows("SELECT rowid, part FROM arrays WHERE name = ?", [name]):
            # Read in pieces, so that no copy of the whole keeps other threads waiting.
            with library.db.conn.blobopen("arrays", "npy", row_id, readonly=True) as blob:
                arrays[part] = np.lib.format.read_array(blob)
    return StoredArrays(revision, arrays)


class MapPoints(NamedTuple):
    ids: Ints  # in order
    spots: Floats  # (tracks, 2)


def read_points(library: Library) -> MapPoints:
    stored = library.rows("SELECT * FROM map_points ORDER BY track_id")
    rows = np.fromiter(chain.from_iterable(stored), float).reshape(-1, 3)
    return MapPoints(rows[:, 0].astype(np.int64), rows[:, 1:].astype(np.float32))


def store_points(library: Library, ids: Ints, spots: Floats) -> None:
    with library.writing() as db:
        rows = zip(*spots.T.tolist(), ids.tolist(), strict=True)
        db.conn.executemany(
            "REPLACE INTO map_points SELECT id, ?, ? FROM tracks WHERE id = ?", rows
        )
