"""Home: what to carry on with, today's mixes, and albums that are new or forgotten."""

from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea

from musrec_desktop.core.store import Store
from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.actions.describe import DescribeActions
from musrec_desktop.ui.components.describe_box import DescribeBox, MoodButtons
from musrec_desktop.ui.components.shelves import Shelves
from musrec_desktop.ui.listings.home import Home, home
from musrec_desktop.ui.listings.listing import Card, Shelf
from musrec_desktop.ui.listings.recommendations import current_mix_cards
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets.controls import hide_when_unneeded
from musrec_desktop.ui.widgets.labels import Line, Notice
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column
from musrec_desktop.ui.widgets.properties import set_properties

_GREETINGS = [
    (5, "Good evening"),
    (12, "Good morning"),
    (18, "Good afternoon"),
    (24, "Good evening"),
]


class HomePage(QScrollArea):
    shown = Signal()

    def __init__(
        self, store: Store, covers: Covers, cards: CardActions, describe: DescribeActions
    ) -> None:
        super().__init__(widgetResizable=True)
        set_properties(self, accessibleName="Home")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        hide_when_unneeded(self.verticalScrollBar())
        self._store = store
        self._mixes: list[Card] = []
        self._greeting, self._notice = Line(scale=1.7, bold=True), Notice()
        self._notice.say("Nothing here yet\nHome fills up as you add and play music.")
        self._notice.hide()
        self.shelves = Shelves(covers, cards)
        heading = column(
            self._greeting,
            DescribeBox(describe),
            MoodButtons(describe),
            spacing=10,
            margins=(7, 4, 7, 0),
        )
        self.setWidget(boxed(column(heading, self.shelves, self._notice, STRETCH, spacing=14)))
        store.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._mixes, hour = [], datetime.now().hour
        self._greeting.setText(next(text for until, text in _GREETINGS if hour < until))
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and self._store.snapshot.is_open:
            mixes = self._mixes  # kept until Home is next opened, so that they do not shift
            self._store.ask(
                lambda snapshot: (snapshot.derived(home), current_mix_cards(snapshot, mixes)),
                lambda found: self._show(*found),
                purpose=self,
            )

    def _show(self, found: Home, mixes: list[Card]) -> None:
        self._mixes = mixes
        self.shelves.show_shelves(
            [
                Shelf(
                    "Carry on listening",
                    found.carry_on,
                    rows=2,
                    as_tiles=True,
                    more=Route(Page.HISTORY),
                ),
                Shelf(
                    "Today's mixes",
                    mixes,
                    "From what you play, love and skip",
                    more=Route(Page.MIXES),
                ),
                Shelf("Recently added", found.added),
                Shelf("Albums to rediscover", found.rediscover),
            ]
        )
        self._notice.setVisible(not self.shelves.shelves)
        self.shown.emit()
