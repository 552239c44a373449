"""A narrow list of tracks with covers: the queue, and the playing song's recommendations."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from musrec_desktop.core.store import Store
from musrec_desktop.ui.components.track_list import TrackList, TrackModel
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.artwork import Artwork
from musrec_desktop.ui.widgets.painting import Index, draw_line, highlight

_PADDING_PX = 6


class TileList(TrackList):
    def __init__(
        self, store: Store, covers: Covers, name: str, note: Callable[[int], str] | None = None
    ) -> None:
        """`note` returns a third line of text for a row, given its number."""
        self.line_height = QFontMetrics(theme.font()).height()
        height = (3 if note else 2) * self.line_height + 2 * _PADDING_PX
        super().__init__(TrackModel(store, 1), name, height)
        self.covers, self.note = covers, note
        self.playing_row = -1
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_TileDelegate(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        covers.loaded.connect(self.viewport().update)


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, tiles: TileList) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tiles, row = self._tiles, index.row()
        if not (track := tiles.tracks.track(row)):
            return
        painter.save()
        highlight(painter, option)
        inside = option.rect.adjusted(_PADDING_PX, _PADDING_PX, -_PADDING_PX, -_PADDING_PX)
        side = min(inside.height(), 44)
        cover = QRect(inside.x(), inside.y() + (inside.height() - side) // 2, side, side)
        tiles.covers.draw(painter, cover, Artwork((track.id,)))
        line = QRect(cover.right() + 10, inside.y(), inside.width() - side - 10, tiles.line_height)
        colour = "accent" if row == tiles.playing_row else "text" if track.available else "muted"
        draw_line(painter, line, track.title, colour)
        painter.setFont(theme.font(0.92))
        draw_line(painter, line.translated(0, line.height()), track.artist or track.album, "muted")
        if tiles.note:
            draw_line(painter, line.translated(0, 2 * line.height()), tiles.note(row), "accent")
        painter.restore()
