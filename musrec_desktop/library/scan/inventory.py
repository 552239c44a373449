"""What the library last saw of each file, and recording what has changed since."""

import json
import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from musrec_desktop.library.corrections import uncorrected
from musrec_desktop.library.database import Library
from musrec_desktop.library.scan.spans import add_track, update_tracks
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Contents, FileTrack, Metadata

# An offline file is on a drive that is away. A deleted one is in no list, but keeps its history.
Presence = Literal["present", "offline", "deleted", "excluded"]

_OF_TRACK = "WHERE id = (SELECT file_id FROM tracks WHERE id = ?)"
_READ_COLUMNS = "path, size, modified_ns, sheets_stamp, sheet, sheet_problems, needs_reading"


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
    sheets_stamp: int
    needs_reading: bool  # even if it has not changed


class FileDetails(NamedTuple):
    root: bytes
    relative: bytes
    duration: float
    encoding: str
    sheet: bytes | None  # the name of its CUE sheet; empty if that is embedded


def stored_files(library: Library) -> list[StoredFile]:
    # A file that is known to be undecodable may be one that hangs the reader, so it is left alone.
    rows = library.rows(
        "SELECT root_id, path, size, modified_ns, id, presence, duration, encoding, digest, "
        "complete, sheets_stamp, needs_reading AND NOT EXISTS (SELECT 1 FROM tracks JOIN analyses "
        "ON track_id = id WHERE file_id = files.id AND problem != '') FROM files "
        "WHERE retired_from IS NULL"
    )
    return list(map(StoredFile._make, rows))


def track_ids_of(library: Library, file_id: int) -> list[int]:
    return [row[0] for row in library.rows("SELECT id FROM tracks WHERE file_id = ?", [file_id])]


def stored_metadata(library: Library, file_id: int) -> Metadata | None:
    """What the file said of its first track. None if it has been forgotten."""
    first = library.value("SELECT id FROM tracks WHERE file_id = ? ORDER BY start", [file_id])
    return uncorrected(library, first)


def add_file(
    library: Library, file: FoundFile, contents: Contents, *, needs_reading: bool = False
) -> int | None:
    """Add a file and its tracks. Returns its id; None if it is known or its root is forgotten."""
    with library.writing() as db:
        added = db.execute(
            f"INSERT OR IGNORE INTO files (root_id, {_READ_COLUMNS}, duration) "
            "SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM roots WHERE id = ?",
            [*_as_read(file, contents), needs_reading, contents.metadata.duration, file.root.id],
        )
        for span in contents.spans if added.rowcount else ():
            add_track(library, added.lastrowid or 0, span)
    return added.lastrowid if added.rowcount else None


def update_file(library: Library, file_id: int, file: FoundFile, contents: Contents) -> None:
    """Record that a known file is here now. Any other that had the path counts as deleted."""
    with library.writing() as db:
        spans = _with_measured_length(library, file_id, contents)
        db.execute(
            "UPDATE files SET presence = 'deleted' "
            "WHERE root_id = ? AND path = ? AND presence != 'deleted' AND id != ?",
            [file.root.id, file.relative, file_id],
        )
        updated = db.execute(
            f"UPDATE files SET (root_id, {_READ_COLUMNS}) = (roots.id, ?, ?, ?, ?, ?, ?, 0), "
            "duration = coalesce(nullif(?, 0), duration), presence = 'present' "
            "FROM roots WHERE roots.id = ? AND files.id = ?",
            [*_as_read(file, contents), contents.metadata.duration, file.root.id, file_id],
        )
        if not updated.rowcount:
            return
        db.execute(
            "UPDATE files SET root_id = ?, path = ? WHERE retired_from = ?", [*file.place, file_id]
        )
        update_tracks(library, file_id, spans)


def _with_measured_length(library: Library, file_id: int, contents: Contents) -> list[FileTrack]:
    """The file's tracks, with the length that analysis measured if the header is still wrong."""
    *spans, last = contents.spans
    measured = library.value(
        "SELECT start + tracks.duration FROM tracks JOIN files ON files.id = file_id "
        "WHERE file_id = ? AND \"end\" IS NULL AND problem = '' AND files.duration = ? "
        "AND abs(start + tracks.duration - files.duration) > 1",
        [file_id, contents.metadata.duration],
    )
    if measured and last.end is None and measured > last.start:
        last = last._replace(metadata=last.metadata._replace(duration=measured - last.start))
    return [*spans, last]


def _as_read(file: FoundFile, contents: Contents) -> list[object]:
    problems = json.dumps(contents.sheet_problems) if contents.sheet_problems else None
    return [file.relative, file.size, file.modified_ns, file.sheets.stamp, contents.sheet, problems]


def sheet_problems(library: Library) -> dict[bytes, str]:
    """What is wrong with each faulty CUE sheet, by its path or that of the file that embeds it."""
    rows = library.rows(
        "SELECT CAST(roots.path || files.path AS BLOB), sheet_problems FROM files JOIN roots "
        "ON roots.id = root_id WHERE sheet_problems IS NOT NULL AND presence = 'present'"
    )
    return {
        os.path.join(os.path.dirname(path), os.fsencode(name)): problem
        for path, problems in rows
        for name, problem in json.loads(problems)
    }


def set_presence(library: Library, file_ids: Iterable[int], presence: Presence) -> None:
    """Set the files' presence. A deleted file stays deleted while another has its path."""
    with library.writing() as db:
        changes = [(presence, file_id) for file_id in file_ids]
        db.conn.executemany("UPDATE OR IGNORE files SET presence = ? WHERE id = ?", changes)


def file_of(library: Library, track_id: int) -> FileDetails | None:
    row = library.rows(
        "SELECT (SELECT path FROM roots WHERE id = root_id), path, duration, encoding, sheet "
        f"FROM files {_OF_TRACK}",
        [track_id],
    ).fetchone()
    return FileDetails._make(row) if row else None


def set_encoding(library: Library, track_id: int, encoding: str) -> None:
    """Have the next scan read the track's file in this encoding."""
    with library.writing() as db:
        db.execute(
            f"UPDATE files SET encoding = ?, needs_reading = 1 {_OF_TRACK}", [encoding, track_id]
        )
