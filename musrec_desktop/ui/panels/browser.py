"""The middle of the window: a search box above the page for the current route."""

from functools import partial
from weakref import ref

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.ui.dialogs.ask_query import query_edit
from musrec_desktop.ui.listings.listing import Listing
from musrec_desktop.ui.listings.view import Choices, Sort, View, view_of
from musrec_desktop.ui.pages.listing_page import ListingPage
from musrec_desktop.ui.pages.registry import PAGES
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import column, row

_COLUMNS_SETTING = "column browser"
_Standard = QKeySequence.StandardKey


class Browser(QWidget):
    shown = Signal()

    def __init__(
        self, store: Store, navigator: Navigator, page: ListingPage, own_pages: dict[Page, QWidget]
    ) -> None:
        """`page` shows every listing, and `own_pages` are those that have their own widget."""
        super().__init__()
        self._store, self._navigator = store, navigator
        self._route = navigator.route
        self._visited: dict[Route, tuple[str, int]] = {}  # each route's search and scroll position
        self._scroll_to: int | None = None
        self._visit = object()
        self._reveal_id: int | None = None
        self._sorts = {name: Sort(*sort) for name, sort in store.settings.get("sorts", {}).items()}
        # The last listing, and what it was made from. Only the thread of `store.ask` uses it.
        self._listed: tuple[ref[Snapshot], object, Listing] | None = None
        self.back = action(
            self, "Back", partial(navigator.step, -1), "caret-left", [_Standard.Back]
        )
        self.forward = action(
            self, "Forward", partial(navigator.step, 1), "caret-right", [_Standard.Forward]
        )
        self.search = query_edit(store, "Search")
        self.search.addAction(
            icons.icon("magnifying-glass", "muted"), QLineEdit.ActionPosition.LeadingPosition
        )
        self.warning = Text()
        self.warning.setObjectName("warning")
        self.warning.hide()
        self.page, self.own_pages = page, own_pages
        self._pages = QStackedWidget()
        for widget in (page, *own_pages.values()):
            self._pages.addWidget(widget)
        self.top = row(
            icon_button(self.back), icon_button(self.forward), 4, self.search, 4, spacing=2
        )
        self.setLayout(column(self.top, self.warning, self._pages, margins=(12, 10, 8, 6)))
        self.search.edited.connect(self._on_typed)
        self.search.returnPressed.connect(self._on_entered)
        for key, act in [("Down", self._focus_results), ("Esc", self.escape)]:
            shortcut = action(self, "", act, keys=[key])
            shortcut.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.search.addAction(shortcut)
        self.page.table.sort_wanted.connect(self._set_sort)
        self.page.table.typed.connect(self.type_on)
        page.columns_toggle.setChecked(store.settings.get(_COLUMNS_SETTING, False))
        page.columns_toggle.triggered.connect(self._on_columns_toggled)
        page.column_browser.changed.connect(self._refresh_from_top)
        navigator.moved.connect(self._on_moved)
        store.changed.connect(self._refresh)
        store.prepared.connect(self._complete_search)
        store.method_changed.connect(self._on_moved)
        self._on_moved()

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def set_query(self, query: str) -> None:
        self.search.setText(query)
        self._on_typed(query)

    def reveal(self, track_id: int) -> None:
        """Select this track: here if it is on this page, or else among all tracks."""
        self._reveal_id = track_id
        if not self.page.table.isVisible() or track_id not in self.page.table.tracks.ids:
            self.page.column_browser.clear()
            self._open_with_query(Page.TRACKS, "")
        self._refresh()

    def escape(self) -> None:
        """Clear the search or, without one, leave Now playing."""
        if self.search.text():
            self.set_query("")
        elif self._route.page is Page.NOW_PLAYING:
            self._navigator.step(-1)

    def type_on(self, text: str) -> None:
        self.search.setFocus()
        self.set_query(self.search.text() + text)

    def _on_typed(self, query: str) -> None:
        if self._route.page in self.own_pages:
            self._open_with_query(Page.SEARCH, query)
        self._refresh_from_top()

    def _on_columns_toggled(self, is_on: bool) -> None:
        self._store.settings.remember(_COLUMNS_SETTING, is_on)
        self.page.column_browser.clear()
        if is_on and self._route.page is not Page.TRACKS:
            self._navigator.go(Route(Page.TRACKS))

    def _complete_search(self) -> None:
        """Add the artists and albums, which a search of a large library may not have had."""
        if self._route.page is Page.SEARCH:
            self._refresh()

    def _refresh_from_top(self) -> None:
        self._scroll_to = 0
        self._refresh()

    def _on_entered(self) -> None:
        if self.page.results or (self.search.text() and self.page.above.first_grid):
            self._focus_results()
        elif self.search.text() and self._route.page is not Page.SEARCH:
            self._open_with_query(Page.SEARCH, self.search.text())

    def _open_with_query(self, page: Page, query: str) -> None:
        self.search.clear()
        self._visited[Route(page)] = query, 0
        is_typing = self.search.hasFocus()
        self._navigator.go(Route(page))
        if is_typing:
            self.search.setFocus()

    def _on_moved(self) -> None:
        navigator = self._navigator
        self._visited[self._route] = self.search.text(), self.page.scroll_bar.value()
        is_other_page = navigator.route.page is not self._route.page
        self._route, self._visit = navigator.route, object()
        query, self._scroll_to = self._visited.get(self._route, (self._route.query, 0))
        self.search.setText(query)
        self.search.setPlaceholderText(_placeholder(self._route.page))
        self.back.setEnabled(navigator.can_step(-1))
        self.forward.setEnabled(navigator.can_step(1))
        focused = self.window().focusWidget()
        # Left in a field, the focus would take Space from the player. Describe it focuses its own.
        is_stale = is_other_page and self._pages.isAncestorOf(focused)
        is_stale = is_stale and self._route.page is not Page.DESCRIBE
        wanted = self.own_pages.get(self._route.page, self.page)
        self._pages.setCurrentWidget(wanted)
        if focused is self.search or is_stale:
            wanted.setFocus()
        self._refresh()

    def _set_sort(self, sort: Sort | None) -> None:
        self._sorts.pop(self._route.page, None)
        if sort:
            self._sorts[self._route.page] = sort
        self._store.settings.remember(
            "sorts", {page: list(sort) for page, sort in self._sorts.items()}
        )
        self._refresh_from_top()

    def _refresh(self) -> None:
        store, sort = self._store, self._sorts.get(self._route.page)
        if self._route.page not in self.own_pages and store.snapshot.is_open:
            self.page.table.show_sort(sort)
            has_columns = self._route.page is Page.TRACKS and self.page.columns_toggle.isChecked()
            question = partial(
                self._view,
                route=self._route,
                visit=self._visit,
                query=self.search.text().strip(),
                sort=sort,
                choices=self.page.column_browser.choices if has_columns else (),
            )
            store.ask(question, self._show, purpose=self)

    def _view(
        self,
        snapshot: Snapshot,
        route: Route,
        visit: object,
        query: str,
        sort: Sort | None,
        choices: Choices,
    ) -> View:
        earlier, earlier_visit, listing = self._listed or (None, None, None)
        # Library changes do not refresh a list of recommendations while it is shown.
        settled = listing and listing.recommended and (len(listing.ids) or listing.cards)
        if (
            not listing
            or visit is not earlier_visit
            or not ((earlier and earlier() is snapshot) or settled)
        ):
            make_listing = PAGES[route.page].listing
            assert make_listing
            listing = make_listing(snapshot, route)
            self._listed = ref(snapshot), visit, listing
        return view_of(snapshot, route, listing, query, sort, choices)

    def _show(self, view: View) -> None:
        if view.route != self._route:
            return
        if self.page.view is None and self.isVisible() and not self.search.hasFocus():
            self.page.setFocus()
        self.page.show_view(view)
        if self._scroll_to:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # sets its range
        if self._scroll_to is not None:
            self.page.scroll_bar.setValue(self._scroll_to)
        if len(rows := np.flatnonzero(self.page.table.tracks.ids == (self._reveal_id or 0))):
            self.page.table.reveal(int(rows[0]))
            self.page.table.setFocus()
        self._scroll_to = self._reveal_id = None
        self.shown.emit()

    def _focus_results(self) -> None:
        if results := self.page.results or self.page.above.first_grid:
            results.setFocus()
            results.setCurrentIndex(results.indexAt(results.viewport().rect().topLeft()))


def _placeholder(page: Page) -> str:
    if page is Page.SEARCH or PAGES[page].widget:
        return "Search artists, albums, tracks, tags and playlists"
    if page is Page.TRACKS:
        return "Search titles, artists, albums and tags"
    if page in (Page.ALBUMS, Page.ARTISTS, Page.TAGS, Page.PLAYLISTS):
        return f"Search {PAGES[page].title.lower()}"
    return "Search this list"
