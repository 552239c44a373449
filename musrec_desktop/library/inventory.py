"""What the library last saw of each file, and recording what has changed since."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.metadata import Metadata
from musrec_desktop.library.walk import FoundFile

Presence = Literal["present", "missing", "excluded"]

_COLUMNS = ", ".join(["root_id", "path", "size", "modified_ns", *Metadata._fields])
_MARKS = ", ".join("?" * (4 + len(Metadata._fields)))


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


def stored_files(library: Library) -> dict[tuple[int, bytes], StoredFile]:
    """By root id and relative path."""
    rows = library.rows(
        "SELECT root_id, path, size, modified_ns, id, presence, duration, encoding, digest, "
        "complete FROM tracks LEFT JOIN analyses ON track_id = id"
    )
    return {row[:2]: StoredFile._make(row) for row in rows}


def add_track(library: Library, file: FoundFile, metadata: Metadata) -> None:
    with library.writing() as db:
        # Another process may be scanning the same folder.
        db.execute(
            f"INSERT OR IGNORE INTO tracks ({_COLUMNS}) VALUES ({_MARKS})", _values(file, metadata)
        )


def update_track(library: Library, track_id: int, file: FoundFile, metadata: Metadata) -> None:
    """Give a track this file. Any other track that had the path goes missing."""
    with library.writing() as db:
        db.execute(
            "UPDATE tracks SET presence = 'missing', "
            "path = CAST(path || ' (replaced ' || id || ')' AS BLOB) "
            "WHERE root_id = ? AND path = ? AND id != ?",
            [file.root.id, file.relative, track_id],
        )
        db.execute(
            f"UPDATE tracks SET ({_COLUMNS}) = ({_MARKS}), presence = 'present' WHERE id = ?",
            [*_values(file, metadata), track_id],
        )


def set_presence(library: Library, track_ids: Iterable[int], presence: Presence) -> None:
    with library.writing() as db:
        changes = [(presence, track_id) for track_id in track_ids]
        db.conn.executemany("UPDATE tracks SET presence = ? WHERE id = ?", changes)


def set_encoding(library: Library, track_id: int, encoding: str) -> str:
    """Returns the one that it replaces. A false time makes the next scan read the file again."""
    with library.writing() as db:
        earlier = library.value("SELECT encoding FROM tracks WHERE id = ?", [track_id])
        db.execute(
            "UPDATE tracks SET encoding = ?, modified_ns = 0 WHERE id = ?", [encoding, track_id]
        )
    return str(earlier or "")


def forget_missing(library: Library) -> int:
    with library.writing() as db:
        return db.execute("DELETE FROM tracks WHERE presence = 'missing'").rowcount


def _values(file: FoundFile, metadata: Metadata) -> list[object]:
    return [file.root.id, file.relative, file.size, file.modified_ns, *metadata]
