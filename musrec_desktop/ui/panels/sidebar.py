"""The list of pages and playlists, with the background work's progress beneath it."""

from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.core.store import Store
from musrec_desktop.ui.actions.playlists import PlaylistActions
from musrec_desktop.ui.pages.registry import PAGES, SIDEBAR
from musrec_desktop.ui.panels.activity import JobProgress
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.dragging import DraggedTracks, dropped_tracks, has_tracks
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.controls import is_typing, popup_menu
from musrec_desktop.ui.widgets.labels import tooltip
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

_ICONS_WIDTH_PX = 54
_MIN_WIDTH_PX = 150
_MAX_WIDTH_PX = 320
_HEADING_SPACE_PX = 22
_ICON_CELL = QSize(0, 24)  # so that every page fits a window 480 pixels high


class _Place(NamedTuple):
    title: str
    icon: str = ""
    route: Route | None = None  # None for a heading


class Sidebar(QFrame):
    def __init__(
        self,
        store: Store,
        navigator: Navigator,
        indexing: Indexing,
        online: Online,
        playlists: PlaylistActions,
    ) -> None:
        super().__init__()
        set_properties(
            self, objectName="panel", minimumWidth=_MIN_WIDTH_PX, maximumWidth=_MAX_WIDTH_PX
        )
        self._icons_only, self._problems = False, 0
        self._store, self._navigator, self._playlists = store, navigator, playlists
        self.pages = _PlaceList()
        self.activity = JobProgress(indexing, "analysis")
        self.fetching = JobProgress(online, "fetching tags")
        self.setLayout(column(self.pages, self.activity, self.fetching, margins=(8, 10, 8, 10)))

        self.pages.itemSelectionChanged.connect(self._go_to_selected)
        self.pages.clicked.connect(self._go_to_selected)
        self.pages.dropped.connect(self._add_tracks)
        navigator.moved.connect(self._show_route)
        store.changed.connect(self._show_places)
        self._show_places()

    def show_problem_count(self, count: int) -> None:
        self._problems = count
        self._show_places()

    def show_icons_only(self, icons_only: bool) -> None:
        if icons_only != self._icons_only:
            self._icons_only = icons_only
            self.setMinimumWidth(_ICONS_WIDTH_PX if icons_only else _MIN_WIDTH_PX)
            self.setMaximumWidth(_ICONS_WIDTH_PX if icons_only else _MAX_WIDTH_PX)
            policy = Qt.ScrollBarPolicy
            self.pages.setVerticalScrollBarPolicy(
                policy.ScrollBarAlwaysOff if icons_only else policy.ScrollBarAsNeeded
            )
            for progress in (self.activity, self.fetching):
                progress.set_compact(icons_only)
            self._show_places(force=True)

    def _places(self) -> list[_Place]:
        counts = {Page.PROBLEMS: f" ({self._problems:,})"} if self._problems else {}
        pages = [
            _Place(PAGES[page].title + counts.get(page, ""), PAGES[page].icon, Route(page))
            for page in SIDEBAR
        ]
        playlists = [
            _Place(playlist.name, "playlist", Route(Page.PLAYLIST, ids=(playlist.id,)))
            for playlist in self._store.snapshot.playlists
        ] + [
            _Place(playlist.name, "funnel", Route(Page.SMART_PLAYLIST, ids=(playlist.id,)))
            for playlist in self._store.snapshot.smart_playlists
        ]
        if self._icons_only or not playlists:
            return pages
        return [*pages, _Place("Your playlists"), *playlists]

    def _show_places(self, *, force: bool = False) -> None:
        if (places := self._places()) != self.pages.places or force:
            self.pages.show_places(places, icons_only=self._icons_only)
            self._show_route()

    def _go_to_selected(self) -> None:
        for index in self.pages.selectedIndexes():
            if (route := self.pages.places[index.row()].route) and route != self._navigator.route:
                self._navigator.go(route)

    def _show_route(self) -> None:
        route, routes = self._navigator.route, [place.route for place in self.pages.places]
        choices = route, Route(route.page), Route(PAGES[route.page].parent or route.page)
        with QSignalBlocker(self.pages):
            if (row := next((routes.index(one) for one in choices if one in routes), None)) is None:
                self.pages.clearSelection()
            else:
                self.pages.setCurrentRow(row, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _add_tracks(self, route: Route, tracks: DraggedTracks, point: QPoint) -> None:
        """Add dropped tracks to their playlist or, if dropped on Playlists, ask to which."""
        if route.ids and (playlist := self._store.snapshot.playlist(route.ids[0])):
            self._playlists.add_tracks(playlist, tracks.ids)
        elif not self._store.snapshot.playlists:
            self._playlists.ask_to_create(*tracks)
        else:
            self._playlists.fill_menu(menu := popup_menu(self), *tracks)
            menu.popup(point)


class _PlaceList(QListWidget):
    """The sidebar's rows. Those of Playlists and of each playlist accept dragged tracks."""

    dropped = Signal(object, object, QPoint)  # a route, DraggedTracks, and where on the screen

    def __init__(self) -> None:
        super().__init__()
        set_properties(self, objectName="places", accessibleName="Pages", iconSize=QSize(18, 18))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListWidget.DragDropMode.DropOnly)
        self.setDropIndicatorShown(False)
        self.places: list[_Place] = []
        self._drop_row = -1

    def show_places(self, places: list[_Place], *, icons_only: bool) -> None:
        self.places, scrolled = places, self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
        for title, icon, route in places:
            item = QListWidgetItem("" if icons_only else f" {title}", self)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, title)
            item.setSizeHint(_ICON_CELL if icons_only else QSize())
            if route:
                item.setIcon(icons.icon(icon, "muted"))
                item.setToolTip(tooltip(title) if icons_only or route.ids else "")
            else:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setFont(theme.font(0.88, bold=True))
                item.setSizeHint(QSize(0, self.fontMetrics().height() + _HEADING_SPACE_PX))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_typing(event):
            event.ignore()  # the window passes it to the search box
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(has_tracks(event))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        self.startAutoScroll()  # near the edges; Qt would only for data that its model knows
        self._mark(self._target_row(event))
        event.setAccepted(self._drop_row >= 0)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._mark(-1)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        if (row := self._target_row(event)) >= 0:
            event.acceptProposedAction()
            point = self.viewport().mapToGlobal(event.position().toPoint())
            self.dropped.emit(self.places[row].route, dropped_tracks(event), point)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if item := self.item(self._drop_row):
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(theme.COLOURS["accent"], 2))
                painter.drawRoundedRect(self.visualItemRect(item).adjusted(1, 1, -1, -1), 8, 8)

    def _target_row(self, event: QDropEvent) -> int:
        """The row under a drag, or -1 if it does not accept tracks."""
        row = self.indexAt(event.position().toPoint()).row()
        route = self.places[row].route if row >= 0 else None
        return row if route and route.page in (Page.PLAYLIST, Page.PLAYLISTS) else -1

    def _mark(self, row: int) -> None:
        self._drop_row = row
        self.viewport().update()
