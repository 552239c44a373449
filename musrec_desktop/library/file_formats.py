"""How files are encoded, and whether they hold a picture. Each is read once, and remembered."""

import json
from collections.abc import Collection
from contextlib import suppress
from sqlite3 import OperationalError
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.missing import FROM_TRACKS

_FILES_PER_WRITE = 200


class FileFormat(NamedTuple):
    codec: str = ""  # empty if the file cannot be read
    sample_rate: int = 0
    bits: int = 0  # per sample; 0 for a lossy codec
    bitrate: float = 0.0  # bits a second
    has_picture: bool = False

    def __str__(self) -> str:
        depth = f" {self.bits}/{self.sample_rate / 1000:g}" if self.bits else ""
        return self.codec + depth

    @property
    def shown_bitrate(self) -> str:
        return f"{self.bitrate / 1000:,.0f} kbit/s" if self.bitrate else ""


def file_formats(library: Library, track_ids: Collection[int]) -> dict[int, FileFormat]:
    """The format of each track's file. It opens those that are new or have changed."""
    rows = library.rows(
        "SELECT tracks.id, files.id, files.modified_ns, CAST(roots.path || files.path AS BLOB), "
        f"files.duration, {', '.join(FileFormat._fields)} {FROM_TRACKS} LEFT JOIN file_formats AS "
        "known ON (known.id, known.modified_ns) = (files.id, files.modified_ns) "
        f"WHERE tracks.id {IN_IDS}",
        [json.dumps(list(track_ids))],
    ).fetchall()
    by_file = {row[1]: FileFormat._make(row[5:]) for row in rows if row[5]}
    unread = list({row[1:5] for row in rows if row[1] not in by_file})
    for start in range(0, len(unread), _FILES_PER_WRITE):
        batch = unread[start : start + _FILES_PER_WRITE]
        by_file |= {file_id: _read(path, seconds) for file_id, _, path, seconds in batch}
        with suppress(OperationalError), library.writing() as db:  # the library may be read-only
            db.conn.executemany(
                "REPLACE INTO file_formats SELECT id, ?, ?, ?, ?, ?, ? FROM files WHERE id = ?",
                [(modified_ns, *by_file[one], one) for one, modified_ns, _, _ in batch],
            )
    return {row[0]: by_file[row[1]] for row in rows}


def _read(path: bytes, seconds: float) -> FileFormat:
    from musrec_desktop.metadata.ffmpeg import read_format  # the window starts without PyAV

    with suppress(UserError, OSError):
        found = read_format(path, seconds)
        return FileFormat._make(getattr(found, name) for name in FileFormat._fields)
    return FileFormat()
