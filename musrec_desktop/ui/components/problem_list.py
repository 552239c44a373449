"""Files that could not be read: each one's name and folder, and the reason."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QSize, QStringListModel, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from musrec_desktop.library.problems import Problem
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.painting import Index, draw_line, highlight
from musrec_desktop.ui.widgets.properties import set_properties

_PADDING_PX = 8
_ICON_PX = 24


class ProblemList(QListView):
    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        set_properties(self, accessibleName="Problems")
        self.lines = QStringListModel(self)
        self.setModel(self.lines)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_ProblemDelegate(self))

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self.lines.setStringList([f"{path}\n{reason}" for path, reason in problems])


class _ProblemDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 3 * option.fontMetrics.height() + 2 * _PADDING_PX)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        path, _, reason = index.data().partition("\n")
        folder, name = os.path.split(path.rstrip(os.sep))
        painter.save()
        highlight(painter, option)
        area = option.rect.adjusted(_PADDING_PX, _PADDING_PX, -_PADDING_PX, -_PADDING_PX)
        icons.icon("warning-circle", "muted").paint(painter, area.x(), area.y(), _ICON_PX, _ICON_PX)
        line = area.adjusted(_ICON_PX + _PADDING_PX, 0, 0, -2 * area.height() // 3)
        painter.setFont(theme.font(bold=True))
        draw_line(painter, line, name, "text")
        painter.setFont(theme.font(0.92))
        draw_line(painter, line.translated(0, line.height()), reason, "text")
        folder = painter.fontMetrics().elidedText(
            folder, Qt.TextElideMode.ElideMiddle, line.width()
        )
        draw_line(painter, line.translated(0, 2 * line.height()), folder, "muted")
        painter.restore()
