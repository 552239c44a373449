"""Where each track stands on the map, so that it stays there."""

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.database import Library


def read_points(library: Library) -> tuple[Ints, Floats]:
    """Track ids in order, and their (x, y)."""
    stored = library.rows("SELECT * FROM map_points ORDER BY track_id").fetchall()
    rows = np.array(stored).reshape(-1, 3)
    return rows[:, 0].astype(np.int64), rows[:, 1:].astype(np.float32)


def store_points(library: Library, ids: Ints, spots: Floats) -> None:
    with library.writing() as db:
        rows = zip(*spots.T.tolist(), ids.tolist(), strict=True)
        db.conn.executemany(
            "REPLACE INTO map_points SELECT id, ?, ? FROM tracks WHERE id = ?", rows
        )
