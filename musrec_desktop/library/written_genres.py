"""A record of the genres that musrec wrote: to undo them, and never to take them for evidence."""

import json
from enum import IntEnum
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track


class State(IntEnum):
    WRITTEN = 0
    UNDONE = 1
    UNDO_FAILED = 2  # the file was away or could not be written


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


def forget_write(library: Library, written_id: int) -> None:
    """For a write that left the file as it was."""
    with library.writing() as db:
        db.execute("DELETE FROM written_genres WHERE id = ?", [written_id])


def set_state(library: Library, written_id: int, state: State) -> None:
    """The row stays, because the library shows the written genre until its next scan."""
    with library.writing() as db:
        db.execute("UPDATE written_genres SET undone = ? WHERE id = ?", [state, written_id])


def last_batch(library: Library) -> list[Written]:
    newest = f"SELECT max(batch) FROM written_genres WHERE undone = {State.WRITTEN}"
    return _select(library, f"undone = {State.WRITTEN} AND batch = ({newest})")


def failed_undos(library: Library) -> list[Written]:
    return _select(library, f"undone = {State.UNDO_FAILED}")


def _select(library: Library, condition: str) -> list[Written]:
    """The newest batch first."""
    rows = library.rows(
        "SELECT id, track_id, genre, replaced FROM written_genres "
        f"WHERE {condition} ORDER BY batch DESC, id"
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
