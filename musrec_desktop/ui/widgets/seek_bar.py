"""A slider drawn as a waveform, which shows the time under the pointer."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from musrec_desktop.text import clock
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.controls import Slider

_HEIGHT_PX = 40
_MAX_BAR_PX = 28
_MIN_BAR_PX = 2
_BAR_WIDTH_PX = 2
_BAR_STEP_PX = 3


class SeekBar(Slider):
    """The slider of the playing position, in milliseconds. It seeks when a drag ends."""

    def __init__(self, seek: Callable[[int], object]) -> None:
        super().__init__("Position", seek)
        self.setTracking(False)
        self.setSingleStep(5_000)
        self.setPageStep(30_000)
        self.setFixedHeight(_HEIGHT_PX)
        self.setMouseTracking(True)
        self.levels: Sequence[float] = ()
        self._pointer: float | None = None

    @property
    def hovered_time(self) -> str:
        return "" if self._pointer is None else clock(self._value_at(self._pointer) // 1000)

    def show_waveform(self, levels: Sequence[float]) -> None:
        """Show levels from 0 to 1, evenly spaced in time. Without any, the bar is flat."""
        self.levels = levels
        self.update()

    def show_value(self, value: int, maximum: int) -> None:
        """Show the position once it reaches another bar: repainting costs more than playing."""
        step = max(1, maximum * _BAR_STEP_PX // self.width())
        if maximum != self.maximum() or value // step != self.value() // step:
            super().show_value(value, maximum)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(event.button() == Qt.MouseButton.LeftButton)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().x()
        if self.isSliderDown():
            self.setSliderPosition(self._value_at(self._pointer))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count = max(1, self.width() // _BAR_STEP_PX)
        levels = np.asarray(self.levels or [0.0])
        levels = np.interp(np.linspace(0, len(levels) - 1, count), range(len(levels)), levels)
        heights = np.maximum(_MIN_BAR_PX, 2 * np.round(levels * _MAX_BAR_PX / 2))
        bars = [
            QRectF(number * _BAR_STEP_PX, (_HEIGHT_PX - height) // 2, _BAR_WIDTH_PX, height)
            for number, height in enumerate(heights.tolist())
        ]
        played = round(count * self.sliderPosition() / max(1, self.maximum()))
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, some in [("accent", bars[:played]), ("faint", bars[played:])]:
                painter.setBrush(theme.COLOURS[colour])
                painter.drawRects(some)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(theme.COLOURS["accent"])
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self._pointer is not None and self.isEnabled():
                self._draw_pointer(painter, min(max(0, self._pointer), self.width() - 1))

    def _draw_pointer(self, painter: QPainter, x: float) -> None:
        """Draw a line under the mouse, with the time at that point above it."""
        painter.setFont(theme.font(0.9))
        metrics = painter.fontMetrics()
        width = metrics.horizontalAdvance(self.hovered_time) + 12
        label = QRectF(min(max(0, x - width / 2), self.width() - width), 0, width, metrics.height())
        painter.fillRect(QRectF(x, 0, 1, _HEIGHT_PX), theme.COLOURS["text"])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.COLOURS["text"])
        painter.drawRoundedRect(label, 4, 4)
        painter.setPen(theme.COLOURS["page"])
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, self.hovered_time)

    def _value_at(self, x: float) -> int:
        return round(self.maximum() * min(1, max(0, x / self.width())))
