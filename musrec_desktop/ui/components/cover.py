"""A cover, and a background tinted from one."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from musrec_desktop.library.fields import Track
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.artwork import Artwork


class Cover(QWidget):
    def __init__(self, covers: Covers, side: int) -> None:
        super().__init__()
        self._covers, self._artwork = covers, Artwork()
        self._act: Callable[[], object] | None = None
        self.setFixedSize(side, side)
        self.setAccessibleName("Cover")
        covers.loaded.connect(self.update)

    def on_click(self, act: Callable[[], object], hint: str) -> None:
        self._act = act
        self.setToolTip(hint)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._act and event.button() == Qt.MouseButton.LeftButton:
            self._act()

    def show_track(self, track: Track | None) -> None:
        self.show_artwork(Artwork((track.id,) if track else ()))

    def show_artwork(self, artwork: Artwork) -> None:
        self._artwork = artwork
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._covers.draw(painter, self.rect(), self._artwork)


class Backdrop(QWidget):
    """A rounded background in an artwork's main colour; without an artwork, none."""

    def __init__(self, covers: Covers) -> None:
        super().__init__()
        self._covers = covers
        self._artwork: Artwork | None = None
        covers.loaded.connect(self._on_covers_loaded)

    def tint_from(self, artwork: Artwork | None) -> None:
        if artwork != self._artwork:
            self._artwork = artwork
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._artwork:
            gradient = QLinearGradient(0, 0, self.width(), self.height())
            gradient.setColorAt(0, self._covers.tint(self._artwork))
            gradient.setColorAt(1, theme.COLOURS["panel"])
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(gradient)
                painter.drawRoundedRect(self.rect(), 14, 14)

    def _on_covers_loaded(self) -> None:
        if self._artwork:
            self.update()
