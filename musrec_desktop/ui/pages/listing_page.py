"""A page of tracks or cards, under a heading that says what they are."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QToolButton, QWidget

from musrec_desktop.playback.queue import in_random_order
from musrec_desktop.service.radio import Station
from musrec_desktop.ui.actions.playlists import PlaylistActions
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.components.card_grid import CardGrid
from musrec_desktop.ui.components.cover import Cover
from musrec_desktop.ui.components.tag_chip import TagChip
from musrec_desktop.ui.components.track_table import TrackTable
from musrec_desktop.ui.listings.listing import Listing
from musrec_desktop.ui.listings.view import View
from musrec_desktop.ui.pages.steering_bar import SteeringBar
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.state.player import Player
from musrec_desktop.ui.state.radio import Radio
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.chips import Link
from musrec_desktop.ui.widgets.controls import action, button, icon_button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, caption, link
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row


def _chips_of(listing: Listing) -> object:
    return listing.links, listing.tags, listing.related


class ListingPage(QWidget):
    def __init__(
        self,
        store: Store,
        covers: Covers,
        player: Player,
        radio: Radio,
        navigator: Navigator,
        playlists: PlaylistActions,
        tags: TagActions,
    ) -> None:
        super().__init__()
        self._store, self._player, self._radio = store, player, radio
        self._navigator, self._playlists, self._tags = navigator, playlists, tags
        self.view: View | None = None
        self.title, self.summary = Line(scale=1.7, bold=True), Line(muted=True)
        self.table, self.grid, self.notice = (
            TrackTable(store, player),
            CardGrid(store, covers),
            Notice(),
        )
        self._cover, self._chips, self.related = Cover(covers, 84), Flow(), Flow()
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
        self.steering = SteeringBar(store, navigator)
        self.credit = link("Includes tags from Last.fm", "https://www.last.fm/")
        self._tools = boxed(row(self.accept_all, self.play_button, shuffle, more, spacing=4))
        names = column(STRETCH, self.title, self.summary, STRETCH, spacing=2)
        self.heading = column(
            row(self._cover, names, self._tools, spacing=14),
            self._chips,
            self.steering,
            spacing=10,
            margins=(7, 4, 7, 4),
        )
        layout = column(self.heading, self.body, self.related, self.credit)
        layout.setStretchFactor(self.body, 1)
        for footer in (self.related, self.credit):
            footer.setContentsMargins(7, 0, 7, 4)
        self.setLayout(layout)
        self._cover.hide()
        self._tools.hide()
        self.credit.hide()
        self._tools.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.grid.opened.connect(navigator.go)
        self.table.chosen.connect(self._play)
        self.table.reordered.connect(self._reorder)
        self.table.removed.connect(self._remove)

    @property
    def ids(self) -> list[int]:
        ids: list[int] = self.table.tracks.ids.tolist()
        return ids

    def show_view(self, view: View, *, in_own_order: bool) -> None:
        old, self.view = self.view, view
        listing, shown = view.listing, view.shown
        self.title.setText(listing.title)
        self.summary.setText(view.summary)
        self.notice.say(view.empty)
        self._cover.setVisible(listing.has_cover)
        self._tools.setVisible(
            listing.cards is None and (len(shown) > 0 or listing.playlist_id is not None)
        )
        self.play_button.setEnabled(len(shown) > 0)
        self.accept_all.setVisible(listing.offers_accepting)
        shows_tags = bool(listing.tags) or listing.is_about_tags
        self.credit.setVisible(shows_tags and self._store.snapshot.has_lastfm_tags)
        if listing.has_cover:
            self._cover.show_track(self._store.snapshot.catalogue.get(listing.ids[0]))
        if not old or _chips_of(old.listing) != _chips_of(listing):
            self._show_chips(view)
        if listing.cards is None:
            self._show_tracks(view, in_own_order, is_new=not old or old.route != view.route)
        else:
            self.grid.show_cards(listing.title, [listing.cards[at] for at in shown.tolist()])
        self.body.setCurrentWidget(
            self.notice if not len(shown) else self.table if listing.cards is None else self.grid
        )

    def _show_tracks(self, view: View, in_own_order: bool, *, is_new: bool) -> None:
        listing, note = view.listing, view.listing.note
        if is_new:
            self.table.clearSelection()
        forced = ({"album": False} if note else {}) | listing.columns
        self.table.show_notes(
            listing.note_title, note and (lambda at: note(int(view.shown[at]))), forced
        )
        self.table.show_ids(listing.ids[view.shown])
        self.table.can_remove = listing.playlist_id is not None
        self.table.can_reorder = self.table.can_remove and in_own_order

    def _show_chips(self, view: View) -> None:
        chips: list[QWidget] = [
            Link(title, partial(self._navigator.go, route)) for title, route in view.listing.links
        ]
        self._chips.show_widgets(chips + [TagChip(self._tags, tag) for tag in view.listing.tags])
        links: list[QWidget] = [
            Link(card.title, partial(self._navigator.go, card.route), hint=card.subtitle)
            for card in view.listing.related
        ]
        self.related.show_widgets(links and [caption(view.listing.related_title), *links])

    def _play(self, start: int) -> None:
        if self.view and self.view.listing.recommended:
            self._player.recommended.update(self.ids)
        self._player.play_tracks(self.ids, start)

    def _accept_inferred(self) -> None:
        """Of the selected tracks, or of all that are shown."""
        self._tags.accept_inferred(self.table.selected_ids() or self.ids)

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
        if playlist := self._store.snapshot.playlist(listing.playlist_id or 0):
            menu.addSeparator()
            menu.addAction("Rename…", partial(playlists.ask_to_rename, playlist))
            menu.addAction("Delete playlist", partial(playlists.delete, playlist))

    def _reorder(self, rows: list[int], before: int) -> None:
        if (view := self.view) and (playlist_id := view.listing.playlist_id):
            seen, shown = view.listing.ids.tolist(), view.shown
            target = int(shown[before]) if before < len(shown) else len(seen)
            self._playlists.move_rows(playlist_id, seen, shown[rows].tolist(), target)

    def _remove(self, rows: list[int]) -> None:
        if (view := self.view) and (playlist_id := view.listing.playlist_id):
            seen = view.listing.ids.tolist()
            self._playlists.remove_rows(playlist_id, seen, view.shown[rows].tolist())
