"""Painting helpers for lists and labels: elided text and highlights."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from musrec_desktop.ui.widgets import theme

Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def draw_line(
    painter: QPainter, area: QRect, text: str, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(theme.COLOURS[colour])
    painter.drawText(
        area,
        align,
        painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width()),
    )


def highlight(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """Paint the rounded background of an item that is selected or under the mouse."""
    selected = option.state & QStyle.StateFlag.State_Selected
    if selected or option.state & QStyle.StateFlag.State_MouseOver:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.COLOURS["tint" if selected else "raised"])
        painter.drawRoundedRect(option.rect, 8, 8)
