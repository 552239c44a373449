"""The table of tracks, whose columns can be chosen, moved, resized and sorted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.ui.components.track_columns import (
    COLUMNS,
    KEYS,
    NOTE,
    RATING,
    TITLE,
    RatingColumn,
    TableColumn,
    TableModel,
)
from musrec_desktop.ui.components.track_list import TrackList
from musrec_desktop.ui.listings.view import Sort
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.artwork import Artwork
from musrec_desktop.ui.widgets.controls import popup_menu
from musrec_desktop.ui.widgets.painting import draw_line

_INSET_PX = 7
_COVER_PX = 36
_MIN_COLUMN_SCALE = 0.55  # of their set widths; columns are hidden to keep the rest above it
_HIDDEN_WHEN_NARROW = ("genre", "album", "rating", "note")


def _status_icon(track: Track, playing: bool) -> tuple[str, str] | None:
    if not track.available:
        return "warning-circle" if track.status == "failed" else "link-break", "muted"
    if track.opinion:
        return ("heart-fill", "accent") if track.opinion == Opinion.LOVED else ("prohibit", "muted")
    return ("speaker-high", "accent") if playing else None


class TrackTable(TrackList):
    track_selected = Signal(object)  # a Track, when it alone is selected
    sort_wanted = Signal(object)  # a Sort, or None for the natural order

    def __init__(self, store: Store, covers: Covers, player: Player) -> None:
        self._model = TableModel(store, len(COLUMNS))
        super().__init__(self._model, "Tracks", QFontMetrics(theme.font()).height() + 14)
        self._covers, self._player = covers, player
        self._shows_covers = False
        self.ratings = RatingColumn(self, _INSET_PX)
        covers.loaded.connect(self._on_covers_loaded)
        player.track_changed.connect(self.viewport().update)
        self._sort: Sort | None = None
        self._fitting, self._scale = False, 1.0
        saved = store.settings.get("columns", {})
        order = [key for key in saved.get("order", []) if key in KEYS]
        # A column that is newer than the saved state keeps its default.
        self._hidden = {column.key for column in COLUMNS if column.hidden} - set(order)
        self._hidden.update(saved.get("hidden", []))
        self._forced: dict[str, bool] = {}
        self._widths = {column.key: column.width for column in COLUMNS} | saved.get("widths", {})
        header = self.horizontalHeader()
        header.setSectionsMovable(True)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setMinimumSectionSize(32)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for position, key in enumerate(order):
            header.moveSection(header.visualIndex(KEYS.index(key)), position)
        header.sectionPressed.disconnect()
        header.sectionClicked.connect(self.cycle_sort)
        header.sectionResized.connect(self._on_resized)
        header.sectionMoved.connect(self._remember)
        header.customContextMenuRequested.connect(self._offer_columns)
        self.selectionModel().selectionChanged.connect(self._on_selection_changed)

    def show_notes(
        self, title: str, note: Callable[[int], str] | None, forced: dict[str, bool]
    ) -> None:
        """Set the notes column. `forced` overrides the user's choice of columns, by key."""
        self._model.note_title, self._model.note = title, note
        self._forced = forced | {"note": note is not None}
        self._fit_columns()
        if note:
            self.horizontalHeader().viewport().update()
            self.viewport().update()

    def show_covers(self, shown: bool) -> None:
        self._shows_covers = shown
        height = _COVER_PX + 10 if shown else self.fontMetrics().height() + 14
        self.verticalHeader().setDefaultSectionSize(height)

    def full_height(self) -> int:
        """The height in pixels at which every row is visible."""
        rows = len(self.tracks.ids) * self.verticalHeader().defaultSectionSize()
        return rows + self.horizontalHeader().sizeHint().height()

    def show_sort(self, sort: Sort | None) -> None:
        self._sort = sort
        order = (
            Qt.SortOrder.DescendingOrder
            if sort and sort.descending
            else Qt.SortOrder.AscendingOrder
        )
        self.horizontalHeader().setSortIndicator(KEYS.index(sort.column) if sort else -1, order)

    def cycle_sort(self, section: int) -> None:
        """Ask for this column's next sort: ascending, descending, then the page's own order."""
        key = KEYS[section]
        cycle: dict[Sort | None, Sort | None] = {Sort(key): Sort(key, True), Sort(key, True): None}
        self.sort_wanted.emit(self._sort if section == NOTE else cycle.get(self._sort, Sort(key)))

    def fill_column_menu(self, menu: QMenu) -> None:
        menu.clear()
        for column in COLUMNS:
            if column.key not in ("title", "note"):
                action = menu.addAction(column.menu_title)
                action.setCheckable(True)
                action.setChecked(column.key not in self._hidden)
                action.triggered.connect(lambda _, key=column.key: self._toggle_column(key))

    def fill_sort_menu(self, menu: QMenu) -> None:
        menu.clear()
        for section, column in enumerate(COLUMNS):
            if section != NOTE:
                choice = menu.addAction(column.menu_title, partial(self.cycle_sort, section))
                if self._sort and self._sort.column == column.key:
                    arrow = "sort-descending" if self._sort.descending else "sort-ascending"
                    choice.setIcon(icons.icon(arrow, "accent"))

    def paint_rows(self, event: QPaintEvent) -> None:
        """Paint all visible rows at once. A delegate would call into Python ten times a cell."""
        selected, height = self.selected_flags(), self.rowHeight(0)
        tracks = {track.id: track for track in self._painted}
        spans = [
            (section, self.columnViewportPosition(section), self.columnWidth(section))
            for section in range(len(COLUMNS))
            if not self.isColumnHidden(section)
        ]
        with QPainter(self.viewport()) as painter:
            for row in self.rows_in(event.rect()):
                top = self.rowViewportPosition(row)
                if selected[row]:
                    painter.fillRect(0, top, self.viewport().width(), height, theme.COLOURS["tint"])
                if track := tracks.get(int(self.tracks.ids[row])) or self.tracks.track(row):
                    for section, left, width in spans:
                        area = QRect(left + _INSET_PX, top, width - 2 * _INSET_PX, height)
                        self._paint_cell(painter, area, track, row, section)

    def _paint_cell(
        self, painter: QPainter, area: QRect, track: Track, row: int, section: int
    ) -> None:
        if section == RATING:
            self.ratings.paint(painter, area, track, row)
            return
        colour = "muted"
        if section == TITLE:
            if self._shows_covers:
                cover = QRect(
                    area.x(), area.center().y() - _COVER_PX // 2 + 1, _COVER_PX, _COVER_PX
                )
                self._covers.draw(painter, cover, Artwork((track.id,)))
                area.adjust(_COVER_PX + 10, 0, 0, 0)
            playing = track.id == self._player.queue.current
            colour = "accent" if playing else "text" if track.available else "muted"
            if icon := _status_icon(track, playing):
                icons.icon(*icon).paint(painter, area.right() - 15, area.center().y() - 7, 16, 16)
                area.adjust(0, 0, -22, 0)
        text = self._model.cell(track, row, section)
        draw_line(painter, area, text, colour, COLUMNS[section].alignment)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        shown = [
            column
            for column in COLUMNS
            if self._forced.get(column.key, column.key not in self._hidden)
        ]
        for key in _HIDDEN_WHEN_NARROW:
            if self._scale_for(shown) < _MIN_COLUMN_SCALE:
                shown = [column for column in shown if column.key != key]
        self._scale = max(0.2, self._scale_for(shown))
        self._fitting = True
        for section, column in enumerate(COLUMNS):
            self.setColumnHidden(section, column not in shown)
            self.setColumnWidth(
                section, int(self._widths[column.key] * (1 if column.is_number else self._scale))
            )
        self._fitting = False

    def _scale_for(self, columns: list[TableColumn]) -> float:
        """The factor by which the columns of text fill the width that the numbers leave."""
        fixed = sum(self._widths[column.key] for column in columns if column.is_number)
        shared = sum(self._widths[column.key] for column in columns if not column.is_number)
        return float((self.viewport().width() - fixed) / shared)

    def _on_covers_loaded(self) -> None:
        if self._shows_covers:
            self.viewport().update()

    def _on_resized(self, section: int, _: int, width: int) -> None:
        if not self._fitting:
            self._widths[KEYS[section]] = round(
                width / (1 if COLUMNS[section].is_number else self._scale)
            )
            self._remember()

    def _toggle_column(self, key: str) -> None:
        self._hidden ^= {key}
        self._fit_columns()
        self._remember()

    def _remember(self) -> None:
        order = [
            KEYS[self.horizontalHeader().logicalIndex(position)] for position in range(len(KEYS))
        ]
        state = {"hidden": sorted(self._hidden), "widths": dict(self._widths), "order": order}
        self.store.settings.remember("columns", state)

    def _offer_columns(self, point: QPoint) -> None:
        menu = popup_menu(self)
        self.fill_column_menu(menu)
        menu.popup(self.horizontalHeader().mapToGlobal(point))

    def _on_selection_changed(self) -> None:
        rows = self.selected_rows()
        if len(rows) == 1 and (track := self._model.track(int(rows[0]))):
            self.track_selected.emit(track)
