"""Stored results of listening to each track."""

from collections.abc import Iterable, Mapping

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.database import Library

_STORED_AS = "<f4"


def store_analysis(
    library: Library,
    track_id: int,
    version: str,
    *,
    vectors: Mapping[str, Floats],
    digest: bytes | None = None,
    duration: float = 0.0,
    problem: str = "",
) -> None:
    """`vectors` go by column name, and are empty for silence and for a file with a problem."""
    with library.writing() as db:
        if not library.value("SELECT 1 FROM tracks WHERE id = ?", [track_id]):
            return
        db.execute(
            "REPLACE INTO analyses VALUES (?, ?, ?, ?)", [track_id, version, problem, digest]
        )
        db.execute(
            "UPDATE tracks SET duration = ? WHERE id = ? AND NOT duration", [duration, track_id]
        )
        if vectors:
            db.execute(
                f"INSERT INTO sounds (track_id, {', '.join(vectors)}) VALUES (?{', ?' * len(vectors)})",
                [track_id, *(vector.astype(_STORED_AS).tobytes() for vector in vectors.values())],
            )


def discard_analyses(library: Library, track_ids: Iterable[int]) -> None:
    """Make these tracks pending again."""
    with library.writing() as db:
        db.conn.executemany("DELETE FROM analyses WHERE track_id = ?", zip(track_ids))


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


def read_vectors(library: Library, column: str, version: str, ids: Ints, *, size: int) -> Floats:
    """One row for each of the sorted `ids`; zeros for a track that this version has not heard."""
    vectors = np.zeros((len(ids), size), np.float32)
    row_of = {track_id: row for row, track_id in enumerate(ids.tolist())}
    stored = library.rows(
        f"SELECT track_id, {column} FROM sounds JOIN analyses USING (track_id) "
        "WHERE version = ? AND track_id BETWEEN ? AND ?",
        [version, min(row_of, default=0), max(row_of, default=0)],
    )
    for track_id, blob in stored:
        if track_id in row_of:
            vectors[row_of[track_id]] = np.frombuffer(blob, _STORED_AS)
    return vectors
