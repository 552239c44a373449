"""A grid of albums, artists, tags, playlists or mixes."""

from PySide6.QtCore import QModelIndex, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import Index, draw_line, highlight

_COVER, _SMALL_COVER, _PADDING = 136, 44, 8


class CardGrid(QListView):
    opened = Signal(object)  # a card's Route

    def __init__(self, store: Store, covers: Covers) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.store, self.covers = store, covers
        self.cards: list[Card] = []
        self._titles = QStringListModel(self)
        self.setModel(self._titles)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setItemDelegate(_CardDelegate(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._open)
        covers.loaded.connect(self.viewport().update)

    @property
    def is_compact(self) -> bool:
        """Tags have no pictures, so theirs are small."""
        return bool(self.cards) and self.cards[0].route.page is Page.TAG

    def show_cards(self, name: str, cards: list[Card]) -> None:
        titles = [card.title for card in cards]
        unchanged = titles == [card.title for card in self.cards]
        self.cards = cards
        self.setAccessibleName(name)
        if not unchanged:
            scrolled = self.verticalScrollBar().value()
            self._titles.setStringList(titles)
            self._fit_grid()
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def selected_ids(self) -> list[int]:
        index = self.currentIndex()
        return self.cards[index.row()].ids if index.isValid() else []

    def selection_name(self) -> str:
        return self.cards[self.currentIndex().row()].title if self.selected_ids() else ""

    def extend_menu(self, menu: QMenu) -> None:
        pass

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_grid()
        super().resizeEvent(event)

    def _fit_grid(self) -> None:
        room = self.viewport().width() - 1
        width = room // max(1, room // (180 if self.is_compact else _COVER + 2 * _PADDING))
        height = (
            _SMALL_COVER if self.is_compact else width - _PADDING + 2 * self.fontMetrics().height()
        )
        self.setGridSize(QSize(width, height + 2 * _PADDING))
        self.verticalScrollBar().setSingleStep(32)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self.opened.emit(self.cards[index.row()].route)


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, grid: CardGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, card = self._grid, self._grid.cards[index.row()]
        painter.save()
        highlight(painter, option)
        inside = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        line_height = option.fontMetrics.height()
        if grid.is_compact:
            cover, track = QRect(inside.topLeft(), QSize(_SMALL_COVER, _SMALL_COVER)), None
            line = QRect(
                cover.right() + 10,
                cover.center().y() - line_height + 1,
                inside.right() - cover.right() - 10,
                line_height,
            )
        else:
            cover = QRect(inside.topLeft(), QSize(inside.width(), inside.width()))
            track = grid.store.snapshot.catalogue.get(card.ids[0]) if card.ids else None
            line = QRect(cover.x(), cover.bottom() + _PADDING, cover.width(), line_height)
        name = "" if card.route.page is Page.ALBUM else card.title
        grid.covers.draw(painter, cover, track, card.icon, name)
        draw_line(painter, line, card.title, "text")
        painter.setFont(theme.font(0.92))
        draw_line(painter, line.translated(0, line_height), card.subtitle, "muted")
        painter.restore()
