"""Fitted recommenders, stored as named arrays so that a query need not wait for a refit."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.library.database import Library

Arrays = Mapping[str, NDArray[Any]]


def store_fit(library: Library, method: str, version: str, revision: int, arrays: Arrays) -> None:
    with library.writing() as db:
        db.execute("DELETE FROM fits WHERE method = ?", [method])
        for part, array in arrays.items():
            npy = io.BytesIO()
            np.save(npy, array, allow_pickle=False)
            db.execute(
                "INSERT INTO fits VALUES (?, ?, ?, ?, ?)",
                [method, version, revision, part, npy.getbuffer()],
            )


def fit_revision(library: Library, method: str, version: str) -> int | None:
    query = "SELECT revision FROM fits WHERE method = ? AND version = ?"
    revision: int | None = library.value(query, [method, version])
    return revision


def read_fit(library: Library, method: str, version: str) -> Arrays:
    """Empty if this version never fitted this method."""
    arrays = {}
    with library.db.atomic():
        query = "SELECT rowid, part FROM fits WHERE method = ? AND version = ?"
        for row_id, part in library.rows(query, [method, version]):
            # Read in pieces, so that no copy of the whole keeps other threads waiting.
            with library.db.conn.blobopen("fits", "npy", row_id, readonly=True) as blob:
                arrays[part] = np.lib.format.read_array(blob)
    return arrays
