"""A read-only table of text, however long."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from musrec_desktop.ui.widgets.painting import LEFT, Index
from musrec_desktop.ui.widgets.properties import set_properties


class TextTable(QTableView):
    def __init__(self, name: str, titles: Sequence[str]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.texts = _TextModel(titles)
        self.setModel(self.texts)
        set_properties(
            self,
            accessibleName=name,
            tabKeyNavigation=False,
            selectionMode=QTableView.SelectionMode.NoSelection,
        )
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(LEFT)

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.texts.beginResetModel()
        self.texts.rows = rows
        self.texts.endResetModel()


class _TextModel(QAbstractTableModel):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.titles = titles
        self.rows: Sequence[Sequence[str]] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return (
            self.rows[index.row()][index.column()] if role == Qt.ItemDataRole.DisplayRole else None
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        return (
            self.titles[section]
            if (orientation, role) == (Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
            else None
        )
