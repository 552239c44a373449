"""Telling the user what went wrong, and keeping a log of what was not expected."""

import logging
import sqlite3
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from musrec_desktop.errors import NotSavedError, UserError, describe, is_damage
from musrec_desktop.library.backups import newest_backup_time
from musrec_desktop.ui.dialogs.basic import message_box

_log = logging.getLogger("musrec")


def log_path() -> Path:
    return platformdirs.user_log_path("musrec") / "musrec.log"


def start_log() -> None:
    log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(
        log_path(), maxBytes=500_000, backupCount=2, encoding="utf-8", errors="replace", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _log.addHandler(handler)


def damage_box(parent: QWidget | None, library_path: Path) -> QMessageBox:
    """The message about a damaged library. Accepting it asks for the newest backup."""
    text = f"The library {library_path} is damaged. Your music files are not affected.\n\n"
    if not (when := newest_backup_time(library_path)):
        return message_box(
            parent, text + "There is no backup. Move the library away to start afresh."
        )
    box = message_box(
        parent,
        text + f"musrec can set it aside and go back to the backup of {when:%Y-%m-%d %H:%M} or, "
        "if that is damaged too, to an earlier one.",
    )
    box.addButton("Restore the backup", QMessageBox.ButtonRole.AcceptRole)
    return box


class ErrorReporter(QObject):
    def __init__(self, window: QWidget, library_path: Path) -> None:
        super().__init__(window)
        self._window, self._library_path = window, library_path
        self.restore_wanted = False
        self.box: QMessageBox | None = None
        self._told: set[str] = set()
        # Each message's details and whether it is about damage. The first is being shown.
        self._waiting: dict[str, tuple[str, bool]] = {}

    def report(self, error: BaseException) -> None:
        """Queue a message box. A repeating fault is shown only once, unless it lost work."""
        cause = error.reason if isinstance(error, NotSavedError) else error
        text, details = describe(error), ""
        if not isinstance(cause, UserError):
            _log.error("%s", text, exc_info=cause)
        if not isinstance(cause, UserError | OSError | MemoryError | sqlite3.DatabaseError):
            text = f"Something unexpected went wrong: {text}\n\nThe details are in {log_path()}"
            details = "".join(traceback.format_exception(cause))
        if text in self._told or text in self._waiting:
            return
        if error is cause and (is_damage(error) or not isinstance(error, UserError | OSError)):
            self._told.add(text)
        self._waiting[text] = details, is_damage(cause)
        if len(self._waiting) == 1:
            self._open_box()

    def _open_box(self) -> None:
        text, (details, damaged) = next(iter(self._waiting.items()))
        if damaged:
            self.box = damage_box(self._window, self._library_path)
            self.box.accepted.connect(self._close_to_restore)
        else:
            self.box = message_box(self._window, text, details)
        self.box.finished.connect(self._on_box_closed)
        self.box.open()

    def _on_box_closed(self) -> None:
        del self._waiting[next(iter(self._waiting))]
        if self._waiting and not self.restore_wanted:
            self._open_box()

    def _close_to_restore(self) -> None:
        self.restore_wanted = True
        self._window.close()
