"""The table of tracks, whose columns can be chosen, moved, resized and sorted."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from musrec_desktop.library.tracks import Opinion, Track
from musrec_desktop.service.views import Sort
from musrec_desktop.text import clock, shown_path
from musrec_desktop.ui import theme
from musrec_desktop.ui.context import Context
from musrec_desktop.ui.track_list import TrackList, TrackModel
from musrec_desktop.ui.widgets import LEFT, Index, draw_line, popup_menu, tooltip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_SELECTED = QStyle.StateFlag.State_Selected
_STATES = {"failed": "Unreadable", "offline": "Offline", "pending": "Not analysed yet"}


class Column(NamedTuple):
    key: str  # the catalogue's
    title: str
    width: int
    text: Callable[[Track], object]
    is_number: bool = False  # these keep their width; the others share what is left

    @property
    def long_title(self) -> str:
        return "Track number" if self.key == "number" else self.title


COLUMNS = [
    Column("number", "#", 40, lambda track: track.number, is_number=True),
    Column("title", "Title", 300, lambda track: track.title),
    Column("artist", "Artist", 200, lambda track: track.artist),
    Column("album", "Album", 200, lambda track: track.album),
    Column("note", "", 280, lambda _: ""),
    Column("genre", "Genre", 130, lambda track: track.genre),
    Column("year", "Year", 58, lambda track: track.year, is_number=True),
    Column("plays", "Plays", 58, lambda track: track.plays, is_number=True),
    Column(
        "duration",
        "Time",
        66,
        lambda track: track.duration and clock(track.duration),
        is_number=True,
    ),
]
_KEYS = [column.key for column in COLUMNS]
_TITLE, _NOTE = _KEYS.index("title"), _KEYS.index("note")
_USUALLY_HIDDEN = ["number", "genre", "year", "plays"]


class _Model(TrackModel):
    note_title = ""
    note: Callable[[int], str] | None = None

    def cell(self, track: Track, row: int, column: int) -> str:
        return (
            self.note(row)
            if column == _NOTE and self.note
            else str(COLUMNS[column].text(track) or "")
        )

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP) or not (track := self.track(index.row())):
            return None
        text = self.cell(track, index.row(), index.column())
        if role == _TOOLTIP and index.column() == _TITLE:
            lines = [text, shown_path(track.path), track.problem or _STATES.get(track.status)]
            text = "\n".join(filter(None, lines))
        return text if role == _DISPLAY else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == _DISPLAY:
                return COLUMNS[section].title or self.note_title
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return _RIGHT if COLUMNS[section].is_number else LEFT
        return None


class _Delegate(QStyledItemDelegate):
    """One call a cell; the stock delegate makes seven into the model."""

    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, area = index.row(), index.column(), option.rect
        if option.state & _SELECTED:
            painter.fillRect(area, theme.COLOURS["tint"])
        if not (track := self._model.track(row)):
            return
        area = area.adjusted(7, 0, -7, 0)
        colour = "muted"
        if column == _TITLE:
            playing = track.id == self._model.context.player.queue.current
            colour = "accent" if playing else "text" if track.available else "muted"
            if symbol := _symbol(track, playing):
                theme.icon(*symbol).paint(painter, area.right() - 15, area.center().y() - 7, 16, 16)
                area.adjust(0, 0, -22, 0)
        text = self._model.cell(track, row, column)
        draw_line(painter, area, text, colour, _RIGHT if COLUMNS[column].is_number else LEFT)


def _symbol(track: Track, playing: bool) -> tuple[str, str] | None:
    if not track.available:
        return "warning-circle" if track.status == "failed" else "link-break", "muted"
    if track.opinion:
        return ("heart-fill", "accent") if track.opinion == Opinion.LOVED else ("prohibit", "muted")
    return ("speaker-high", "accent") if playing else None


class TrackTable(TrackList):
    sort_wanted = Signal(object)  # a Sort, or None for the natural order

    def __init__(self, context: Context) -> None:
        self._model = _Model(context, len(COLUMNS))
        super().__init__(context, self._model, "Tracks", context.window.fontMetrics().height() + 14)
        self.setItemDelegate(_Delegate(self._model))
        self._sort: Sort | None = None
        self._fitting, self._scale = False, 1.0
        saved = context.store.setting("columns", {})
        self._hidden = set(saved.get("hidden", _USUALLY_HIDDEN))
        self._forced: dict[str, bool] = {}
        self._widths = {column.key: column.width for column in COLUMNS} | saved.get("widths", {})
        header = self.horizontalHeader()
        header.setSectionsMovable(True)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setMinimumSectionSize(32)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for position, key in enumerate(saved.get("order", [])):
            header.moveSection(header.visualIndex(_KEYS.index(key)), position)
        header.sectionPressed.disconnect()
        header.sectionClicked.connect(self.cycle_sort)
        header.sectionResized.connect(self._on_resized)
        header.sectionMoved.connect(self._remember)
        header.customContextMenuRequested.connect(self._offer_columns)
        self.selectionModel().currentRowChanged.connect(self._hurry)

    def show_notes(
        self, title: str, note: Callable[[int], str] | None, forced: dict[str, bool]
    ) -> None:
        """`forced` shows or hides columns for this page, whatever the user chose elsewhere."""
        self._model.note_title, self._model.note = title, note
        self._forced = forced | {"note": note is not None}
        self._fit_columns()
        self.horizontalHeader().viewport().update()

    def show_sort(self, sort: Sort | None) -> None:
        self._sort = sort
        order = (
            Qt.SortOrder.DescendingOrder
            if sort and sort.descending
            else Qt.SortOrder.AscendingOrder
        )
        self.horizontalHeader().setSortIndicator(_KEYS.index(sort.column) if sort else -1, order)

    def cycle_sort(self, section: int) -> None:
        """Up, then down, then the natural order."""
        key = _KEYS[section]
        cycle: dict[Sort | None, Sort | None] = {Sort(key): Sort(key, True), Sort(key, True): None}
        self.sort_wanted.emit(self._sort if section == _NOTE else cycle.get(self._sort, Sort(key)))

    def fill_column_menu(self, menu: QMenu) -> None:
        menu.clear()
        for column in COLUMNS:
            if column.key not in ("title", "note"):
                action = menu.addAction(column.long_title)
                action.setCheckable(True)
                action.setChecked(column.key not in self._hidden)
                action.triggered.connect(lambda _, key=column.key: self._toggle_column(key))

    def fill_sort_menu(self, menu: QMenu) -> None:
        for section, column in enumerate(COLUMNS):
            if section != _NOTE:
                menu.addAction(column.long_title, partial(self.cycle_sort, section))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        shown = [
            column
            for column in COLUMNS
            if self._forced.get(column.key, column.key not in self._hidden)
        ]
        fixed = sum(self._widths[column.key] for column in shown if column.is_number)
        shared = sum(self._widths[column.key] for column in shown if not column.is_number)
        self._scale = max(0.2, (self.viewport().width() - fixed) / shared)
        self._fitting = True
        for section, column in enumerate(COLUMNS):
            self.setColumnHidden(section, column not in shown)
            self.setColumnWidth(
                section, int(self._widths[column.key] * (1 if column.is_number else self._scale))
            )
        self._fitting = False

    def _on_resized(self, section: int, _: int, width: int) -> None:
        if not self._fitting:
            self._widths[_KEYS[section]] = round(
                width / (1 if COLUMNS[section].is_number else self._scale)
            )
            self._remember()

    def _toggle_column(self, key: str) -> None:
        self._hidden ^= {key}
        self._fit_columns()
        self._remember()

    def _remember(self) -> None:
        order = [
            _KEYS[self.horizontalHeader().logicalIndex(position)] for position in range(len(_KEYS))
        ]
        state = {"hidden": sorted(self._hidden), "widths": dict(self._widths), "order": order}
        self.context.store.set_setting("columns", state)

    def _offer_columns(self, point: QPoint) -> None:
        menu = popup_menu(self)
        self.fill_column_menu(menu)
        menu.popup(self.horizontalHeader().mapToGlobal(point))

    def _hurry(self, index: QModelIndex) -> None:
        if index.isValid() and (track := self._model.track(index.row())):
            self.context.store.hurry(track)
