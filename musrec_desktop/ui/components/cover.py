"""One track's cover."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from musrec_desktop.service.records import Track
from musrec_desktop.ui.state.covers import Covers


class Cover(QWidget):
    def __init__(self, covers: Covers, side: int) -> None:
        super().__init__()
        self._covers = covers
        self._track: Track | None = None
        self.setFixedSize(side, side)
        self.setAccessibleName("Cover")
        covers.loaded.connect(self.update)

    def show_track(self, track: Track | None) -> None:
        self._track = track
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._covers.draw(painter, self.rect(), self._track)
