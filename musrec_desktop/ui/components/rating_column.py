"""The stars in the table of tracks. A selected row offers all five, and a click gives them."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from musrec_desktop.library.fields import Track
from musrec_desktop.ui.components.track_columns import KEYS
from musrec_desktop.ui.components.track_list import TrackList
from musrec_desktop.ui.widgets.stars import paint_stars, star_at

RATING = KEYS.index("rating")
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class RatingColumn(QObject):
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
        """Only a row that was selected before, so that choosing or playing one rates nothing."""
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
