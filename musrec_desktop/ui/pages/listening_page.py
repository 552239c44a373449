"""Your listening: the top music of a month, a year or all time, with charts."""

import calendar
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QProgressBar, QScrollArea, QWidget

from musrec_desktop.core.store import Store
from musrec_desktop.history.statistics import Listening, Period
from musrec_desktop.text import counted, span
from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.components.shelves import Shelves
from musrec_desktop.ui.listings.listening import (
    ListeningReport,
    Taste,
    listening_report,
    period_route,
)
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.bar_chart import BarChart, Bars, series_colour
from musrec_desktop.ui.widgets.chips import LinkChip
from musrec_desktop.ui.widgets.controls import hide_when_unneeded
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, TextLink
from musrec_desktop.ui.widgets.layouts import STRETCH, Part, boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties

_FIGURES = 4
_DOT_PX = 10
_GENRES_IN_CAPTION = 3


class ListeningPage(QScrollArea):
    shown = Signal()

    def __init__(
        self, store: Store, covers: Covers, navigator: Navigator, cards: CardActions
    ) -> None:
        super().__init__(widgetResizable=True)
        set_properties(self, accessibleName="Your listening")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        hide_when_unneeded(self.verticalScrollBar())
        self._store, self._navigator = store, navigator
        self.report: ListeningReport | None = None
        self._shown_for: object = None
        self.year, self.month = _choice("Year"), _choice("Month")
        self.month.addItems(["Whole year", *calendar.month_name[1:]])
        self.figures = [(Line(scale=1.5, bold=True), Line(muted=True)) for _ in range(_FIGURES)]
        self.over_time, self.by_hour = BarChart("Over time", 170), BarChart("Time of day", 130)
        self.taste, self.legend = BarChart("How your taste moved", 200), Flow()
        self.shelves, self.notice = Shelves(covers, cards), Notice()
        self.unheard = Line(muted=True)
        self._unheard_bar = set_properties(
            QProgressBar(textVisible=False), accessibleName="Unheard"
        )

        heading = row(Line("Your listening", scale=1.7, bold=True), self.month, self.year)
        heading.setStretch(0, 1)
        heading.setContentsMargins(7, 4, 7, 0)
        tiles = (
            boxed(column(*lines, spacing=0, margins=(14, 10, 8, 10)), "figure")
            for lines in self.figures
        )
        self._time_section = _section("Over time", self._open_mix, self.over_time)
        self._taste_section = _section("How your taste moved", None, self.taste, self.legend)
        self._hour_section = _section("Time of day", None, self.by_hour)
        self.unheard_section = _section(
            "Still unheard", self._open_unheard_mix, self.unheard, 4, self._unheard_bar
        )
        self._content = boxed(
            column(
                row(*tiles, margins=(7, 0, 7, 0)), self._time_section, self.shelves,
                self._taste_section, self._hour_section, self.unheard_section, 8, spacing=18,
            )
        )  # fmt: skip
        self._content.hide()
        self.notice.hide()
        layout = column(heading, self._content, self.notice, STRETCH, spacing=14)
        layout.setStretchFactor(self.notice, 4)
        self.setWidget(boxed(layout))

        for choice in (self.year, self.month):
            choice.activated.connect(self._on_period_chosen)
        for chart in (self.over_time, self.taste):
            chart.opened.connect(self._open_step)
        navigator.moved.connect(self._refresh)
        store.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        route, snapshot = self._navigator.route, self._store.snapshot
        if route.page is not Page.LISTENING:
            self._shown_for = None
        elif self.isVisible() and snapshot.is_open:
            # Analysis changes the library twice a second, and none of these figures.
            plays = int(snapshot.catalogue.numbers["plays"].sum())
            state = route, plays, len(snapshot.catalogue), len(snapshot.vocabulary)
            if state != self._shown_for:
                self._shown_for = state
                self._store.ask(partial(listening_report, route=route), self._show, purpose=self)

    def _show(self, report: ListeningReport) -> None:
        self.report, listening = report, report.listening
        self._show_period(report)
        has_plays = bool(listening.counts.any())
        self._content.setVisible(has_plays)
        self.notice.setVisible(not has_plays)
        self.notice.say(
            f"Nothing was played in {report.period}\nChoose another month or year."
            if report.period.year
            else "Nothing played yet\nPlay some music, or choose File > Import history."
        )
        for lines, texts in zip(self.figures, report.figures, strict=True):
            for line, text in zip(lines, texts, strict=True):
                line.setText(text)
        self.shelves.show_shelves(report.shelves)
        has_dates = len(listening.plays.times) > 0
        self._time_section.setVisible(has_dates)
        self._hour_section.setVisible(has_dates)
        self._taste_section.setVisible(has_dates and bool(report.taste.names))
        if has_dates:
            self._show_times(listening)
            self._show_taste(listening, report.taste)
        share = report.unheard / max(1, report.track_count)
        self.unheard.setText(
            f"{counted(report.unheard, 'track')} of your {report.track_count:,}, or {share:.0%}"
        )
        self._unheard_bar.setRange(0, report.track_count)
        self._unheard_bar.setValue(report.unheard)
        self.unheard_section.setVisible(report.unheard > 0)
        self.shown.emit()

    def _show_period(self, report: ListeningReport) -> None:
        self.year.clear()
        self.year.addItem("All time", 0)
        for year in sorted({one.year for one in [*report.months, report.period]} - {0})[::-1]:
            self.year.addItem(str(year), year)
        self.year.setCurrentIndex(self.year.findData(report.period.year))
        self.month.setCurrentIndex(report.period.month)
        self.month.setVisible(bool(report.period.year))

    def _show_times(self, listening: Listening) -> None:
        steps, hours = listening.steps, listening.hours_by_step
        captions = [_spent(step.title, spent) for step, spent in zip(steps, hours, strict=True)]
        summary = f"Most {'in' if steps[0].period else 'on'} {captions[hours.argmax()]}"
        if listening.undated:
            summary += f". Not shown: {counted(listening.undated, 'imported play')} without a date"
        labels, can_open = [step.label for step in steps], steps[0].period is not None
        self.over_time.show_bars(Bars(hours[:, None], labels, captions, can_open), summary)

        hours, labels = listening.hours_by_clock, [f"{hour}:00" for hour in range(24)]
        captions = [_spent(f"{at}:00 to {at + 1}:00", spent) for at, spent in enumerate(hours)]
        summary = f"Most from {captions[hours.argmax()]}"
        self.by_hour.show_bars(Bars(hours[:, None], labels, captions), summary)

    def _show_taste(self, listening: Listening, taste: Taste) -> None:
        captions = []
        for step, shares in zip(listening.steps, taste.shares[:, :-1], strict=True):
            leading = np.argsort(-shares)[:_GENRES_IN_CAPTION]
            parts = [f"{taste.names[at]} {shares[at]:.0%}" for at in leading if shares[at]]
            captions.append(" · ".join([step.title, *parts]))
        bars = self.over_time.bars._replace(values=taste.shares, captions=captions)
        self.taste.show_bars(bars, "Your top genres' shares of your plays. Choose one for a mix.")
        self.legend.show_widgets(
            [
                _LegendChip(name, partial(self._navigator.go, mix), number)
                for number, (name, mix) in enumerate(zip(taste.names, taste.mixes, strict=True))
            ]
        )

    def _on_period_chosen(self) -> None:
        self._navigator.go(period_route(Period(self.year.currentData(), self.month.currentIndex())))

    def _open_step(self, at: int) -> None:
        if self.report and (period := self.report.listening.steps[at].period):
            self._navigator.go(period_route(period))

    def _open_mix(self) -> None:
        if self.report:
            self._navigator.go(self.report.mix)

    def _open_unheard_mix(self) -> None:
        if self.report:
            self._navigator.go(self.report.unheard_mix)


