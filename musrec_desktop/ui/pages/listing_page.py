"""A page of tracks or cards, under a heading that says what they are."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QToolButton, QWidget

from musrec_desktop.library.playlists import Playlist
from musrec_desktop.playback.queue import in_random_order
from musrec_desktop.service import playlist_edits
from musrec_desktop.service.places import Route
from musrec_desktop.service.radio import Station
from musrec_desktop.service.views import View
from musrec_desktop.ui.actions import playlist_editing, tag_editing
from musrec_desktop.ui.pages.card_grid import CardGrid
from musrec_desktop.ui.pages.steering_bar import SteeringBar
from musrec_desktop.ui.pages.track_table import TrackTable
from musrec_desktop.ui.parts.covers import Cover
from musrec_desktop.ui.parts.tag_chips import TagChip
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.chips import Link
from musrec_desktop.ui.widgets.controls import action, button, icon_button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, caption, link
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row

_FORCED_COLUMNS = {"album": {"number": True, "album": False}}


class ListingPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.view: View | None = None
        self.title, self.summary = Line(scale=1.7, bold=True), Line(muted=True)
        self.table, self.grid, self.notice = TrackTable(context), CardGrid(context), Notice()
        self._cover, self._chips, self.related = Cover(context.covers, 84), Flow(), Flow()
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
        self.steering = SteeringBar(context)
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
            listing.cards is None and (len(shown) > 0 or view.route.kind == "playlist")
        )
        self.play_button.setEnabled(len(shown) > 0)
        self.accept_all.setVisible(view.route.kind == "untagged")
        shows_tags = bool(listing.tags) or view.route.kind in ("tag", "tags")
        self.credit.setVisible(shows_tags and self._context.store.snapshot.has_lastfm_tags)
        if listing.has_cover:
            self._cover.show_track(self._context.store.snapshot.catalogue.get(listing.ids[0]))
        if not old or (old.listing.tags, old.listing.related) != (listing.tags, listing.related):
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
        forced = _FORCED_COLUMNS.get(view.route.kind, {"album": False} if note else {})
        self.table.show_notes(
            listing.note_title, note and (lambda at: note(int(view.shown[at]))), forced
        )
        self.table.show_ids(listing.ids[view.shown])
        self.table.can_remove = view.route.kind == "playlist"
        self.table.can_reorder = self.table.can_remove and in_own_order

    def _show_chips(self, view: View) -> None:
        self._chips.show_widgets([TagChip(self._context, tag) for tag in view.listing.tags])
        links: list[QWidget] = [
            Link(card.title, partial(self._context.navigator.go, card.route), hint=card.subtitle)
            for card in view.listing.related
        ]
        self.related.show_widgets(links and [caption(f"Similar {view.route.kind}s"), *links])

    def _play(self, start: int) -> None:
        if self.view and self.view.listing.recommended:
            self._context.player.recommended.update(self.ids)
        self._context.player.play_tracks(self.ids, start)

    def _accept_inferred(self) -> None:
        """Of the selected tracks, or of all that are shown."""
        tag_editing.accept_inferred(self._context, self.table.selected_ids() or self.ids)

    def _station(self, route: Route) -> Station:
        if route.kind == "tag":
            return Station(route.name, tag=route.name)
        if route.kind == "similar":
            return Station(route.name, route.ids, options=route.options)
        return Station(self.title.text(), tuple(self.ids))

    def _shuffle(self) -> None:
        self._context.player.play_tracks(in_random_order(self.table.tracks.ids))

    def _fill_more_menu(self) -> None:
        context, menu, ids, title = self._context, self.more_menu, self.ids, self.title.text()
        menu.clear()
        if ids:
            menu.addAction(
                "More like these",
                partial(context.navigator.go, Route("similar", title, tuple(ids))),
            )
            menu.addAction(
                "Start radio", partial(context.radio.start, self._station(context.navigator.route))
            )
            menu.addAction("Add to queue", partial(context.player.enqueue, ids))
            menu.addSeparator()
            menu.addAction(
                "Save as playlist…", partial(playlist_editing.ask_to_create, context, ids, title)
            )
            menu.addAction(
                "Export as M3U…", partial(playlist_editing.ask_to_export, context, title, ids)
            )
        if playlist := self._playlist():
            menu.addSeparator()
            menu.addAction("Rename…", partial(playlist_editing.ask_to_rename, context, playlist))
            menu.addAction("Delete playlist", partial(playlist_editing.delete, context, playlist))

    def _playlist(self) -> Playlist | None:
        if self.view and self.view.route.kind == "playlist":
            return self._context.store.snapshot.playlist(self.view.route.ids[0])
        return None

    def _reorder(self, rows: list[int], before: int) -> None:
        if view := self.view:
            seen, shown = view.listing.ids.tolist(), view.shown
            target = int(shown[before]) if before < len(shown) else len(seen)
            edit = playlist_edits.move(view.route.ids[0], seen, shown[rows].tolist(), target)
            self._context.edits.make("reorder playlist", edit)

    def _remove(self, rows: list[int]) -> None:
        if view := self.view:
            seen = view.listing.ids.tolist()
            edit = playlist_edits.remove(view.route.ids[0], seen, view.shown[rows].tolist())
            self._context.edits.make("remove from playlist", edit)
