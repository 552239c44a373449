"""Stored results of listening to each track."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.database import Library

_STORED_AS = "<f2"


def store_analysis(
    library: Library,
    track_id: int,
    version: str,
    *,
    vectors: Mapping[str, Floats],
    digest: bytes | None = None,
    duration: float = 0.0,
    problem: str = "",
    complete: bool = True,
) -> None:
    """`vectors` go by column name, and are empty for silence and for a file with a problem."""
    with library.writing() as db:
        if not library.value("SELECT 1 FROM tracks WHERE id = ?", [track_id]):
            return
        db.execute(
            "REPLACE INTO analyses VALUES (?, ?, ?, ?, ?)",
            [track_id, version, problem, digest, complete],
        )
        db.execute(
            "UPDATE tracks SET duration = ? WHERE id = ? AND NOT duration", [duration, track_id]
        )
        if vectors:
            db.execute(
                f"INSERT INTO sounds (track_id, {', '.join(vectors)}) VALUES "
                f"(?{', ?' * len(vectors)})",
                [track_id, *(vector.astype(_STORED_AS).tobytes() for vector in vectors.values())],
            )


def discard_analyses(library: Library, track_ids: Iterable[int]) -> None:
    """Make these tracks pending again."""
    with library.writing() as db:
        db.conn.executemany("DELETE FROM analyses WHERE track_id = ?", zip(track_ids))


def mark_outdated(library: Library, version: str) -> None:
    """Tracks that another version analysed are pending again, and keep their digests."""
    with library.writing() as db:
        db.execute(
            "UPDATE analyses SET problem = NULL WHERE version != ? AND problem = ''", [version]
        )


def is_analysed(library: Library, track_id: int, version: str) -> bool:
    return bool(
        library.value("SELECT version = ? FROM analyses WHERE track_id = ?", [version, track_id])
    )


def ids_to_analyse(library: Library, version: str) -> list[int]:
    """Tracks that were never analysed, then those analysed by another version."""
    rows = library.rows(
        "SELECT id FROM tracks LEFT JOIN analyses ON track_id = id "
        "WHERE presence = 'present' AND version IS NOT ? ORDER BY version, id",
        [version],
    )
    return [track_id for (track_id,) in rows]


def read_vectors(
    library: Library, version: str, ids: Ints, sizes: Mapping[str, int]
) -> dict[str, Floats]:
    """By column, a row for each of the sorted `ids`; zeros where this version has not listened."""
    vectors = {column: np.zeros((len(ids), size), np.float32) for column, size in sizes.items()}
    stored = library.rows(
        f"SELECT track_id, {', '.join(sizes)} FROM sounds JOIN analyses USING (track_id) "
        "WHERE version = ? AND track_id IN (SELECT value FROM json_each(?))",
        [version, json.dumps(ids.tolist())],
    )
    while batch := stored.fetchmany(5000):
        track_ids, *columns = zip(*batch, strict=True)
        for matrix, blobs in zip(vectors.values(), columns, strict=True):
            values = np.frombuffer(b"".join(blobs), _STORED_AS)
            matrix[ids.searchsorted(track_ids)] = values.reshape(len(batch), -1)
    return vectors
