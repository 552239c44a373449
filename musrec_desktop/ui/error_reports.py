"""Telling the user what went wrong, and keeping a log of what was not expected."""

import logging
import sqlite3
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from musrec_desktop.errors import UserError, describe
from musrec_desktop.ui.dialogs import message_box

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


class ErrorReporter(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.box: QMessageBox | None = None
        self._told: set[str] = set()

    def report(self, error: BaseException) -> None:
        """One box at a time, and a fault that keeps coming back is told once."""
        text, details = describe(error), ""
        if not isinstance(error, UserError):
            _log.error("%s", text, exc_info=error)
        if not isinstance(error, UserError | OSError | sqlite3.DatabaseError):
            text = f"Something unexpected went wrong: {text}\n\nThe details are in {log_path()}"
            details = "".join(traceback.format_exception(error))
        if text in self._told or (self.box and self.box.isVisible()):
            return
        if not isinstance(error, UserError | OSError):
            self._told.add(text)
        self.box = message_box(self._window, text, details)
        self.box.open()
