"""Qt's application, which on macOS is also told of the files that Finder opens."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_GATHER_MS = 100  # each file of a selection comes in an event of its own


class Application(QApplication):
    paths_opened = Signal(list)

    def __init__(self) -> None:
        # macOS announces a program's arguments as opened files too, and Qt drops those it knows.
        super().__init__(sys.orig_argv if sys.platform == "darwin" else ["musrec"])
        self._paths: list[Path] = []
        self._gathering = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gathering.timeout.connect(self._announce)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._gathering.start()
            return True
        return super().event(event)

    def _announce(self) -> None:
        paths, self._paths = self._paths, []
        self.paths_opened.emit(paths)
