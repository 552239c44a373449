"""Rows of cards, each under a heading."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.components.card_grid import CardGrid
from musrec_desktop.ui.listings.listing import Shelf
from musrec_desktop.ui.routes import Route
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets.labels import Line, TextLink
from musrec_desktop.ui.widgets.layouts import column, row


class Shelves(QWidget):
    def __init__(self, covers: Covers, actions: CardActions) -> None:
        super().__init__()
        self._covers, self._actions, self._column = covers, actions, column(spacing=14)
        self._rows: list[_ShelfRow] = []
        self.shelves: Sequence[Shelf] = []
        self.setLayout(self._column)
        self.hide()

    @property
    def first_grid(self) -> CardGrid | None:
        return self._rows[0].grid if self.shelves else None

    def grid(self, title: str) -> CardGrid | None:
        shown = zip(self._rows, self.shelves, strict=False)
        return next((row.grid for row, shelf in shown if shelf.title == title), None)

    def show_shelves(self, shelves: Sequence[Shelf]) -> None:
        self.shelves = [shelf for shelf in shelves if shelf.cards]
        while len(self._rows) < len(self.shelves):
            self._rows.append(_ShelfRow(self._covers, self._actions))
            self._column.addWidget(self._rows[-1])
        for number, shelf_row in enumerate(self._rows):
            if number < len(self.shelves):
                shelf_row.show_shelf(self.shelves[number])
            shelf_row.setVisible(number < len(self.shelves))
        self.setVisible(bool(self.shelves))


class _ShelfRow(QWidget):
    def __init__(self, covers: Covers, actions: CardActions) -> None:
        super().__init__()
        self._more: Route | None = None
        self.grid = CardGrid(covers, actions, scrolls=False)
        self._title, self._subtitle = Line(scale=1.2, bold=True), Line(muted=True)
        self._see_all = TextLink(
            "See all", lambda: actions.see_all(self._more) if self._more else None, muted=True
        )
        names = column(self._title, self._subtitle, spacing=1)
        heading = row(names, self._see_all, margins=(7, 0, 10, 0))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.grid, spacing=2))

    def show_shelf(self, shelf: Shelf) -> None:
        self._more = shelf.more
        self._title.show_text(shelf.title)
        self._subtitle.show_text(shelf.subtitle)
        self._see_all.show_text(shelf.more_title if shelf.more else "")
        self._see_all.setAccessibleName(f"{shelf.more_title}: {shelf.title}")
        self.grid.show_cards(
            shelf.title or "Cards", shelf.cards, as_tiles=shelf.as_tiles, most_rows=shelf.rows
        )
