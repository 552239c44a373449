"""Widgets in a row that wraps."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

_GAP_PX = 6


class Flow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.widgets: Sequence[QWidget] = []
        self._sizes: list[tuple[int, int]] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_widgets(self, widgets: Sequence[QWidget]) -> None:
        for widget in self.widgets:
            widget.hide()
            widget.deleteLater()
        self.widgets = widgets
        for widget in widgets:
            widget.setParent(self)
        self.measure()
        for widget in widgets:
            widget.show()
        self.setVisible(bool(widgets))
        self.updateGeometry()

    def measure(self) -> None:
        """Arrange the widgets by their sizes now, which may have changed with their text."""
        hints = (widget.sizeHint().expandedTo(widget.minimumSize()) for widget in self.widgets)
        self._sizes = [(hint.width(), hint.height()) for hint in hints]
        self._arrange()
        self.updateGeometry()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        bottom = max((y + height for _, y, _, height in self._areas(width)), default=0)
        return bottom + self.contentsMargins().bottom()

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.updateGeometry()

    def _arrange(self) -> None:
        for widget, area in zip(self.widgets, self._areas(self.width()), strict=True):
            widget.setGeometry(*area)

    def _areas(self, room: int) -> Iterator[tuple[int, int, int, int]]:
        margins = self.contentsMargins()
        left, right = margins.left(), room - margins.right()
        x, y, row_height = left, margins.top(), 0
        for width, height in self._sizes:
            if x > left and x + width > right:
                x, y, row_height = left, y + row_height + _GAP_PX, 0
            yield x, y, width, height
            x, row_height = x + width + _GAP_PX, max(row_height, height)
