"""Controls that push a list of recommendations one way or another."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from musrec_desktop.service.recommender import RecommendOptions
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.chips import Link
from musrec_desktop.ui.widgets.controls import Slider
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import caption
from musrec_desktop.ui.widgets.layouts import boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties

_SLIDER_STEPS = 10


class SteeringBar(QWidget):
    def __init__(self, store: Store, navigator: Navigator) -> None:
        super().__init__()
        self._store, self._navigator = store, navigator
        self.chips = Flow()
        self.familiarity = set_properties(
            Slider("From forgotten to familiar", self._on_slid), minimum=-_SLIDER_STEPS, pageStep=5
        )
        self.familiarity.setFixedWidth(110)
        self.other_artists = set_properties(
            QCheckBox("Other artists only"), focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.other_artists.clicked.connect(lambda on: self._set_options(other_artists=on))
        self.length = set_properties(
            QSpinBox(minimum=3, maximum=200, suffix=" tracks"),
            accessibleName="Length",
            keyboardTracking=False,
        )
        self.length.valueChanged.connect(lambda length: self._set_options(length=length))
        slider = boxed(row(caption("Forgotten"), self.familiarity, caption("Familiar"), 10))
        self.other_artists.setMinimumHeight(slider.sizeHint().height())
        self._steering = Flow()
        self._steering.show_widgets([slider, self.other_artists])
        self.length.setFixedWidth(self.length.sizeHint().width())
        top = row(self.chips, self.length)
        top.setStretch(0, 1)
        top.setAlignment(self.length, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(top, self._steering))
        navigator.moved.connect(self._show)
        self._show()

    @property
    def _options(self) -> RecommendOptions:
        return self._navigator.route.options

    def _set_options(self, **changes: Any) -> None:
        navigator = self._navigator
        navigator.amend(navigator.route._replace(options=self._options._replace(**changes)))

    def _show(self) -> None:
        page, options = self._navigator.route.page, self._options
        self.setVisible(page in (Page.SIMILAR, Page.JOURNEY))
        self._steering.setVisible(page is Page.SIMILAR)
        self.chips.show_widgets(self._links() if page is Page.SIMILAR else [])
        self.familiarity.show_value(round(options.familiarity * _SLIDER_STEPS), _SLIDER_STEPS)
        self.other_artists.setChecked(options.other_artists)
        self.length.blockSignals(True)
        self.length.setValue(options.length)
        self.length.blockSignals(False)

    def _links(self) -> list[Link]:
        options, catalogue = self._options, self._store.snapshot.catalogue
        pushes: list[tuple[str, str, object]] = [
            (f"more {name}", "more", name) for name in options.more
        ]
        pushes += [(f"less {name}", "less", name) for name in options.less]
        pushes += [
            (f"not {track.title}", "away_from", track.id)
            for track in catalogue.select(options.away_from)
        ]
        links = [
            Link(f"\u00d7  {text}", partial(self._withdraw, field, value), hint="Click to remove")
            for text, field, value in pushes
        ]
        for link in links:
            link.solid_colours = "tint", "text"
        return [
            Link("More of…", partial(self._ask, "more")),
            Link("Less of…", partial(self._ask, "less")),
            *links,
        ]

    def _withdraw(self, field: str, value: object) -> None:
        self._set_options(
            **{field: tuple(other for other in getattr(self._options, field) if other != value)}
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

    def _on_slid(self, value: int) -> None:
        self._set_options(familiarity=value / _SLIDER_STEPS)
