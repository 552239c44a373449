"""A journal of musrec's writes to files, for undoing them and for recognising its own genres."""

import json
import os
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.writing import PICTURES
from musrec_desktop.tags.merging import own_genres

Values = Mapping[str, list[str]]  # by field


class State(IntEnum):
    WRITTEN = 0
    UNDONE = 1
    UNDO_FAILED = 2  # the file was away, changed or could not be written
    UNDO_SKIPPED = 3  # it failed, and the owner chose to leave the file as it is


_UNDOABLE = f"state IN ({State.WRITTEN}, {State.UNDO_FAILED})"
_LAST_BATCH = f"batch = (SELECT max(batch) FROM file_writes WHERE {_UNDOABLE})"


class Written(NamedTuple):
    id: int
    track_id: int
    written: dict[str, list[str]]  # by field
    replaced: dict[str, list[str]]


class KnownFile(NamedTuple):
    """A track's file, as the library last read it."""

    id: int
    root: bytes
    relative: bytes
    encoding: str
    size: int
    modified_ns: int
    digest: bytes | None  # of its audio


def known_file(library: Library, track_id: int) -> KnownFile | None:
    """The track's file as last read; None if the track is forgotten or its file deleted."""
    row = library.rows(
        "SELECT files.id, roots.path, files.path, encoding, size, modified_ns, digest "
        "FROM tracks JOIN files ON files.id = file_id JOIN roots ON roots.id = root_id "
        "WHERE tracks.id = ? AND presence != 'deleted'",
        [track_id],
    ).fetchone()
    return KnownFile._make(row) if row else None


def mark_as_read(library: Library, file: KnownFile, status: os.stat_result) -> None:
    with library.writing() as db:
        db.execute(
            "UPDATE files SET size = ?, modified_ns = ? WHERE id = ?",
            [status.st_size, status.st_mtime_ns, file.id],
        )


def mark_as_changed(library: Library, file: KnownFile) -> None:
    """Have the next scan identify the file anew, though its size and time are as they were."""
    with library.writing() as db:
        db.execute("UPDATE files SET modified_ns = 0 WHERE id = ?", [file.id])


def next_batch(library: Library) -> int:
    return int(library.value("SELECT coalesce(max(batch), 0) + 1 FROM file_writes"))


def record_write(
    library: Library, batch: int, track: Track, written: Values, replaced: Values, *, guess: bool
) -> int:
    """Add a write to the journal and return its id. `guess` marks a genre that musrec chose."""
    with library.writing() as db:
        earlier = own_genres(library, track.id)
        own = earlier.get((track.id, track.genre_lines), track.genre_lines) if guess else None
        values = [batch, track.id, _packed(library, written), _packed(library, replaced), own]
        added = db.execute("INSERT INTO file_writes VALUES (NULL, ?, ?, ?, ?, ?, 0)", values)
        return added.lastrowid or 0


def _packed(library: Library, values: Values) -> str:
    """The values as JSON. Pictures are stored apart, once each, as an album's files share them."""
    if PICTURES in values:
        rows = [(sha256(text.encode()).hexdigest(), text) for text in values[PICTURES]]
        library.db.conn.executemany("INSERT OR IGNORE INTO written_pictures VALUES (?, ?)", rows)
        values = {**values, PICTURES: [digest for digest, _ in rows]}
    return json.dumps(values)


def forget_write(library: Library, written_id: int) -> None:
    """Remove from the journal a write that failed and left the file as it was."""
    with library.writing() as db:
        db.execute("DELETE FROM file_writes WHERE id = ?", [written_id])


def set_written(library: Library, written_id: int, written: Values) -> None:
    with library.writing() as db:
        db.execute(
            "UPDATE file_writes SET written = ? WHERE id = ?",
            [_packed(library, written), written_id],
        )


def set_state(library: Library, written_id: int, state: State) -> None:
    """Record how undoing went. The row stays, since a running scan may still read the genre."""
    with library.writing() as db:
        db.execute("UPDATE file_writes SET state = ? WHERE id = ?", [state, written_id])


def last_batch(library: Library) -> list[Written]:
    """What remains to be undone of the newest batch that is not wholly undone."""
    rows = library.rows(
        "SELECT id, track_id, written, replaced FROM file_writes "
        f"WHERE {_UNDOABLE} AND {_LAST_BATCH} ORDER BY id"
    )

    @cache
    def picture(digest: str) -> str:
        return str(library.value("SELECT base64 FROM written_pictures WHERE digest = ?", [digest]))

    def unpacked(text: str) -> dict[str, list[str]]:
        return {
            field: list(map(picture, texts)) if field == PICTURES else texts
            for field, texts in json.loads(text).items()
        }

    return [
        Written(row_id, track_id, unpacked(written), unpacked(replaced))
        for row_id, track_id, written, replaced in rows
    ]


def skip_failed_undos(library: Library) -> int:
    """Give up on the files of the last batch that could not be put back. Returns their number."""
    with library.writing() as db:
        return db.execute(
            f"UPDATE file_writes SET state = {State.UNDO_SKIPPED} "
            f"WHERE state = {State.UNDO_FAILED} AND {_LAST_BATCH}"
        ).rowcount
