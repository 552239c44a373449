"""The columns of the table of tracks, and what each shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import Qt

from musrec_desktop.library.fields import Track
from musrec_desktop.text import clock, shown_path
from musrec_desktop.ui.parts.track_list import TrackModel
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.painting import LEFT, Index

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
_STATES = {"failed": "Unreadable", "offline": "Offline", "pending": "Not analysed yet"}


class Column(NamedTuple):
    key: str  # the catalogue's
    title: str
    width: int
    text: Callable[[Track], object]
    is_number: bool = False  # these keep their width; the others share what is left

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return _RIGHT if self.is_number else LEFT

    @property
    def long_title(self) -> str:
        return "Track number" if self.key == "number" else self.title


COLUMNS = [
    Column("number", "#", 40, lambda track: track.number, is_number=True),
    Column("title", "Title", 300, lambda track: track.title),
    Column("artist", "Artist", 200, lambda track: track.artist),
    Column("album", "Album", 200, lambda track: track.album),
    Column("note", "", 400, lambda _: ""),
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
KEYS = [column.key for column in COLUMNS]
TITLE, NOTE = KEYS.index("title"), KEYS.index("note")


class TableModel(TrackModel):
    note_title = ""
    note: Callable[[int], str] | None = None

    def cell(self, track: Track, row: int, column: int) -> str:
        return (
            self.note(row)
            if column == NOTE and self.note
            else str(COLUMNS[column].text(track) or "")
        )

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
