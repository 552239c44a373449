"""Columns of genres, artists and albums that narrow the list of tracks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from musrec_desktop.library.browse.grouping import FACETS, Facet, GroupKey
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.layouts import boxed, row
from musrec_desktop.ui.widgets.painting import Index, draw_line, highlight
from musrec_desktop.ui.widgets.properties import set_properties

_ROWS_SHOWN = 7
_INSET_PX = 7
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value


class ColumnBrowser(QWidget):
    changed = Signal()
    activated = Signal()  # a row was double-clicked, to play what is left

    def __init__(self) -> None:
        super().__init__()
        self.columns = {noun: FacetList(noun) for noun in FACETS}
        frames = []
        for facet_list in self.columns.values():
            facet_list.chosen.connect(self._on_chosen)
            facet_list.activated.connect(self.activated)
            frames.append(boxed(row(facet_list, margins=(4, 4, 0, 4)), "facet"))
        self.setLayout(row(*frames, margins=(0, 0, 4, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    @property
    def choices(self) -> list[frozenset[GroupKey]]:
        return [facet_list.keys for facet_list in self.columns.values()]

    def show_facets(self, facets: Sequence[Facet]) -> None:
        """Show one facet in each column or, given none, hide."""
        self.setVisible(bool(facets))
        for facet_list, facet in zip(self.columns.values(), facets, strict=False):
            facet_list.show_facet(facet)

    def clear(self, first: int = 0) -> None:
        """Choose everything again, in the columns from this one on."""
        for facet_list in list(self.columns.values())[first:]:
            facet_list.keys = frozenset()

    def _on_chosen(self, noun: str) -> None:
        self.clear(list(self.columns).index(noun) + 1)
        self.changed.emit()


class FacetList(QTableView):
    """One column. Its first row stands for all of the others."""

    chosen = Signal(str)  # the column's noun

    def __init__(self, noun: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        set_properties(self, accessibleName=f"{noun.title()}s", tabKeyNavigation=False)
        self.keys: frozenset[GroupKey] = frozenset()
        self.rows, self._is_showing = _FacetModel(noun), False
        self.setModel(self.rows)
        self.setItemDelegate(_FacetDelegate(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        height = self.fontMetrics().height() + 9
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        self.setFixedHeight(_ROWS_SHOWN * height)
        self.selectionModel().selectionChanged.connect(self._on_selection_changed)

    def show_facet(self, facet: Facet) -> None:
        old, self._is_showing = self.rows.facet, True
        if old and old.grouping is facet.grouping and np.array_equal(old.listed, facet.listed):
            self.rows.facet = facet
            self.viewport().update()
        else:
            self.rows.beginResetModel()
            self.rows.facet = facet
            self.rows.endResetModel()
        found = (facet.grouping.positions_by_key.get(key, []) for key in self.keys)
        is_chosen = np.isin(facet.listed, [at for some in found for at in some])
        wanted = (np.flatnonzero(is_chosen) + 1).tolist() or [0]
        if wanted != self._selected_rows():
            selection = QItemSelection()
            for index in (self.rows.index(at, 0) for at in wanted):
                selection.select(index, index)
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().select(selection, flags.ClearAndSelect)
            self.selectionModel().setCurrentIndex(self.rows.index(wanted[0], 0), flags.NoUpdate)
            self.scrollTo(self.currentIndex())
        self._is_showing = False

    def selectAll(self) -> None:
        self.selectRow(0)

    def _selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted(at for span in spans for at in range(span.top(), span.bottom() + 1))

    def _on_selection_changed(self) -> None:
        if (facet := self.rows.facet) and not self._is_showing:
            rows = self._selected_rows()
            self.keys = frozenset(facet.grouping.key(facet.listed[at - 1]) for at in rows if at)
            self.chosen.emit(self.rows.noun)


class _FacetModel(QAbstractTableModel):
    def __init__(self, noun: str) -> None:
        super().__init__()
        self.noun = noun
        self.facet: Facet | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.facet.listed) + 1 if self.facet else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return 1

    def texts(self, at: int) -> tuple[str, str, str]:
        """A row's name, its number of tracks, and what tells it from a namesake."""
        assert self.facet
        if not at:
            return f"All {self.noun}s ({len(self.facet.listed):,})", "", ""
        group = self.facet.grouping.groups[self.facet.listed[at - 1]]
        return group.name, f"{self.facet.counts[at - 1]:,}", group.artist

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        name, _, byline = self.texts(index.row())
        return name if role == _DISPLAY else tooltip(f"{name}\n{byline}".strip())


class _FacetDelegate(QStyledItemDelegate):
    def __init__(self, facet_list: FacetList) -> None:
        super().__init__(facet_list)
        self._rows = facet_list.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        name, count, _ = self._rows.texts(index.row())
        area = option.rect.adjusted(_INSET_PX, 0, -_INSET_PX, 0)
        painter.save()
        highlight(painter, option)
        draw_line(painter, area, count, "muted", _RIGHT)
        area.adjust(0, 0, -option.fontMetrics.horizontalAdvance(count) - _INSET_PX, 0)
        painter.setFont(theme.font(bold=not index.row()))
        draw_line(painter, area, name, "text")
        painter.restore()
