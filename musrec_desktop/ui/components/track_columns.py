"""The columns of the table of tracks, made from the table of fields, and its column of stars."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from musrec_desktop.library.fields import FIELDS, Track
from musrec_desktop.text import shown_path
from musrec_desktop.ui.components.track_list import TrackList, TrackModel
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.painting import LEFT, Index
from musrec_desktop.ui.widgets.stars import paint_stars, star_at

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_STATUS_TEXTS = {"failed": "Unreadable", "offline": "Offline", "pending": "Not analysed yet"}
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class TableColumn(NamedTuple):
    key: str  # the field's key, which settings and sorting use
    title: str
    menu_title: str
    width: int
    text: Callable[[Track], str]
    is_number: bool = False  # these keep their width; the others share what is left
    hidden: bool = False  # until the user asks for it

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return _RIGHT if self.is_number else LEFT


def _columns() -> Iterator[TableColumn]:
    """A column for each displayed field, and one after the album for the page's notes."""
    for name, field in FIELDS.items():
        if column := field.column:
            yield TableColumn(
                field.key,
                column.title,
                column.menu_title or column.title,
                column.width,
                partial(_text, name, column.show),
                is_number=bool(field.dtype),
                hidden=column.hidden,
            )
        if name == "album":
            yield TableColumn("note", "", "", 400, lambda _: "")


def _text(name: str, show: Callable[[Any], str], track: Track) -> str:
    value = getattr(track, name)
    return show(value) if value or (value == 0 and FIELDS[name].nullable) else ""


COLUMNS = list(_columns())
KEYS = [column.key for column in COLUMNS]
TITLE = KEYS.index("title")
NOTE = KEYS.index("note")
RATING = KEYS.index("rating")


class TableModel(TrackModel):
    note_title = ""
    note: Callable[[int], str] | None = None

    def cell(self, track: Track, row: int, column: int) -> str:
        return self.note(row) if column == NOTE and self.note else COLUMNS[column].text(track)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP) or not (track := self.track(index.row())):
            return None
        text = self.cell(track, index.row(), index.column())
        if role == _TOOLTIP and index.column() == TITLE:
            lines = [text, shown_path(track.path), track.problem or _STATUS_TEXTS.get(track.status)]
            text = "\n".join(filter(None, lines))
        return text if role == _DISPLAY else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == _DISPLAY:
                return COLUMNS[section].title or self.note_title
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return COLUMNS[section].alignment
        return None


class RatingColumn(QObject):
    """Paints ratings. A selected row offers all five stars, and a click gives them."""

    rated = Signal(list, int)  # track ids, and their stars or 0

    def __init__(self, table: TrackList, inset: int) -> None:
        super().__init__(table)
        self._table, self._inset = table, inset
        table.viewport().installEventFilter(self)

    def paint(self, painter: QPainter, area: QRect, track: Track, row: int) -> None:
        is_selected = self._table.selectionModel().isSelected(self._table.tracks.index(row, RATING))
        if is_selected or track.rating:
            colour = "accent" if is_selected else "muted"
            paint_stars(painter, area, track.rating, colour, offer=is_selected)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Rate on a click, only in a row that is already selected: selecting must not rate."""
        if event.type() not in _PRESSES or not isinstance(event, QMouseEvent):
            return False
        table, point = self._table, event.position().toPoint()
        index = table.indexAt(point)
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not is_plain or index.column() != RATING or not table.selectionModel().isSelected(index):
            return False
        area = table.visualRect(index).adjusted(self._inset, 0, -self._inset, 0)
        stars, track = star_at(area, point.x()), table.tracks.track(index.row())
        if not stars or not track or event.type() == QEvent.Type.MouseButtonDblClick:
            return False
        self.rated.emit([track.id], 0 if stars == track.rating else stars)
        return True
