"""Albums, artists, tags, playlists or mixes as cards: a whole page of them, or a few rows."""

from PySide6.QtCore import QPoint, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.artwork import CoverShape
from musrec_desktop.ui.widgets.controls import hide_when_unneeded, is_typing
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.painting import CENTRE, LEFT, Index, draw_line, highlight

_MIN_COVER_PX = 126
_TILE_COVER_PX = 52
_MIN_TILE_WIDTH_PX = 210
_PADDING_PX = 8
_PLAY_BUTTON_PX = 36
_SELECTING_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class CardGrid(QListView):
    def __init__(self, covers: Covers, actions: CardActions, *, scrolls: bool = True) -> None:
        """With `scrolls` false, the grid takes the height of its rows."""
        super().__init__(uniformItemSizes=True, isWrapping=True)
        self.covers, self._actions, self._scrolls = covers, actions, scrolls
        self.cards: list[Card] = []
        self.as_tiles, self._most_rows = False, 0
        self._titles, self._shown = QStringListModel(self), list[str]()
        self.setModel(self._titles)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if scrolls else policy.ScrollBarAlwaysOff
        )
        hide_when_unneeded(self.verticalScrollBar())
        self.setItemDelegate(_CardDelegate(self))
        self.setAccessibleName("Cards")
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        covers.loaded.connect(self.viewport().update)

    def show_cards(
        self, name: str, cards: list[Card], *, as_tiles: bool = False, most_rows: int = 0
    ) -> None:
        """Show up to `most_rows` rows (0 for all). Tiles have their text beside the picture."""
        self.cards, self.as_tiles, self._most_rows = cards, as_tiles, most_rows
        self.setAccessibleName(name)
        self._fit_grid()
        self._show_titles()
        self.viewport().update()

    def selected_cards(self) -> list[Card]:
        """The selected cards in order, or else the current one."""
        rows = sorted(index.row() for index in self.selectedIndexes() or [self.currentIndex()])
        return [self.cards[row] for row in rows if 0 <= row < len(self.cards)]

    def selected_ids(self) -> list[int]:
        cards = self.selected_cards()
        if len(cards) == 1:
            return cards[0].ids
        ids = (one for card in cards for one in (card.ids[:1] if card.is_track else card.ids))
        return list(dict.fromkeys(ids))

    def selection_name(self) -> str:
        cards = self.selected_cards()
        return cards[0].title if len(cards) == 1 and cards[0].ids else ""

    def extend_menu(self, menu: QMenu) -> None:
        pass

    def cover_area(self, cell: QRect) -> QRect:
        side = _TILE_COVER_PX if self.as_tiles else cell.width() - 2 * _PADDING_PX
        return QRect(cell.x() + _PADDING_PX, cell.y() + _PADDING_PX, side, side)

    def play_button_area(self, cell: QRect) -> QRect:
        cover, button = self.cover_area(cell), QRect(0, 0, _PLAY_BUTTON_PX, _PLAY_BUTTON_PX)
        if self.as_tiles:
            button.moveCenter(cover.center())
        else:
            button.moveBottomRight(cover.bottomRight() - QPoint(_PADDING_PX, _PADDING_PX))
        return button

    def startDrag(self, actions: Qt.DropAction) -> None:
        first, *others = self.selected_cards()
        all_of_them = first._replace(title="", ids=self.selected_ids(), plays=False)
        self._actions.drag(self, all_of_them if others else first)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and not event.modifiers() & _SELECTING_KEYS
            and index.isValid()
            and index == self.currentIndex()
        ):
            card = self.cards[index.row()]
            on_button = card.ids and self.play_button_area(self.visualRect(index)).contains(point)
            (self._actions.play if on_button else self._actions.open)(card)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._actions.open(self.cards[self.currentIndex().row()])
        elif is_typing(event):
            event.ignore()  # the window passes it to the search box
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._scrolls:
            super().wheelEvent(event)
        else:
            event.ignore()  # QListView would keep it from the page

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_grid()
        if not self._scrolls:
            self._show_titles()
        super().resizeEvent(event)

    @property
    def _columns(self) -> int:
        narrowest = _MIN_TILE_WIDTH_PX if self.as_tiles else _MIN_COVER_PX + 2 * _PADDING_PX
        return max(1, (self.viewport().width() - 1) // narrowest)

    def _fit_grid(self) -> None:
        width = (self.viewport().width() - 1) // self._columns
        text = (3 if self.cards and self.cards[0].reason else 2) * self.fontMetrics().height()
        height = max(_TILE_COVER_PX, text) if self.as_tiles else width - _PADDING_PX + text
        if (size := QSize(width, height + 2 * _PADDING_PX)) != self.gridSize():
            self.setGridSize(size)
        self.verticalScrollBar().setSingleStep(32)

    def _show_titles(self) -> None:
        titles = [card.title for card in self.cards[: self._most_rows * self._columns or None]]
        if titles != self._shown:
            scrolled, self._shown = self.verticalScrollBar().value(), titles
            self._titles.setStringList(titles)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        if not self._scrolls:
            self.setFixedHeight(-(-len(titles) // self._columns) * self.gridSize().height())


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, grid: CardGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, card = self._grid, self._grid.cards[index.row()]
        painter.save()
        if grid.window().focusWidget() is not grid:  # each of a page's grids has a selection
            option.state &= ~QStyle.StateFlag.State_Selected
        highlight(painter, option)
        cover, height, align = grid.cover_area(option.rect), option.fontMetrics.height(), LEFT
        if grid.as_tiles:
            left, top = (
                cover.right() + 12,
                cover.center().y() - (3 if card.reason else 2) * height // 2 + 1,
            )
            line = QRect(left, top, option.rect.right() - _PADDING_PX - left, height)
        else:
            line = QRect(cover.x(), cover.bottom() + _PADDING_PX, cover.width(), height)
            align = CENTRE if card.artwork.shape is CoverShape.ROUND else LEFT
        grid.covers.draw(painter, cover, card.artwork)
        if card.ids and option.state & QStyle.StateFlag.State_MouseOver:
            _draw_play_button(painter, grid.play_button_area(option.rect))
        draw_line(painter, line, card.title, "text", align)
        painter.setFont(theme.font(0.92))
        draw_line(painter, line.translated(0, height), card.subtitle, "muted", align)
        draw_line(painter, line.translated(0, 2 * height), card.reason, "accent", align)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if index.isValid():
            card = self._grid.cards[index.row()]
            QToolTip.showText(
                event.globalPos(),
                tooltip(f"{card.title}\n{card.subtitle}\n{card.reason}".strip()),
                view,
            )
        return index.isValid()


def _draw_play_button(painter: QPainter, area: QRect) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.COLOURS["accent"])
    painter.drawEllipse(area)
    icons.icon("play-fill", "on_accent").paint(painter, area.adjusted(9, 9, -9, -9))
