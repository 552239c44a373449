"""The map's page, with its tools and legend."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.errors import describe
from musrec_desktop.mixes.library_map import LibraryMap, library_map
from musrec_desktop.ui.listings.map_colours import ColourBy, Colouring, colouring, map_so_far
from musrec_desktop.ui.pages.map.canvas import MapCanvas
from musrec_desktop.ui.pages.map.geometry import Viewport
from musrec_desktop.ui.pages.map.painter import class_colours
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, Text, caption
from musrec_desktop.ui.widgets.layouts import column, row
from musrec_desktop.ui.widgets.properties import set_properties

_HELP = "Click to play, scroll to zoom, Shift and drag to lasso"
_DOT_PX = 10
_GAP_PX = 6


class MapPage(QWidget):
    def __init__(self, store: Store, player: Player, navigator: Navigator) -> None:
        super().__init__()
        self._store, self._navigator = store, navigator
        self.canvas, self.notice = MapCanvas(store, player), Notice()
        self._laid_out_for: object = None
        self._busy = False
        self.legend = Legend()
        self.legend.setContentsMargins(7, 0, 7, 6)
        self.colour_by = set_properties(QComboBox(), accessibleName="Colour by")
        self.colour_by.view().setAccessibleName("Colour by")
        self.colour_by.addItems(list(ColourBy))
        self.colour_by.setCurrentText(store.settings.get("map colours", ColourBy.REGION))
        self.colour_by.currentTextChanged.connect(self._on_colours_chosen)
        self._lasso = action(
            self, "Lasso tracks for a playlist", self._toggle_lasso, "selection", checkable=True
        )
        tools = [
            self._lasso,
            action(self, "Show the whole map", self._reset_view, "corners-out"),
            action(
                self,
                "Lay the map out again",
                partial(self._refresh, afresh=True),
                "arrow-clockwise",
            ),
        ]
        names = column(Line("Map", scale=1.7, bold=True), Line(_HELP, muted=True), spacing=2)
        layout = column(
            heading := row(
                names,
                caption("Colour by"),
                2,
                self.colour_by,
                6,
                *map(icon_button, tools),
                spacing=4,
                margins=(7, 4, 7, 4),
            ),
            self.canvas,
            self.legend,
            self.notice,
        )
        for widget in (self.canvas, self.notice):
            layout.setStretchFactor(widget, 1)
        heading.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.canvas.hide()
        self.canvas.lassoed.connect(self._open_lassoed)
        self.notice.say("Drawing the map\nTracks that are alike will stand together.")
        store.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if self.canvas.isHidden():  # the last try failed, or found nothing
            self._laid_out_for = None
        self._refresh()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.canvas.isVisible():  # a hidden one would pass the focus on to the tools
            self.canvas.setFocus()

    def _refresh(self, *, afresh: bool = False) -> None:
        model = self._store.snapshot.model
        if not model or not self.isVisible() or self._busy:
            return
        state = int(model.trait("analysed").sum()), model.known.fitted.nnz
        if afresh or state != self._laid_out_for:
            self._busy, self._laid_out_for = True, state
            self._store.ask(
                lambda snapshot: None if afresh else snapshot.derived(map_so_far),
                partial(self._lay_out_unless_stored, afresh),
            )

    def _lay_out_unless_stored(self, afresh: bool, stored: LibraryMap | None) -> None:
        if stored:
            self._colour(stored)
        else:
            self._store.compute(library_map, afresh, then=self._colour, on_error=self._show_failure)

    def _on_colours_chosen(self, by: str) -> None:
        self._store.settings.remember("map colours", by)
        if not self._busy:
            self._colour(self.canvas.map)

    def _colour(self, found: LibraryMap) -> None:
        by = ColourBy(self.colour_by.currentText())
        question = partial(colouring, found=found, by=by)
        self._busy = False
        self._store.ask(question, partial(self._show, found, by), purpose=self)

    def _show(self, found: LibraryMap, by: ColourBy, colours: Colouring) -> None:
        self.canvas.show_map(found, colours)
        self.legend.show_colouring(None if by is ColourBy.REGION else colours)
        self.canvas.setVisible(len(found.ids) > 0)
        if self.hasFocus():
            self.canvas.setFocus()
        self.notice.setVisible(not len(found.ids))
        self.notice.say("Nothing to map yet\nTracks appear here once musrec has analysed them.")
        self._refresh()

    def _show_failure(self, error: Exception) -> None:
        self._busy = False
        self.canvas.hide()
        self.legend.hide()
        self.notice.show()
        self.notice.say(f"The map could not be drawn\n{describe(error)}.")

    def _toggle_lasso(self) -> None:
        self.canvas.lasso_mode = self._lasso.isChecked()

    def _reset_view(self) -> None:
        self.canvas.viewport = Viewport()
        self.canvas.update()

    def _open_lassoed(self, ids: list[int]) -> None:
        if ids:
            self._navigator.go(Route(Page.CHOSEN, "From the map", tuple(ids)))


class Legend(Flow):
    def show_colouring(self, colouring: Colouring | None) -> None:
        entries = []
        if colouring:
            entries = [
                _LegendItem(label, colouring, at) for at, label in enumerate(colouring.labels)
            ]
            if (colouring.classes < 0).any():
                entries.append(
                    _LegendItem("unknown" if colouring.is_ordered else "other", colouring, -1)
                )
        self.show_widgets(entries)


class _LegendItem(Text):
    def __init__(self, label: str, colouring: Colouring, number: int) -> None:
        super().__init__(label)
        self._colouring, self._number = colouring, number
        self.setWordWrap(False)
        self.setContentsMargins(_DOT_PX + _GAP_PX, 0, _GAP_PX, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(class_colours(self._colouring)[self._number])
            painter.drawEllipse(0, (self.height() - _DOT_PX) // 2, _DOT_PX, _DOT_PX)
