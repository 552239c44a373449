"""A record of the genres that musrec wrote: to undo them, and never to take them for evidence."""

import json
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import Track


class Written(NamedTuple):
    id: int
    track_id: int
    genre: str
    replaced: list[str]


def next_batch(library: Library) -> int:
    return int(library.value("SELECT coalesce(max(batch), 0) + 1 FROM written_genres"))


def record_write(
    library: Library, batch: int, track: Track, genre: str, replaced: list[str]
) -> int:
    with library.writing() as db:
        earlier = own_genres(library, track.id)
        own_lines = earlier.get((track.id, track.genre_lines), track.genre_lines)
        values = [batch, track.id, genre, json.dumps(replaced), own_lines]
        added = db.execute("INSERT INTO written_genres VALUES (NULL, ?, ?, ?, ?, ?, 0)", values)
        return added.lastrowid or 0


def mark_undone(library: Library, written_id: int) -> None:
    """The row stays, because the library shows the written genre until its next scan."""
    with library.writing() as db:
        db.execute("UPDATE written_genres SET undone = 1 WHERE id = ?", [written_id])


def last_batch(library: Library) -> list[Written]:
    rows = library.rows(
        "SELECT id, track_id, genre, replaced FROM written_genres WHERE NOT undone "
        "AND batch = (SELECT max(batch) FROM written_genres WHERE NOT undone)"
    )
    return [
        Written(row_id, track_id, genre, json.loads(replaced))
        for row_id, track_id, genre, replaced in rows
    ]


def own_genres(library: Library, track_id: int | None = None) -> dict[tuple[int, str], str]:
    """By track and written genre: the genre lines that the file had of its own."""
    which = "" if track_id is None else f"WHERE track_id = {track_id:d}"
    rows = library.rows(f"SELECT track_id, genre, own_lines FROM written_genres {which}")
    return {(owner, genre): own_lines for owner, genre, own_lines in rows}
