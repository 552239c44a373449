"""A chart of bars, each of which may be a stack of several series."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from musrec_desktop.arrays import Floats
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import CENTRE, draw_line

_MAX_BAR_PX = 56
_LABEL_GAP_PX = 14
_MIN_VISIBLE_PX = 2
_DIMMED = 0.55  # the opacity of the bars that are not pointed at
_HUES = (250, 25, 165, 335, 205, 45)


def series_colour(number: int | None) -> QColor:
    """The colour of one of several series, or grey for None, which stands for all the rest."""
    if number is None:
        return theme.COLOURS["line"]
    return QColor.fromHsl(_HUES[number % len(_HUES)], 150, 165 if theme.is_dark() else 145)


class Bars(NamedTuple):
    values: Floats = np.zeros((0, 1))  # shaped (bars, series); of several, the last is the rest
    labels: Sequence[str] = ()  # under the bars, as many as fit
    captions: Sequence[str] = ()  # shown for the bar that is pointed at
    can_open: bool = False


class BarChart(QWidget):
    """Its top line describes the bar under the mouse, which the arrow keys also move through."""

    opened = Signal(int)  # a bar

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bars, self._summary = Bars(), ""
        self._pointed: int | None = None

    @property
    def caption(self) -> str:
        return self._summary if self._pointed is None else self.bars.captions[self._pointed]

    def show_bars(self, bars: Bars, summary: str) -> None:
        """`summary` is the top line while no bar is pointed at."""
        self.bars, self._summary = bars, summary
        shape = Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if bars.can_open else shape.ArrowCursor)
        self._point_at(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(int(event.position().x() / self.width() * len(self.bars.values)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._open()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self._point_at(0 if self._pointed is None else self._pointed + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(0.92))
            line = painter.fontMetrics().height()
            colour = "accent" if self.hasFocus() else "muted" if self._pointed is None else "text"
            draw_line(painter, QRect(0, 0, self.width(), line), self.caption, colour)
            plot = self.rect().adjusted(0, line + 10, 0, -line - 6)
            painter.fillRect(0, plot.bottom() + 1, self.width(), 1, theme.COLOURS["line"])
            if len(self.bars.values):
                self._draw_labels(painter, self.height() - line, line)
                self._draw_bars(painter, plot)

    def _draw_bars(self, painter: QPainter, plot: QRect) -> None:
        values = self.bars.values
        pitch, series = self.width() / len(values), values.shape[1]
        width = min(_MAX_BAR_PX, 0.78 * pitch)
        heights = values * plot.height() / (values.sum(axis=1).max() or 1)
        colours = [*map(series_colour, range(series - 1)), series_colour(None)]
        if series == 1:
            heights = np.where(values > 0, np.maximum(heights, _MIN_VISIBLE_PX), 0)
            colours = [theme.COLOURS["accent"]]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for at, stack in enumerate(heights.tolist()):
            painter.setOpacity(1 if self._pointed in (None, at) else _DIMMED)
            left, top = (at + 0.5) * pitch - width / 2, plot.bottom() + 1.0
            for colour, height in zip(colours, stack, strict=True):
                top -= height
                if height > 1:
                    painter.setBrush(colour)
                    painter.drawRoundedRect(QRectF(left, top, width, height - 1), 2, 2)

    def _draw_labels(self, painter: QPainter, top: int, height: int) -> None:
        labels, pitch = self.bars.labels, self.width() / len(self.bars.values)
        widths = [painter.fontMetrics().horizontalAdvance(label) + 2 for label in labels]
        free_from = 0
        for at in range(0, len(labels), ceil((max(widths) + _LABEL_GAP_PX) / pitch)):
            left = min(
                max(0, round((at + 0.5) * pitch - widths[at] / 2)), self.width() - widths[at]
            )
            if left >= free_from:
                draw_line(
                    painter, QRect(left, top, widths[at], height), labels[at], "muted", CENTRE
                )
                free_from = left + widths[at] + 4

    def _point_at(self, bar: int | None) -> None:
        last = len(self.bars.values) - 1
        self._pointed = None if bar is None or last < 0 else min(max(0, bar), last)
        self.setAccessibleDescription(self.caption)
        self.update()

    def _open(self) -> None:
        if self._pointed is not None and self.bars.can_open:
            self.opened.emit(self._pointed)
