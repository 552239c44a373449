"""What is doubtful in the library, by topic, with a proposal for each."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QScrollArea, QSizePolicy

from musrec_desktop.core.cover_fetching import CoverFetching
from musrec_desktop.core.tidying import Tidying
from musrec_desktop.editing.duplicates.choosing import COPY_COLUMNS
from musrec_desktop.editing.tidying.proposals import Proposal, Topic
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.tidy import TidyActions
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Line, Notice, Text
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row, rule
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.text_table import TextTable

_EXPLANATIONS = {
    Topic.ARTISTS: "Names that look like one artist. Plain cases are merged already.",
    Topic.ALBUMS: "Albums that look like parts of one.",
    Topic.GENRE_SPELLINGS: "Genres that are spellings of each other.",
    Topic.DUPLICATES: "No album is broken up, and the copy that is kept shows the history of all.",
    Topic.COVERS: "Albums without a cover. You can also paste a picture, or drop one on a row.",
    Topic.YEARS: "Albums with tracks that have no year.",
    Topic.GENRES: "Albums with tracks that have no genre.",
    Topic.NUMBERS: "Albums with gaps in their track numbers.",
    Topic.HIDDEN: "Duplicates that you have hidden. Their files are untouched.",
}
_WITHOUT_REMEDY = {Topic.DUPLICATES: "Keep all", Topic.COVERS: "Fetch or choose one"}
_COPY_ROWS_SHOWN = 4
_MIN_LIST_HEIGHT_PX = 90


class _TrackRows(TextTable):
    """A table whose rows stand for tracks, to which the Track menu applies."""

    def __init__(
        self, name: str, titles: tuple[str, ...], ids_at: Callable[[int], list[int]]
    ) -> None:
        super().__init__(name, titles)
        self._ids_at = ids_at
        self.setObjectName("rows")

    def selected_ids(self) -> list[int]:
        return list(dict.fromkeys(one for at in self.selected_rows() for one in self._ids_at(at)))

    def selection_name(self) -> str:
        return ""

    def extend_menu(self, menu: QMenu) -> None:
        pass


class TidyPage(QScrollArea):
    def __init__(self, tidying: Tidying, fetching: CoverFetching, actions: TidyActions) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Tidy")
        self._tidying, self._fetching, self._actions = tidying, fetching, actions
        self._topic, self._has_chosen_topic = Topic.ARTISTS, False
        self.proposals: list[Proposal] = []
        self._summary, self._explanation, self.notice = Line(muted=True), Text(muted=True), Notice()
        self._make_tables()
        self._make_buttons()
        self._topic_buttons, tools = Flow(), row(*self._tools, STRETCH)
        self._topic_buttons.show_widgets(list(self.topics.values()))
        heading = row(
            column(Line("Tidy", scale=1.7, bold=True), self._summary, spacing=2), self.write
        )
        self._copies_box = boxed(
            column(rule(), self.copies, row(self.keep, self.keep_and_trash, STRETCH))
        )
        above = column(heading, self._topic_buttons, self._explanation, tools, spacing=10)
        layout = column(above, self.table, self.notice, self._copies_box, margins=(7, 4, 7, 4))
        for widget in (self.table, self.notice):
            layout.setStretchFactor(widget, 1)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            widget.setMinimumHeight(_MIN_LIST_HEIGHT_PX)
        self.setWidget(boxed(layout))
        self.setFocusProxy(self.table)
        tidying.changed.connect(self._show)
        fetching.progressed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._tidying.set_wanted(True)
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tidying.set_wanted(False)

    def _make_tables(self) -> None:
        self.table = _TrackRows(
            "Proposals", ("What", "Found", "Proposal"), lambda at: [*self.proposals[at].track_ids]
        )
        self.table.allow_selecting(several=True)
        self.table.wrap_text([44, 22, 34])
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.table.activated.connect(lambda at: self._actions.show_tracks(self.proposals[at.row()]))
        self.copies = _TrackRows(
            "Copies", COPY_COLUMNS, lambda at: [self._selected()[0].track_ids[at]]
        )
        self.copies.allow_selecting(several=False)
        self.copies.wrap_text([12, 12, 12, 18, 12, 34])
        self.copies.selectionModel().selectionChanged.connect(self._enable_buttons)

    def _make_buttons(self) -> None:
        actions, selected = self._actions, self._selected
        self.topics = {topic: button(topic, partial(self._choose, topic)) for topic in Topic}
        group = QButtonGroup(self)
        for one in self.topics.values():
            set_properties(one, checkable=True, objectName="topic")
            group.addButton(one)
        self.write = button("Write to files…", actions.ask_to_write)
        self.accept_all = button("", lambda: self._accept(self._sure()), "check", primary=True)
        self.accept = button("Accept", lambda: self._accept(self._remedied(selected())))
        self.trash = button(
            "Move to trash…", lambda: actions.ask_to_trash(self._to_trash()), "trash"
        )
        self.fetch = button("", self._fetch_or_stop, "globe", primary=True)
        self.choose_cover = button(
            "Choose a cover…", lambda: actions.choose_cover(self.table.selected_ids())
        )
        self.edit = button("Edit…", lambda: actions.edit(self.table.selected_ids()))
        self.ignore = button("Ignore", lambda: actions.ignore(self._topic, selected()))
        self.unignore = button("", actions.stop_ignoring)
        self.keep = button("Keep only this copy", lambda: self._accept([self._keeping()]))
        self.keep_and_trash = button(
            "Keep this, and trash the others…", lambda: actions.ask_to_trash([self._keeping()])
        )
        self._tools = [
 self.accept_all, self.accept, self.trash, self.fetch, self.choose_cover, self.edit,
 self.ignore, self.unignore,
 ]  # fmt: skip

    def _selected(self) -> list[Proposal]:
        return [self.proposals[at] for at in self.table.selected_rows()]

    def _remedied(self, proposals: list[Proposal]) -> list[Proposal]:
        return [proposal for proposal in proposals if proposal.remedy]

    def _sure(self) -> list[Proposal]:
        return [proposal for proposal in self._remedied(self.proposals) if proposal.is_sure]

    def _to_trash(self) -> list[Proposal]:
        return self._remedied(self._selected()) if self.table.selected_rows() else self._sure()

    def _keeping(self) -> Proposal:
        """The selected duplicate's proposal, changed to keep the selected copy alone."""
        (proposal,), (kept_id,) = self._selected(), self.copies.selected_ids()
        return proposal._replace(
            kept_ids={one: kept_id for one in proposal.track_ids if one != kept_id}
        )

    def _accept(self, proposals: list[Proposal]) -> None:
        self._has_chosen_topic = True
        self._actions.accept(self._topic, proposals)

    def _fetch_or_stop(self) -> None:
        if self._fetching.progress:
            self._fetching.stop()
        else:
            self._actions.ask_to_fetch_covers(self._selected() or self.proposals)

    def _choose(self, topic: Topic) -> None:
        self._topic, self._has_chosen_topic = topic, True
        self.table.clearSelection()
        self._show()
        self.table.scrollToTop()
        self.table.setFocus()

    def _show(self) -> None:
        if not self.isVisible():
            return
        findings, is_searching = self._tidying.findings, self._tidying.is_searching
        if not self._has_chosen_topic and (first := next(filter(findings.get, Topic), None)):
            self._topic = first
        for topic, one in self.topics.items():
            one.setText(
                f"{topic}  {len(findings[topic]):,}" if topic in findings else f"{topic}  …"
            )
            one.setChecked(topic is self._topic)
        self._topic_buttons.measure()
        total = sum(len(found) for topic, found in findings.items() if topic is not Topic.HIDDEN)
        self._summary.setText(
            "Looking through your library…"
            if is_searching and len(findings) < len(Topic)
            else f"{counted(total, 'thing')} to look at. Your files change only on request."
        )
        self._explanation.setText(_EXPLANATIONS[self._topic])
        self.notice.say("Nothing to tidy here" if self._topic in findings else "Looking…")
        self._show_proposals(findings.get(self._topic, []))

    def _show_proposals(self, proposals: list[Proposal]) -> None:
        """Show them, and select the row that was selected or the one that took its place."""
        if proposals != self.proposals:
            rows, keys = (
                self.table.selected_rows(),
                {(one.key, one.subject) for one in self._selected()},
            )
            scrolled = self.table.verticalScrollBar().value()
            self.proposals = proposals
            self.table.show_rows(
                [(one.subject, one.finding, _remedy(self._topic, one)) for one in proposals]
            )
            still = [at for at, one in enumerate(proposals) if (one.key, one.subject) in keys]
            self.table.select_rows(
                still or [min(at, len(proposals) - 1) for at in rows[:1] if proposals]
            )
            self.table.verticalScrollBar().setValue(scrolled)
        self.table.setVisible(bool(proposals))
        self.notice.setVisible(not proposals)
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self._selected()
        self._has_chosen_topic |= bool(selected)
        copies = _without_shared_folder(selected[0].copies) if len(selected) == 1 else []
        if copies != self.copies.texts.rows:
            self.copies.show_rows(copies)
            row_height = self.copies.verticalHeader().defaultSectionSize()
            self.copies.setFixedHeight((min(len(copies), _COPY_ROWS_SHOWN) + 1) * row_height + 4)
        self._copies_box.setVisible(bool(copies))
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        selected, sure, progress = self._selected(), self._sure(), self._fetching.progress
        is_hidden, ignored = self._topic is Topic.HIDDEN, self._tidying.ignored_count
        all_text = "Show all again" if is_hidden else "Accept all"
        is_all = len(sure) == len(self._remedied(self.proposals))
        self.accept_all.setText(f"{all_text if is_all else 'Accept the sure ones'} ({len(sure):,})")
        self.accept.setText("Show again" if is_hidden else "Accept")
        self.unignore.setText(f"Stop ignoring {ignored:,}")
        self.fetch.setText(
            f"Stop fetching ({progress.done:,} of {progress.total:,})"
            if progress
            else "Fetch covers…"
        )
        enabled = {
            self.accept_all: sure,
            self.accept: self._remedied(selected),
            self.trash: self._to_trash(),
            self.fetch: progress or self.proposals,
            self.keep: self.copies.selected_rows(),
            self.keep_and_trash: self.copies.selected_rows(),
        } | dict.fromkeys([self.choose_cover, self.edit, self.ignore], selected)
        for one, is_enabled in enabled.items():
            one.setEnabled(bool(is_enabled))
        shown = {
            Topic.DUPLICATES: [self.accept_all, self.accept, self.trash, self.ignore],
            Topic.COVERS: [self.fetch, self.choose_cover, self.ignore],
            Topic.HIDDEN: [self.accept_all, self.accept],
        }.get(self._topic, [self.accept_all, self.accept, self.edit, self.ignore])
        for one in self._tools:
            one.setVisible(one in shown or (one is self.unignore and ignored > 0))


def _without_shared_folder(copies: Sequence[Sequence[str]]) -> list[list[str]]:
    """Rows of COPY_COLUMNS whose paths start where they differ, so that this part has room."""
    levels = zip(*(path.split(os.sep)[:-1] for *_, path in copies), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [[*rest, path.split(os.sep, shared)[-1]] for *rest, path in copies]


def _remedy(topic: Topic, proposal: Proposal) -> str:
    if not proposal.remedy:
        return _WITHOUT_REMEDY.get(topic, "")
    return proposal.remedy if proposal.is_sure else f"Not sure: {proposal.remedy}"
