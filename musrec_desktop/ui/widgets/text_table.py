"""Read-only tables of text, however long, in one of which rows can be ticked."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, groupby
from typing import TypeVar

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.painting import LEFT, Index
from musrec_desktop.ui.widgets.properties import set_properties

Item = TypeVar("Item")


class _TextModel(QAbstractTableModel):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self.titles = titles
        self.rows: Sequence[Sequence[str]] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        text = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:  # as the text may be cut short
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        return (
            self.titles[section]
            if (orientation, role) == (Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
            else None
        )


class _TickModel(_TextModel):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__(titles)
        self.ticks: list[bool] = []

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if self.ticks[index.row()] else Qt.CheckState.Unchecked
        return super().data(index, role)


class TextTable(QTableView):
    def __init__(self, name: str, titles: Sequence[str], model: _TextModel | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._shares: Sequence[int] = ()
        self.texts = model or _TextModel(titles)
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

    def allow_selecting(self, *, several: bool) -> None:
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setHighlightSections(False)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def select_rows(self, rows: Sequence[int]) -> None:
        """Select these rows, which are in order. The first becomes the current one."""
        selection, index, flags = (
            QItemSelection(),
            self.texts.index,
            QItemSelectionModel.SelectionFlag,
        )
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            own = [row for _, row in run]
            selection.select(index(own[0], 0), index(own[-1], self.texts.columnCount() - 1))
        for row in rows[:1]:
            self.selectionModel().setCurrentIndex(index(row, 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def set_widths(self, widths: Mapping[int, int]) -> None:
        """Fix these columns' widths, in pixels. The others share what is left."""
        for column, width in widths.items():
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Interactive)
            self.setColumnWidth(column, width)

    def wrap_text(self, shares: Sequence[int]) -> None:
        """Give each cell two lines, and each column its share of the width."""
        self._shares = shares
        self.setWordWrap(True)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 10)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for column, share in enumerate(self._shares):
            self.setColumnWidth(column, self.viewport().width() * share // sum(self._shares))
        super().resizeEvent(event)

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.texts.beginResetModel()
        self.texts.rows = rows
        self.texts.endResetModel()


class TickTable(TextTable):
    """A click on a row ticks or unticks it, and Space does so for the selected rows."""

    toggled = Signal()

    def __init__(self, name: str, titles: Sequence[str]) -> None:
        self._model = _TickModel(titles)
        super().__init__(name, titles, self._model)
        self.allow_selecting(several=True)
        self.clicked.connect(self._on_clicked)

    def show_ticked_rows(self, rows: Sequence[Sequence[str]], ticks: Iterable[bool]) -> None:
        self._model.ticks = list(ticks)
        self.show_rows(rows)
        self.toggled.emit()

    def ticked(self, items: Iterable[Item]) -> list[Item]:
        """Those of the items, one for each row, whose rows are ticked."""
        return list(compress(items, self._model.ticks))

    def tick_all(self, is_ticked: bool) -> None:
        self._tick(range(len(self._model.ticks)), is_ticked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (rows := self.selected_rows()):
            self._tick(rows, not self._model.ticks[rows[0]])
        else:
            super().keyPressEvent(event)

    def _on_clicked(self, index: Index) -> None:
        if self.selected_rows() == [index.row()]:
            self._tick([index.row()], not self._model.ticks[index.row()])

    def _tick(self, rows: Iterable[int], is_ticked: bool) -> None:
        for row in rows:
            self._model.ticks[row] = is_ticked
        last = self._model.index(len(self._model.ticks) - 1, 0)
        self._model.dataChanged.emit(self._model.index(0, 0), last)
        self.toggled.emit()
