"""Opening, playing and dragging cards."""

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.dragging import drag_tracks
from musrec_desktop.ui.state.navigator import Navigator


class CardActions:
    def __init__(self, store: Store, navigator: Navigator, player: Player) -> None:
        self._store, self._navigator, self._player = store, navigator, player

    def open(self, card: Card) -> None:
        if card.plays:
            self.play(card)
        else:
            self._navigator.go(card.route)

    def play(self, card: Card) -> None:
        if card.route.page is Page.MIX:
            self._player.recommended.update(card.ids)
        self._player.play_tracks(card.ids)

    def drag(self, source: QWidget, card: Card) -> None:
        ids = card.ids[:1] if card.is_track else card.ids
        drag_tracks(source, self._store, ids, card.title)

    def see_all(self, route: Route) -> None:
        self._navigator.go(route)
