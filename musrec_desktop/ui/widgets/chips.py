"""Tags as chips: known ones solid, inferred ones outlined and showing their strength."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.labels import menu_text, tooltip
from musrec_desktop.ui.widgets.painting import draw_line
from musrec_desktop.ui.widgets.properties import set_properties

_WIDEST_NAME, _SIDE = 170, 10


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
        text = min(_WIDEST_NAME, self.fontMetrics().horizontalAdvance(self.name) + 2)
        return QSize(text + 2 * _SIDE + self.figure_width(), self.fontMetrics().height() + 9)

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
            area = self.rect().adjusted(_SIDE, 0, -_SIDE, 0)
            self.draw_figure(painter, area)
            area.adjust(0, 0, -self.figure_width(), 0)
            draw_line(painter, area, self.name, ink if solid else "text")


class Link(Chip):
    """A chip that is not a tag."""

    solid_colours = "raised", "text"
