"""What the library last saw of each file, and recording what has changed since."""

import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Metadata

# An offline file is on a drive that is away. A deleted one is in no list, but keeps its history.
Presence = Literal["present", "offline", "deleted", "excluded"]

_COLUMNS, _MARKS = ", ".join(Metadata._fields), ", ".join("?" * len(Metadata._fields))


class StoredFile(NamedTuple):
    root_id: int
    relative: bytes
    size: int
    modified_ns: int
    id: int
    presence: Presence
    duration: float
    encoding: str
    digest: bytes | None
    complete: bool | None  # whether the analysis found all the audio that the file promised
    needs_reading: bool  # even if it has not changed


def stored_files(library: Library) -> list[StoredFile]:
    # A file that is known to be undecodable may be one that hangs the reader, so it is left alone.
    rows = library.rows(
        "SELECT root_id, path, size, modified_ns, id, presence, duration, encoding, digest, "
        "complete, needs_reading AND NOT EXISTS (SELECT 1 FROM tracks JOIN analyses "
        "ON track_id = id WHERE file_id = files.id AND problem != '') FROM files"
    )
    return list(map(StoredFile._make, rows))


def track_ids_of(library: Library, file_id: int) -> list[int]:
    return [row[0] for row in library.rows("SELECT id FROM tracks WHERE file_id = ?", [file_id])]


def stored_metadata(library: Library, file_id: int) -> Metadata | None:
    """Of the file's first track. None if the file has been forgotten."""
    query = f"SELECT {_COLUMNS} FROM tracks WHERE file_id = ? ORDER BY start"
    return next(map(Metadata._make, library.rows(query, [file_id])), None)


def add_file(
    library: Library, file: FoundFile, metadata: Metadata, *, needs_reading: bool = False
) -> None:
    """Does nothing if its root has been forgotten, or if another scan added it first."""
    with library.writing() as db:
        added = db.execute(
            "INSERT OR IGNORE INTO files (root_id, path, size, modified_ns, duration, "
            "needs_reading) SELECT id, ?, ?, ?, ?, ? FROM roots WHERE id = ?",
            [*file[1:], metadata.duration, needs_reading, file.root.id],
        )
        if added.rowcount:
            db.execute(
                f"INSERT INTO tracks (file_id, added_at, {_COLUMNS}) VALUES (?, ?, {_MARKS})",
                [added.lastrowid, int(time.time()), *metadata],
            )


def update_file(library: Library, file_id: int, file: FoundFile, metadata: Metadata) -> None:
    """Record that a known file is here now. Any other that had the path counts as deleted."""
    with library.writing() as db:
        db.execute(
            "UPDATE files SET presence = 'deleted' "
            "WHERE root_id = ? AND path = ? AND presence != 'deleted' AND id != ?",
            [file.root.id, file.relative, file_id],
        )
        db.execute(
            "UPDATE files SET (root_id, path, size, modified_ns) = (roots.id, ?, ?, ?), "
            "duration = coalesce(nullif(?, 0), duration), presence = 'present', needs_reading = 0 "
            "FROM roots WHERE roots.id = ? AND files.id = ?",
            [*file[1:], metadata.duration, file.root.id, file_id],
        )
        query = "SELECT id, duration FROM tracks WHERE file_id = ?"
        for track_id, duration in library.rows(query, [file_id]).fetchall():
            _update_track(
                library, track_id, metadata._replace(duration=metadata.duration or duration)
            )


def set_presence(library: Library, file_ids: Iterable[int], presence: Presence) -> None:
    """A deleted file stays so while another has its path."""
    with library.writing() as db:
        changes = [(presence, file_id) for file_id in file_ids]
        db.conn.executemany("UPDATE OR IGNORE files SET presence = ? WHERE id = ?", changes)


def set_encoding(library: Library, track_id: int, encoding: str) -> str:
    """Have the next scan read the track's file in this encoding. Returns the one before."""
    its_file = "WHERE id = (SELECT file_id FROM tracks WHERE id = ?)"
    with library.writing() as db:
        earlier = library.value(f"SELECT encoding FROM files {its_file}", [track_id])
        db.execute(
            f"UPDATE files SET encoding = ?, needs_reading = 1 {its_file}", [encoding, track_id]
        )
    return str(earlier or "")


def _update_track(library: Library, track_id: int, metadata: Metadata) -> None:
    """The owner's corrections stand. A track that is the same as before does not change."""
    corrections = library.rows(
        "SELECT field, value FROM corrections WHERE track_id = ?", [track_id]
    )
    values = metadata._replace(**dict(corrections))
    library.db.execute(
        f"UPDATE tracks SET ({_COLUMNS}) = ({_MARKS}) "
        f"WHERE id = ? AND ({_COLUMNS}) IS NOT ({_MARKS})",
        [*values, track_id, *values],
    )
