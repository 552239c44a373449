"""A few rotating copies of the library, and going back to one."""

import shutil
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

from musrec_desktop.errors import DamagedLibraryError, UserError
from musrec_desktop.files import replacing
from musrec_desktop.library.database import Library, backup_folder

_KEPT, _SECONDS_APART = 3, 20 * 3600


def backups(path: Path) -> list[Path]:
    """Newest first."""
    return sorted(
        backup_folder(path).glob("[!.]*.db"), key=lambda copy: copy.stat().st_mtime, reverse=True
    )


def back_up_if_due(library: Library) -> None:
    """A damaged library is never copied, or it would push out the good copies."""
    daily = [copy for copy in backups(library.path) if copy.name.startswith("daily-")]
    has_recent = daily and time.time() - daily[0].stat().st_mtime < _SECONDS_APART
    if has_recent or not library.value("SELECT 1 FROM tracks"):
        return
    if library.value("PRAGMA quick_check(1)") != "ok":
        raise DamagedLibraryError(library.path)
    for draft in backup_folder(library.path).glob(".musrec-*"):
        if time.time() - draft.stat().st_mtime > _SECONDS_APART:
            draft.unlink()  # left by a crash
    library.back_up(backup_folder(library.path) / f"daily-{_now()}.db")
    for copy in daily[_KEPT - 1 :]:
        copy.unlink()


def is_in_use(path: Path) -> bool:
    """Whether a window or a command has the library open."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=0)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def restore(path: Path) -> Path:
    """Set the library aside and put its newest backup in its place. Returns where it was set."""
    if not (copies := backups(path)):
        raise UserError(f"There is no backup of {path}; move it away to start afresh")
    aside = path.with_name(f"{path.name}.set-aside-{_now()}")
    with replacing(path) as draft:
        shutil.copyfile(copies[0], draft)
        for suffix in ("-wal", "-shm", ""):
            if (part := Path(f"{path}{suffix}")).exists():
                part.rename(f"{aside}{suffix}")
    return aside


def _now() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}"
