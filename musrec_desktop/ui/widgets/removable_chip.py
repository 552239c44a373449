"""A chip with a cross that removes it."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.chips import Chip

_CROSS, _CLICKABLE = 12, 26  # widths


class RemovableChip(Chip):
    solid_colours = "tint", "text"

    def __init__(
        self, name: str, act: Callable[[], object], remove: Callable[[], object], hint: str = ""
    ) -> None:
        super().__init__(name, act, hint=hint or name)
        self._remove = remove

    def figure_width(self) -> int:
        return _CROSS + 4

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        icons.icon("x-bold", "muted").paint(painter, area.adjusted(area.width() - _CROSS, 0, 0, 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = event.position().x() > self.width() - _CLICKABLE
        if on_cross and event.button() == Qt.MouseButton.LeftButton:
            self._remove()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        else:
            super().keyPressEvent(event)
