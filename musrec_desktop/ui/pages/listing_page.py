"""A page of tracks or cards, under a heading that says what they are."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractItemView,
    QMenu,
    QScrollArea,
    QScrollBar,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from musrec_desktop.core.player import Player
from musrec_desktop.core.radio import Radio
from musrec_desktop.core.store import Store
from musrec_desktop.mixes.stations import Station
from musrec_desktop.playback.queue import in_random_order
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.actions.describe import DescribeActions
from musrec_desktop.ui.actions.playlists import PlaylistActions, SmartPlaylistActions
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.components.card_grid import CardGrid
from musrec_desktop.ui.components.column_browser import ColumnBrowser
from musrec_desktop.ui.components.shelves import Shelves
from musrec_desktop.ui.components.tag_chip import TagChip
from musrec_desktop.ui.components.track_table import TrackTable
from musrec_desktop.ui.dialogs.basic import confirm
from musrec_desktop.ui.listings.view import View
from musrec_desktop.ui.pages.describe_bar import DescribeBar
from musrec_desktop.ui.pages.page_header import PageHeader
from musrec_desktop.ui.pages.steering_bar import SteeringBar
from musrec_desktop.ui.routes import MIX_PAGES, Page, Route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.dragging import DraggedTracks, DropTarget
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.chips import LinkChip
from musrec_desktop.ui.widgets.controls import action, button, hide_when_unneeded, icon_button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, link
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties

_UNLIMITED_PX = 2**24 - 1  # Qt's largest size


class ListingPage(QScrollArea):
    def __init__(
        self,
        store: Store,
        covers: Covers,
        player: Player,
        radio: Radio,
        navigator: Navigator,
        playlists: PlaylistActions,
        smart_playlists: SmartPlaylistActions,
        tags: TagActions,
        describe: DescribeActions,
    ) -> None:
        super().__init__(widgetResizable=True)
        set_properties(self, accessibleName="Page")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hide_when_unneeded(self.verticalScrollBar())
        self._store, self._player, self._radio = store, player, radio
        self._navigator, self._playlists, self._tags = navigator, playlists, tags
        self._smart_playlists = smart_playlists
        self.view: View | None = None
        self.page_actions: dict[Page, list[QAction]] = {}  # further entries of the More menu
        cards = CardActions(store, navigator, player)
        self.table, self.grid = TrackTable(store, covers, player), CardGrid(covers, cards)
        self.notice, self._chips, self._tracks_title = Notice(), Flow(), Line(scale=1.2, bold=True)
        self.above, self.below = Shelves(covers, cards), Shelves(covers, cards)
        self.body = QStackedWidget()
        for widget in (self.notice, self.table, self.grid):
            self.body.addWidget(widget)
        self.notice.say("Opening your library")
        self.more_menu = QMenu(self)
        self.more_menu.aboutToShow.connect(self._fill_more_menu)
        more = icon_button(action(self, "More", lambda: None, "dots-three-bold"))
        more.setMenu(self.more_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        shuffle = icon_button(action(self, "Play in random order", self._shuffle, "shuffle"))
        self.play_button = button("Play", partial(self._play, 0), "play-fill", primary=True)
        self.accept_all = button("Accept tags", self._accept_inferred, "check")
        self.edit_rules = button("", self._edit_rules, "funnel")
        self.steering = SteeringBar(store, navigator)
        self.describe = DescribeBar(navigator, describe)
        self.credit = link("Includes tags from Last.fm", "https://www.last.fm/")
        self.sort_button = icon_button(action(self, "Sort by", lambda: None, "arrows-down-up"))
        self.sort_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.column_browser = ColumnBrowser()
        self.columns_toggle = action(
            self, "Column browser", self.column_browser.changed.emit, "funnel-simple",
            ["Ctrl+Shift+B"], checkable=True,
        )  # fmt: skip
        self._columns_button = icon_button(self.columns_toggle)
        self._track_tools = boxed(row(self.accept_all, self.play_button, shuffle, more, spacing=4))
        self._tools = boxed(
            row(self.edit_rules, self._columns_button, self._track_tools, self.sort_button)
        )
        self.header = PageHeader(covers, navigator, self._tools)
        self.title = self.header.title
        self.heading = column(
            self._chips, self.describe, self.steering, spacing=10, margins=(7, 0, 7, 0)
        )
        self._column = column(
            self.header, self.heading, self.column_browser, self.above, self._tracks_title,
            self.body, self.below, self.credit, STRETCH, spacing=10,
        )  # fmt: skip
        self.credit.setContentsMargins(7, 0, 7, 4)
        self._tracks_title.setContentsMargins(7, 6, 7, 0)
        self._tracks_title.hide()
        self._content = boxed(self._column)
        self.setWidget(self._content)
        self._size_body(None)
        self._tools.hide()
        self.credit.hide()
        self._tools.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.table.selectionModel().currentRowChanged.connect(self._keep_in_sight)
        DropTarget(self.notice, self._fill_playlist, lambda _: self.table.can_reorder)
        self.column_browser.activated.connect(self._play_when_shown)
        self.table.chosen.connect(self._play)
        self.table.reordered.connect(self._reorder)
        self.table.inserted.connect(self._insert)
        self.table.removed.connect(self._remove)

    @property
    def ids(self) -> list[int]:
        ids: list[int] = self.table.tracks.ids.tolist()
        return ids

    @property
    def results(self) -> QAbstractItemView | None:
        """The list of tracks or cards, if one is shown."""
        current = self.body.currentWidget()
        return (
            current if isinstance(current, QAbstractItemView) and not self.body.isHidden() else None
        )

    @property
    def scroll_bar(self) -> QScrollBar:
        has_shelves = self.above.shelves or self.below.shelves
        return (self if has_shelves else self.results or self).verticalScrollBar()

    def show_view(self, view: View) -> None:
        old, self.view = self.view, view
        listing, shown = view.listing, view.shown
        is_new = not old or _less_removals(old.route) != _less_removals(view.route)
        focused = self.window().focusWidget()
        if takes_focus := focused is self or (is_new and self._holds_list(focused)):
            self.setFocus()  # or hiding the focused part would pass it to the search box
        is_large = bool(listing.shelves_above or listing.shelves_below)
        self.header.show_heading(listing.title, view.summary, listing.banner, large=is_large)
        self.notice.say(view.empty)
        self._tools.show()
        self.sort_button.setVisible(listing.searched_by_tracks and len(shown) > 1)
        self._columns_button.setVisible(view.route.page is Page.TRACKS)
        self.column_browser.show_facets(view.facets)
        is_playlist = bool(listing.playlist_id or listing.smart_playlist)
        self._track_tools.setVisible(listing.cards is None and (len(shown) > 0 or is_playlist))
        self.edit_rules.setText("Edit" if listing.smart_playlist else "New smart playlist")
        self.edit_rules.setVisible(
            bool(listing.smart_playlist) or view.route.page is Page.PLAYLISTS
        )
        self.describe.show_description(listing.description, listing.remarks)
        self.play_button.setEnabled(len(shown) > 0)
        self.accept_all.setVisible(listing.offers_accepting)
        shows_tags = bool(listing.tags) or listing.is_about_tags
        self.credit.setVisible(shows_tags and self._store.snapshot.has_lastfm_tags)
        if not old or (old.listing.links, old.listing.tags) != (listing.links, listing.tags):
            links = [
                LinkChip(title, partial(self._navigator.go, to)) for title, to in listing.links
            ]
            self._chips.show_widgets([*links, *(TagChip(self._tags, tag) for tag in listing.tags)])
        self._show_body(view, is_new=is_new)
        if takes_focus and self.results and not self.above.shelves:
            self.results.setFocus()

    def _holds_list(self, widget: QWidget | None) -> bool:
        return isinstance(widget, QAbstractItemView) and self.isAncestorOf(widget)

    def _show_body(self, view: View, *, is_new: bool) -> None:
        listing, shown = view.listing, view.shown
        has_shelves = not view.query and (not view.sort or listing.cards is None)
        has_shelves = has_shelves or listing.shelves_for_query is not None
        self.above.show_shelves(listing.shelves_above if has_shelves else [])
        self.below.show_shelves(listing.shelves_below if has_shelves else [])
        only_shelves = (listing.only_shelves or not len(shown)) and bool(self.above.shelves)
        is_headed = self.above.shelves and not only_shelves
        self._tracks_title.show_text(listing.tracks_title if is_headed else "")
        is_stored = listing.playlist_id is not None
        self.table.can_remove = is_stored or view.route.page in MIX_PAGES
        self.table.can_reorder = is_stored and not view.query and not view.sort
        if listing.cards is None:
            self._show_tracks(view, is_new=is_new)
        elif not only_shelves:
            cards = [listing.cards[at] for at in shown.tolist()]
            self.grid.show_cards(listing.title, cards, as_tiles=listing.as_tiles)
        self.body.setCurrentWidget(
            self.notice if not len(shown) else self.table if listing.cards is None else self.grid
        )
        self.body.setHidden(only_shelves)
        scrolls_whole = self.above.shelves or self.below.shelves
        self._size_body(self.table.full_height() if scrolls_whole else None)

    def _size_body(self, height: int | None) -> None:
        """Fix the list's height or, given None, let it fill the page and scroll by itself."""
        fills = height is None
        self.body.setMinimumHeight(height or 1)
        self.body.setMaximumHeight(height or _UNLIMITED_PX)
        sizing = QSizePolicy.Policy
        self.body.setSizePolicy(sizing.Ignored, sizing.Ignored if fills else sizing.Fixed)
        self._column.setStretchFactor(self.body, int(fills))
        self._column.setStretch(self._column.count() - 1, int(not fills))
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if fills else policy.ScrollBarAlwaysOn
        )

    def _keep_in_sight(self, index: QModelIndex) -> None:
        if index.isValid() and self.table.hasFocus():
            centre = self.table.visualRect(index).center()
            self.ensureVisible(0, self.table.viewport().mapTo(self._content, centre).y(), 0, 20)

    def _show_tracks(self, view: View, *, is_new: bool) -> None:
        listing, note = view.listing, view.listing.note
        if is_new:
            self.table.clearSelection()
        self.table.show_covers(listing.shows_covers)
        forced = ({"album": False} if note else {}) | listing.columns
        forced |= {"rating": False} if note and listing.recommended else {}  # room for the reasons
        self.table.show_notes(
            listing.note_title, note and (lambda at: note(int(view.shown[at]))), forced
        )
        self.table.show_ids(listing.ids[view.shown])

    def _play(self, start: int) -> None:
        if self.view and self.view.listing.recommended:
            self._player.recommended.update(self.ids)
        self._player.play_tracks(self.ids, start)

    def _play_when_shown(self) -> None:
        """Play the list, once any change to it that is being worked out has been shown."""
        self._store.ask(lambda _: None, lambda _: self._play(0))

    def _accept_inferred(self) -> None:
        """Accept the inferred tags of the selected tracks or, after asking, of all shown."""
        if ids := self.table.selected_ids():
            self._tags.accept_inferred(ids)
        else:
            confirm(
                self,
                f"Accept the inferred tags of {counted(len(self.ids), 'track')}?",
                "They become your own tags, wrong guesses included. To accept fewer, select "
                "tracks first.",
                "Accept all",
                partial(self._tags.accept_inferred, self.ids),
            )

    def _edit_rules(self) -> None:
        shown = self.view and self.view.listing.smart_playlist
        self._smart_playlists.ask_to_edit(shown or SmartPlaylist())

    def _shuffle(self) -> None:
        self._player.play_tracks(in_random_order(self.table.tracks.ids))

    def _fill_more_menu(self) -> None:
        if not self.view:
            return
        listing, menu, ids, playlists = self.view.listing, self.more_menu, self.ids, self._playlists
        menu.clear()
        if ids:
            similar = Route(Page.SIMILAR, listing.title, tuple(ids))
            station = listing.station or Station(listing.title, tuple(ids))
            menu.addAction("More like these", partial(self._navigator.go, similar))
            menu.addAction("Start radio", partial(self._radio.start, station))
            menu.addAction("Add to queue", partial(self._player.enqueue, ids))
            menu.addSeparator()
            menu.addAction(
                "Save as playlist…", partial(playlists.ask_to_create, ids, listing.title)
            )
            menu.addAction("Export as M3U…", partial(playlists.ask_to_export, listing.title, ids))
            menu.addAction("Copy to a folder…", partial(playlists.ask_to_copy, listing.title, ids))
        if self.view.route.page is Page.TAG:
            menu.addAction("Rename or merge…", partial(self._tags.ask_to_rename, listing.title))
        menu.addActions(self.page_actions.get(self.view.route.page, []))
        if draft := _as_smart_playlist(self.view):
            menu.addAction(
                "Save as smart playlist…", partial(self._smart_playlists.ask_to_edit, draft)
            )
        if smart := listing.smart_playlist:
            menu.addSeparator()
            menu.addAction("Delete playlist", partial(self._smart_playlists.delete, smart))
        if playlist := self._store.snapshot.playlist(listing.playlist_id or 0):
            menu.addSeparator()
            menu.addAction("Rename…", partial(playlists.ask_to_rename, playlist))
            menu.addAction("Delete playlist", partial(playlists.delete, playlist))

    def _reorder(self, rows: list[int], before: int) -> None:
        if (view := self.view) and (playlist_id := view.listing.playlist_id):
            seen, moved = view.listing.ids.tolist(), view.shown[rows].tolist()
            self._playlists.move_rows(playlist_id, seen, moved, view.position_of(before))

    def _insert(self, ids: list[int], before: int) -> None:
        if (view := self.view) and (playlist_id := view.listing.playlist_id):
            self._playlists.insert_tracks(playlist_id, ids, view.position_of(before))

    def _fill_playlist(self, tracks: DraggedTracks) -> None:
        self._insert(tracks.ids, 0)

    def _remove(self, rows: list[int]) -> None:
        if (view := self.view) and (playlist_id := view.listing.playlist_id):
            seen = view.listing.ids.tolist()
            self._playlists.remove_rows(playlist_id, seen, view.shown[rows].tolist())
        elif view:
            options, ids = view.route.options, view.listing.ids[view.shown[rows]].tolist()
            options = options._replace(left_out=(*options.left_out, *ids))
            self._navigator.amend(view.route._replace(options=options))


def _less_removals(route: Route) -> Route:
    """The route as it was before tracks were taken out of its mix, which is no new page."""
    return route._replace(options=route.options._replace(left_out=()))


def _as_smart_playlist(view: View) -> SmartPlaylist | None:
    """A draft smart playlist for a search of all tracks or a described mix, or else None."""
    if view.route.page is Page.DESCRIBE:
        return SmartPlaylist(0, view.listing.title, view.query, view.route.name)
    is_search = (
        view.route.page in (Page.TRACKS, Page.SEARCH) and view.query and not view.is_narrowed
    )
    return SmartPlaylist(0, view.query, view.query) if is_search else None
