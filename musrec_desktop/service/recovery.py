"""Opening the library, backing it up and going back to a backup."""

import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.library.backups import back_up_if_due, backups, restore
from musrec_desktop.library.database import Library, default_path

__all__ = ["back_up_if_due", "back_up_on_closing", "default_path", "newest_backup_time", "restore"]


def back_up_on_closing(library: Library) -> None:
    """A failure is ignored, since the next start tries again and reports it."""
    with suppress(UserError, OSError, sqlite3.Error):
        back_up_if_due(library)


def newest_backup_time(library_path: Path) -> datetime | None:
    copies = backups(library_path)
    return datetime.fromtimestamp(copies[0].stat().st_mtime) if copies else None
