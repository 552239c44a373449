"""Lines of lyrics, which follow the song if they are timed."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QEasingCurve, QModelIndex, QPropertyAnimation, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import Index
from musrec_desktop.ui.widgets.properties import set_properties

_SCROLL_MS = 350
_PADDING_PX = 7
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


class LyricsView(QListWidget):
    sought = Signal(int)  # the time of a line that was clicked, in milliseconds

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        set_properties(self, objectName="lyrics", accessibleName="Lyrics")
        self.starts_ms: Sequence[int] = ()
        self.sung_row = -1
        self.setItemDelegate(_LineDelegate(self))
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scrolling = QPropertyAnimation(self.verticalScrollBar(), b"value", self)
        self._scrolling.setDuration(_SCROLL_MS)
        self._scrolling.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.clicked.connect(self._seek)
        self.activated.connect(self._seek)

    def show_lines(self, lines: Sequence[str], starts_ms: Sequence[int]) -> None:
        self.starts_ms, self.sung_row = starts_ms, -1
        self.setFont(theme.font(1.45, bold=True) if starts_ms else theme.font(1.15))
        self.clear()
        self.addItems(list(lines))

    def follow(self, milliseconds: int) -> None:
        """Highlight the line sung at this time, and scroll to it unless the mouse is here."""
        if (row := bisect_right(self.starts_ms, milliseconds) - 1) != self.sung_row:
            self.sung_row = row
            self.viewport().update()
            if not self.underMouse():
                top = self.visualItemRect(self.item(max(0, row))).top() + self.verticalOffset()
                self._scrolling.stop()
                self._scrolling.setEndValue(max(0, top - self.height() // 3))
                self._scrolling.start()

    def is_sung(self, row: int) -> bool:
        """Whether a line is being sung. A translation shares its line's time, and so is too."""
        return self.sung_row >= 0 and self.starts_ms[row] == self.starts_ms[self.sung_row]

    def _seek(self, index: QModelIndex) -> None:
        if self.starts_ms:
            self.sought.emit(self.starts_ms[index.row()])


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, view: LyricsView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._view.viewport().width(), 0)
        height = option.fontMetrics.boundingRect(room, _WRAPPED, index.data() or " ").height()
        return QSize(room.width(), height + _PADDING_PX * (2 if self._view.starts_ms else 1))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_lit = not self._view.starts_ms or self._view.is_sung(index.row())
        has_focus = self._view.starts_ms and option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setFont(option.font)
        painter.setOpacity(1 if is_lit else 0.7)
        painter.setPen(theme.COLOURS["text" if is_lit else "accent" if has_focus else "muted"])
        painter.drawText(option.rect, _WRAPPED, index.data())
        painter.restore()
