"""Collecting garbage on the UI thread only, since Qt objects must not die on any other."""

import gc

from PySide6.QtCore import QObject, Qt, QTimer

_CHECK_MS, _NEW_OBJECTS = 2000, 3000
_BULK, _YOUNG_BETWEEN_FULL = 30_000, 100


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, timerType=Qt.TimerType.VeryCoarseTimer)
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(_CHECK_MS)

    def _collect(self) -> None:
        young, _, since_full = gc.get_count()
        if young > _BULK:
            gc.freeze()  # so many are the library's tracks: walking them would stall the window
        elif young > _NEW_OBJECTS:
            gc.collect(2 if since_full > _YOUNG_BETWEEN_FULL else 1)
