"""Controls that push a list of recommendations one way or another, limit it and set its length."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from musrec_desktop.core.store import Store
from musrec_desktop.mixes.recommender import LEANINGS, LONGEST_MINUTES, RecommendOptions
from musrec_desktop.ui.dialogs.ask_query import ask_limit
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.routes import MIX_PAGES, Page
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.chips import LinkChip, RemovableChip
from musrec_desktop.ui.widgets.controls import Slider
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import caption
from musrec_desktop.ui.widgets.layouts import boxed, column, row
from musrec_desktop.ui.widgets.length_box import LengthBox
from musrec_desktop.ui.widgets.properties import set_properties

_SLIDER_STEPS = 5
_SLIDER_WIDTH_PX = 72
_MOST_TRACKS = 200
_UNFOLDED_FROM_PX = 600  # in a shorter window, the sliders would leave room for two tracks


class SteeringBar(QWidget):
    def __init__(self, store: Store, navigator: Navigator) -> None:
        super().__init__()
        self._store, self._navigator = store, navigator
        self.chips, self._unfolded = Flow(), False
        self.sliders: dict[str, Slider] = {}
        self.other_artists = set_properties(
            QCheckBox("Other artists only"), focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.other_artists.clicked.connect(lambda on: self._set_options(other_artists=on))
        self.length = LengthBox(3, _MOST_TRACKS, LONGEST_MINUTES)
        self.length.changed.connect(self._on_length_changed)
        sliders = [self._slider(name, *ends) for name, ends in LEANINGS.items()]
        self.other_artists.setMinimumHeight(sliders[0].sizeHint().height())
        self._steering = Flow()
        self._steering.show_widgets([*sliders, self.other_artists])
        top = row(self.chips, self.length)
        top.setStretch(0, 1)
        top.setAlignment(self.length, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(top, self._steering))
        navigator.moved.connect(self._show)
        self._show()

    @property
    def _options(self) -> RecommendOptions:
        return self._navigator.route.options

    def _slider(self, name: str, low: str, high: str) -> QWidget:
        def on_slid(value: int) -> None:
            self._set_options(**{name: value / _SLIDER_STEPS})

        self.sliders[name] = slider = Slider(f"From {low} to {high}", on_slid)
        set_properties(slider, minimum=-_SLIDER_STEPS, pageStep=_SLIDER_STEPS, objectName="leaning")
        slider.setFixedWidth(_SLIDER_WIDTH_PX)
        labels = caption(low.capitalize()), caption(high.capitalize())
        for side, label in enumerate(labels):  # of one width, so that the sliders form columns
            widths = (
                label.fontMetrics().horizontalAdvance(ends[side].title())
                for ends in LEANINGS.values()
            )
            label.setFixedWidth(max(widths) + 2)
        labels[0].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return boxed(row(labels[0], slider, labels[1], spacing=6))

    def _set_options(self, **changes: Any) -> None:
        navigator = self._navigator
        navigator.amend(navigator.route._replace(options=self._options._replace(**changes)))

    def _on_length_changed(self) -> None:
        tracks, minutes = self.length.length
        self._set_options(length=tracks, minutes=minutes)

    def _show(self) -> None:
        page, options = self._navigator.route.page, self._options
        self.setVisible(
            page in MIX_PAGES and (page is not Page.DESCRIBE or bool(options.away_from))
        )
        self.length.setVisible(page is not Page.DESCRIBE)  # its own chips set that
        if self.isHidden():
            return
        links, is_short = self._links(page), self.window().height() < _UNFOLDED_FROM_PX
        if page is Page.SIMILAR and is_short:
            links.insert(0, LinkChip("Hide sliders" if self._unfolded else "Sliders…", self._fold))
        self._steering.setVisible(page is Page.SIMILAR and (self._unfolded or not is_short))
        self.chips.show_widgets(links)
        for name, slider in self.sliders.items():
            slider.show_value(round(getattr(options, name) * _SLIDER_STEPS), _SLIDER_STEPS)
        self.other_artists.setChecked(options.other_artists)
        self.length.show_length(options.length, round(options.minutes))

    def _fold(self) -> None:
        self._unfolded = not self._unfolded
        self._show()

    def _links(self, page: Page) -> list[QWidget]:
        options, catalogue = self._options, self._store.snapshot.catalogue
        limit = (
            RemovableChip(
                f"only {options.only}", self._ask_limit, partial(self._set_options, only="")
            )
            if options.only
            else LinkChip("Only…", self._ask_limit, hint="Keep to the tracks that match a query")
        )
        pushes: list[tuple[str, str, object]] = [
            (f"more {name}", "more", name) for name in options.more
        ]
        pushes += [(f"less {name}", "less", name) for name in options.less]
        pushes += [
            (f"less like {track.title}", "away_from", track.id)
            for track in catalogue.select(options.away_from)
        ]
        withdrawals = [(text, partial(self._withdraw, *push)) for text, *push in pushes]
        chips: list[QWidget] = [
            limit,
            *(RemovableChip(text, act, act) for text, act in withdrawals),
        ]
        if page is not Page.SIMILAR:
            return chips
        more, less = (partial(self._ask, field) for field in ("more", "less"))
        return [LinkChip("More of…", more), LinkChip("Less of…", less), *chips]

    def _withdraw(self, field: Any, value: object) -> None:
        self._set_options(
            **{field: tuple(other for other in getattr(self._options, field) if other != value)}
        )

    def _ask_limit(self) -> None:
        ask_limit(
            self, self._store, self._options.only, lambda query: self._set_options(only=query)
        )

    def _ask(self, field: str) -> None:
        snapshot = self._store.snapshot

        def push(text: str) -> None:
            if key := snapshot.tag_key(text):
                name = snapshot.vocabulary[key]
                self._withdraw("less" if field == "more" else "more", name)
                self._set_options(
                    **{field: tuple(dict.fromkeys([*getattr(self._options, field), name]))}
                )
            else:
                self._store.message.emit(f"No track has the tag “{text}”")

        title = f"{field.title()} of which tag?"
        ask_text(self, title, "Steer", push, choices=list(snapshot.vocabulary.values()))
