"""Opening and playing cards."""

from musrec_desktop.core.player import Player
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.navigator import Navigator


class CardActions:
    def __init__(self, navigator: Navigator, player: Player) -> None:
        self._navigator, self._player = navigator, player

    def open(self, card: Card) -> None:
        if card.plays:
            self.play(card)
        else:
            self._navigator.go(card.route)

    def play(self, card: Card) -> None:
        if card.route.page is Page.MIX:
            self._player.recommended.update(card.ids)
        self._player.play_tracks(card.ids)

    def see_all(self, route: Route) -> None:
        self._navigator.go(route)
