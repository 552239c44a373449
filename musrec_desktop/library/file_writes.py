"""A journal of what musrec wrote to files: to undo it, and never to take a guess for evidence."""

import json
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track

Values = Mapping[str, list[str]]  # by field


class State(IntEnum):
    WRITTEN = 0
    UNDONE = 1
    UNDO_FAILED = 2  # the file was away or could not be written


class Written(NamedTuple):
    id: int
    track_id: int
    written: dict[str, list[str]]  # by field
    replaced: dict[str, list[str]]


def next_batch(library: Library) -> int:
    return int(library.value("SELECT coalesce(max(batch), 0) + 1 FROM file_writes"))


def record_write(
    library: Library, batch: int, track: Track, written: Values, replaced: Values, *, guess: bool
) -> int:
    """`guess` is for a genre that musrec chose."""
    with library.writing() as db:
        earlier = own_genres(library, track.id)
        own = earlier.get((track.id, track.genre_lines), track.genre_lines) if guess else None
        values = [batch, track.id, json.dumps(written), json.dumps(replaced), own]
        added = db.execute("INSERT INTO file_writes VALUES (NULL, ?, ?, ?, ?, ?, 0)", values)
        return added.lastrowid or 0


def forget_write(library: Library, written_id: int) -> None:
    """For a write that left the file as it was."""
    with library.writing() as db:
        db.execute("DELETE FROM file_writes WHERE id = ?", [written_id])


def set_written(library: Library, written_id: int, written: Values) -> None:
    with library.writing() as db:
        db.execute(
            "UPDATE file_writes SET written = ? WHERE id = ?", [json.dumps(written), written_id]
        )


def set_state(library: Library, written_id: int, state: State) -> None:
    """The row stays, because the library shows the written genre until its next scan."""
    with library.writing() as db:
        db.execute("UPDATE file_writes SET state = ? WHERE id = ?", [state, written_id])


def last_batch(library: Library) -> list[Written]:
    newest = f"SELECT max(batch) FROM file_writes WHERE state = {State.WRITTEN}"
    return _select(library, f"state = {State.WRITTEN} AND batch = ({newest})")


def failed_undos(library: Library) -> list[Written]:
    return _select(library, f"state = {State.UNDO_FAILED}")


def _select(library: Library, condition: str) -> list[Written]:
    """The newest batch first."""
    rows = library.rows(
        "SELECT id, track_id, written, replaced FROM file_writes "
        f"WHERE {condition} ORDER BY batch DESC, id"
    )
    return [
        Written(row_id, track_id, json.loads(written), json.loads(replaced))
        for row_id, track_id, written, replaced in rows
    ]


def own_genres(library: Library, track_id: int | None = None) -> dict[tuple[int, str], str]:
    """By track and the genre that musrec chose: the genre lines that the file had of its own."""
    which = "" if track_id is None else f"AND track_id = {track_id:d}"
    rows = library.rows(
        "SELECT track_id, json_extract(written, '$.genre[0]'), own_genres FROM file_writes "
        f"WHERE own_genres IS NOT NULL {which}"
    )
    return {(owner, genre): own_lines for owner, genre, own_lines in rows}
