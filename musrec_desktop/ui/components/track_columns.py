"""The columns of the table of tracks, made from the table of track fields."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt

from musrec_desktop.library.fields import FIELDS, Track
from musrec_desktop.text import shown_path
from musrec_desktop.ui.components.track_list import TrackModel
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.painting import LEFT, Index

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_STATES = {"failed": "Unreadable", "offline": "Offline", "pending": "Not analysed yet"}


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
    """One for each field that has a column, and after the album one for a page's own notes."""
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
TITLE, NOTE = KEYS.index("title"), KEYS.index("note")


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
            lines = [text, shown_path(track.path), track.problem or _STATES.get(track.status)]
            text = "\n".join(filter(None, lines))
        return text if role == _DISPLAY else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == _DISPLAY:
                return COLUMNS[section].title or self.note_title
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return COLUMNS[section].alignment
        return None