class _LegendChip(LinkChip):
    """A genre's name, with a dot in its colour."""

    def __init__(self, name: str, act: Callable[[], object], series: int) -> None:
        super().__init__(name, act, hint=f"Make a mix of {name}")
        self._series = series

    def figure_width(self) -> int:
        return _DOT_PX + 6

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(series_colour(self._series))
        painter.drawEllipse(
            area.right() - _DOT_PX, (area.height() - _DOT_PX) // 2, _DOT_PX, _DOT_PX
        )


def _choice(name: str) -> QComboBox:
    box = set_properties(QComboBox(maxVisibleItems=14), accessibleName=name, minimumWidth=120)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or it would take Space from the player
    box.view().setAccessibleName(name)
    return box


def _section(title: str, make_mix: Callable[[], object] | None, *parts: Part) -> QWidget:
    heading = row(Line(title, scale=1.2, bold=True))
    heading.setStretch(0, 1)
    if make_mix:
        heading.addWidget(link := TextLink("Make a mix", make_mix, muted=True))
        link.setAccessibleName(f"Make a mix: {title}")
    return boxed(column(heading, *parts, spacing=4, margins=(7, 0, 10, 0)))


def _spent(when: str, hours: float) -> str:
    return f"{when} · {span(3600 * hours) if hours else 'nothing'}"
