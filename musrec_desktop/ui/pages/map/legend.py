"""What the map's colours mean."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent

from musrec_desktop.ui.listings.map_colours import Colouring
from musrec_desktop.ui.pages.map.painter import class_colours
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Text

_DOT, _GAP = 10, 6


class Legend(Flow):
    def show_colouring(self, colouring: Colouring | None) -> None:
        entries = []
        if colouring:
            entries = [_Entry(label, colouring, at) for at, label in enumerate(colouring.labels)]
            if (colouring.classes < 0).any():
                entries.append(
                    _Entry("unknown" if colouring.is_ordered else "other", colouring, -1)
                )
        self.show_widgets(entries)


class _Entry(Text):
    def __init__(self, label: str, colouring: Colouring, number: int) -> None:
        super().__init__(label)
        self._colouring, self._number = colouring, number
        self.setWordWrap(False)
        self.setContentsMargins(_DOT + _GAP, 0, _GAP, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(class_colours(self._colouring)[self._number])
            painter.drawEllipse(0, (self.height() - _DOT) // 2, _DOT, _DOT)
