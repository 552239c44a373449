"""A few rotating copies of the library, and going back to one."""

import os
import shutil
import sqlite3
import threading
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import (
    DRAFT_PREFIX,
    atomic_write,
    remove_abandoned_drafts,
    remove_if_abandoned,
)
from musrec_desktop.library.database import (
    Library,
    backup_folder,
    backups,
    is_intact,
    lock_file,
    read_only_address,
    sqlite_address,
)

_COPIES_KEPT = {"daily": 3, "recent": 2}
_DAILY_INTERVAL_SECONDS = 20 * 3600
_RECENT_GAP_SECONDS = 45 * 60  # leaves a quarter of the hour for the caller's timer
_SMALL_LIBRARY_BYTES = 20_000_000  # a library that is copied in an instant need not wait
_CLOCK_SLACK_SECONDS = 60
# Changes to these either show in `revision` or are not worth a backup.
_UNCOMPARED_TABLES = {
    "files", "tracks", "analyses", "tag_sets", "changed_tracks", "stand_ins",
    "similar_lists", "arrays", "map_points", "lookups", "settings", "imported_listens",
    "file_formats", "covers", "written_pictures",
}  # fmt: skip

_backing_up = threading.Lock()


class Restored(NamedTuple):
    backup: Path
    set_aside: Path | None  # where the library went, if there was one
    damaged: list[Path]  # newer backups that were passed over

    def __str__(self) -> str:
        when = datetime.fromtimestamp(self.backup.stat().st_mtime)
        lines = [f"The backup {copy.name} is damaged too." for copy in self.damaged]
        lines.append(f"Restored the backup of {when:%Y-%m-%d %H:%M}.")
        if self.set_aside:
            lines.append(f"The old library is now {self.set_aside}")
        return " ".join(lines)


def back_up_if_due(library: Library) -> None:
    """Back up the library if it has changed; a large one at most hourly. Cheap to call often.

    Recent copies rotate apart from daily ones, so a busy day never pushes out yesterday's.
    """
    with _backing_up:
        remove_abandoned_drafts()
        folder = backup_folder(library.path)
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):
            remove_if_abandoned(draft)
        if _is_due(library):
            daily = _of_kind(library, "daily")
            kind = "recent" if daily and _age(daily[0]) < _DAILY_INTERVAL_SECONDS else "daily"
            library.back_up(folder / f"{kind}-{_now()}.db")
            for copy in _of_kind(library, kind)[_COPIES_KEPT[kind] :]:
                copy.unlink(missing_ok=True)


def is_in_use(path: Path) -> bool:
    """Whether a window or a command has the library open."""
    return _is_locked(path) or _is_locked(lock_file(path))


def _is_locked(path: Path) -> bool:
    address = f"{sqlite_address(path)}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=0)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def restore(path: Path) -> Restored:
    """Set the library aside and put its newest intact backup in its place."""
    copies = backups(path)
    if not (backup := next(filter(is_intact, copies), None)):
        lack = f"Every backup of {path} is damaged" if copies else f"There is no backup of {path}"
        raise UserError(f"{lack}; move the library away to start afresh")
    target = Path(os.path.realpath(path))  # SQLite keeps its side files beside a link's target
    aside = target.with_name(f"{target.name}.set-aside-{_now()}")
    with atomic_write(target) as draft:
        shutil.copyfile(backup, draft)
        for suffix in ("-wal", "-shm", "-journal", ""):
            if (part := Path(f"{target}{suffix}")).exists():
                part.rename(f"{aside}{suffix}")
    damaged = copies[: copies.index(backup)]
    for copy in damaged:  # or they would be kept in place of good ones
        copy.rename(copy.with_suffix(".damaged"))
    return Restored(backup, aside if aside.exists() else None, damaged)


def _is_due(library: Library) -> bool:
    if not library.value("SELECT 1 FROM tracks UNION ALL SELECT 1 FROM tag_sets"):
        return False
    copies = backups(library.path)
    if not copies or _fix_future_dates(copies):
        return True
    size = library.value("PRAGMA page_count") * library.value("PRAGMA page_size")
    must_wait = size > _SMALL_LIBRARY_BYTES and _age(copies[0]) < _RECENT_GAP_SECONDS
    return not must_wait and _differs(library, copies[0])


def _fix_future_dates(copies: list[Path]) -> bool:
    """Backdate backups that a wrong clock dated in the future. Returns whether there were any."""
    future = [copy for copy in copies if _age(copy) < -_CLOCK_SLACK_SECONDS]
    for place, copy in enumerate(future):
        when = time.time() - _DAILY_INTERVAL_SECONDS - place
        os.utime(copy, (when, when))
    return bool(future)


def _differs(library: Library, backup: Path) -> bool:
    """Whether the library differs from the backup. New tables are compared by default."""
    tables = [name for name in library.db.table_names() if name not in _UNCOMPARED_TABLES]
    try:
        with closing(sqlite3.connect(sqlite_address(library.path), uri=True)) as db:
            db.execute("ATTACH ? AS copy", [read_only_address(backup)])
            return any(
                db.execute(
                    f'SELECT (SELECT count(*) FROM main."{name}") != count(*) OR EXISTS '
                    f'(SELECT * FROM main."{name}" EXCEPT SELECT * FROM copy."{name}") '
                    f'FROM copy."{name}"'
                ).fetchone()[0]
                for name in tables
            )
    except sqlite3.DatabaseError:  # the backup is damaged, or has an older format
        return True


def _of_kind(library: Library, kind: str) -> list[Path]:
    return [copy for copy in backups(library.path) if copy.name.startswith(f"{kind}-")]


def _age(copy: Path) -> float:
    return time.time() - copy.stat().st_mtime


def _now() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}"


def back_up_on_closing(library: Library) -> None:
    """Back up if due, ignoring failure, since the next start tries again and reports it."""
    with suppress(UserError, OSError, sqlite3.Error):
        back_up_if_due(library)


def newest_backup_time(library_path: Path) -> datetime | None:
    copies = backups(library_path)
    return datetime.fromtimestamp(copies[0].stat().st_mtime) if copies else None
