"""Chips: small rounded buttons. That of an inferred tag is outlined and shows its strength."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.labels import menu_text, tooltip
from musrec_desktop.ui.widgets.painting import draw_line
from musrec_desktop.ui.widgets.properties import set_properties

_MAX_NAME_PX = 170
_PADDING_PX = 10
_CROSS_PX = 12
_CROSS_TARGET_PX = 26


class Chip(QAbstractButton):
    solid_colours = "accent", "on_accent"

    def __init__(
        self, name: str, act: Callable[[], object], *, strength: float | None = None, hint: str = ""
    ) -> None:
        """`strength`, from 0 to 100, marks an inferred tag."""
        super().__init__()
        set_properties(self, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.name, self.strength = name, strength
        self._figure = "" if strength is None else f"  {strength:.0f}%"
        self.setText(menu_text(name))
        self.setAccessibleName(name if strength is None else f"{name}, inferred,{self._figure}")
        self.setToolTip(tooltip(hint))
        self.setFont(theme.font(0.92))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: act())

    def sizeHint(self) -> QSize:
        text = min(_MAX_NAME_PX, self.fontMetrics().horizontalAdvance(self.name) + 2)
        return QSize(text + 2 * _PADDING_PX + self.figure_width(), self.fontMetrics().height() + 9)

    def figure_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self._figure)

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        painter.setPen(theme.COLOURS["muted"])
        painter.drawText(
            area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, self._figure
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        solid, active = self.strength is None, self.hasFocus() or self.underMouse()
        fill, ink = self.solid_colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.COLOURS["text" if active else fill if solid else "faint"], 1))
            painter.setBrush(theme.COLOURS[fill] if solid else Qt.BrushStyle.NoBrush)
            radius = self.height() / 2 - 0.5
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius
            )
            area = self.rect().adjusted(_PADDING_PX, 0, -_PADDING_PX, 0)
            self.draw_figure(painter, area)
            area.adjust(0, 0, -self.figure_width(), 0)
            draw_line(painter, area, self.name, ink if solid else "text")


class LinkChip(Chip):
    """A grey chip that opens a page or a menu."""

    solid_colours = "raised", "text"


class RemovableChip(Chip):
    solid_colours = "tint", "text"

    def __init__(
        self, name: str, act: Callable[[], object], remove: Callable[[], object], hint: str = ""
    ) -> None:
        super().__init__(name, act, hint=hint or name)
        self._remove = remove

    def figure_width(self) -> int:
        return _CROSS_PX + 4

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        icons.icon("x-bold", "muted").paint(
            painter, area.adjusted(area.width() - _CROSS_PX, 0, 0, 0)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_cross = event.position().x() > self.width() - _CROSS_TARGET_PX
        if on_cross and event.button() == Qt.MouseButton.LeftButton:
            self._remove()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        else:
            super().keyPressEvent(event)
