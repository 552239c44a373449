"""The base of every list of tracks: selecting, dragging, dropping and playing."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from musrec_desktop.arrays import Flags, Ints, id_array
from musrec_desktop.core.store import Store
from musrec_desktop.library.fields import Track
from musrec_desktop.ui.state.dragging import drag_tracks, dropped_tracks, has_tracks
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import Index
from musrec_desktop.ui.widgets.properties import set_properties

_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class TrackModel(QAbstractTableModel):
    """A model of track ids. Tracks are looked up when painted, so they are always current."""

    def __init__(self, store: Store, columns: int) -> None:
        super().__init__()
        self.store = store
        self.ids: Ints = id_array()
        self._columns = columns

    def set_ids(self, ids: Ints) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def track(self, row: int) -> Track | None:
        return self.store.snapshot.catalogue.get(self.ids[row])

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index | None = None) -> int:
        return self._columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and (track := self.track(index.row())):
            return track.headline
        return None


class TrackList(QTableView):
    chosen = Signal(int)  # a row to play
    reordered = Signal(object, int)  # rows, and the row that they go before
    inserted = Signal(object, int)  # ids dragged from elsewhere, and the row that they go before
    removed = Signal(object)  # rows
    typed = Signal(str)

    def __init__(self, model: TrackModel, name: str, row_height: int) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        set_properties(self, accessibleName=name, tabKeyNavigation=False)
        self.store, self.tracks = model.store, model
        self.can_reorder = self.can_remove = False
        self._drop_row: int | None = None
        self._painted: list[Track] = []
        self.setModel(model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setDragDropMode(QTableView.DragDropMode.DragDrop)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.verticalScrollBar().setSingleStep(row_height)
        # Headers ask whether a whole column is selected, row by row, unless they see no selection.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.doubleClicked.connect(lambda index: self.chosen.emit(index.row()))
        listen(self, self.store.changed, self._repaint_if_stale)

    def show_ids(self, ids: Ints) -> None:
        """Show these tracks, keeping the selection and the scroll position."""
        if np.array_equal(ids, self.tracks.ids):
            return
        selected, scrolled = self.selected_ids(), self.verticalScrollBar().value()
        self.tracks.set_ids(ids)
        if selected:
            self.select_rows(np.flatnonzero(np.isin(ids, selected)))
        self.executeDelayedItemsLayout()  # or it would all be painted a second time
        self.verticalScrollBar().setValue(scrolled)

    def selected_flags(self) -> Flags:
        """Whether each row is selected. Qt's `selectedRows` takes seconds on a big library."""
        selection, flags = self.selectionModel().selection(), np.zeros(len(self.tracks.ids), bool)
        for span in map(selection.at, range(selection.count())):
            flags[span.top() : span.bottom() + 1] = True
        return flags

    def selected_rows(self) -> Ints:
        return np.flatnonzero(self.selected_flags())

    def selected_ids(self) -> list[int]:
        ids: list[int] = self.tracks.ids[self.selected_rows()].tolist()
        return ids

    def select_rows(self, rows: Ints) -> None:
        selection, last_column = QItemSelection(), self.tracks.columnCount() - 1
        runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else []
        for run in runs[:500]:  # Qt slows badly on more pieces than this
            selection.select(
                self.tracks.index(int(run[0]), 0), self.tracks.index(int(run[-1]), last_column)
            )
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if runs:
            scrolled = self.verticalScrollBar().value()
            first = self.tracks.index(int(rows[0]), self.horizontalHeader().logicalIndexAt(0))
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.verticalScrollBar().setValue(scrolled)

    def reveal(self, row: int) -> None:
        self.select_rows(np.array([row]))
        self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def keyboardSearch(self, search: str) -> None:
        """Pass typed text on to the search box. Qt's own search would read every row."""
        if search.isprintable():
            self.typed.emit(search)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, rows = event.key(), self.selected_rows()
        nudge = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 2}.get(Qt.Key(key))
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        elif key == Qt.Key.Key_Delete and self.can_remove and len(rows):
            self.removed.emit(rows.tolist())
        elif (
            nudge
            and event.modifiers() & Qt.KeyboardModifier.AltModifier
            and self.can_reorder
            and len(rows)
        ):
            self.reordered.emit(rows.tolist(), max(0, int(rows[0 if nudge < 0 else -1]) + nudge))
        else:
            super().keyPressEvent(event)

    def selection_name(self) -> str:
        return ""

    def extend_menu(self, menu: QMenu) -> None:
        if self.can_remove:
            rows = self.selected_rows().tolist()
            menu.addAction("Remove from this list\tDel", lambda: self.removed.emit(rows))

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag_tracks(self, self.store, self.selected_ids())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.can_reorder and has_tracks(event))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._drop_row = None

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        self.startAutoScroll()  # near the edges; Qt would only for data that its model knows
        row = self.rowAt(round(event.position().y()) + self.rowHeight(0) // 2)
        self._drop_row = row if row >= 0 else len(self.tracks.ids)
        self.viewport().update()
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        row = self._drop_row
        self.dragLeaveEvent(QDragLeaveEvent())
        if row is not None and event.source() is self:
            self.reordered.emit(self.selected_rows().tolist(), row)
        elif row is not None:
            self.inserted.emit(dropped_tracks(event).ids, row)
        event.accept()

    def rows_in(self, area: QRect) -> range:
        if (first := self.rowAt(area.top())) < 0:
            return range(0)
        return range(first, self.rowAt(area.bottom()) + 1 or len(self.tracks.ids))

    def paint_rows(self, event: QPaintEvent) -> None:
        super().paintEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted = self._visible_tracks()
        self.paint_rows(event)
        if self._drop_row is not None:
            y = self._drop_row * self.rowHeight(0) - self.verticalOffset()
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y - 1, self.width(), 2, theme.COLOURS["accent"])

    def _visible_tracks(self) -> list[Track]:
        rows = self.rows_in(self.viewport().visibleRegion().boundingRect())
        return self.store.snapshot.catalogue.select(self.tracks.ids[rows.start : rows.stop])

    def _repaint_if_stale(self) -> None:
        """Repaint only if a visible track changed: analysis changes the library twice a second."""
        if self.isVisible() and self._visible_tracks() != self._painted:
            self.viewport().update()
