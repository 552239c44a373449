"""Files and folders that could not be read, and tracks whose files are away."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.history.forgetting import forget_missing
from musrec_desktop.library.missing import MissingTracks, missing_by_root
from musrec_desktop.library.problems import Problem, left_out, problems, retry_failed
from musrec_desktop.text import counted, shown_path
from musrec_desktop.ui.components.problem_list import ProblemList
from musrec_desktop.ui.dialogs import basic
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Notice, Text
from musrec_desktop.ui.widgets.layouts import boxed, column, row
from musrec_desktop.ui.widgets.properties import set_properties


class ProblemsPage(QWidget):
    def __init__(self, store: Store, indexing: Indexing) -> None:
        super().__init__()
        self._store, self._indexing = store, indexing
        self.files = ProblemList()
        self._summary, self._none = Line(muted=True), Notice()
        self.left_out = Text(muted=True)
        self.left_out.setContentsMargins(7, 0, 7, 0)
        self._missing: list[MissingTracks] = []
        self.folders = set_properties(
            QComboBox(minimumContentsLength=20), accessibleName="Missing tracks"
        )
        self.folders.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.folders.view().setAccessibleName("Folders")
        self._none.say("No problems\nEvery file could be read.")
        self.retry = button("Try again", self._retry, "arrow-clockwise")
        self.forget = button("Forget them…", self._ask_to_forget)
        choice = row(self.folders, self.forget)
        choice.setStretch(0, 1)
        kept = Text("Missing tracks keep their history, and return by themselves with their files.")
        self._missing_box = boxed(column(kept, choice), "warning")
        heading = row(
            column(Line("Problems", scale=1.7, bold=True), self._summary, spacing=2),
            self.retry,
            margins=(7, 4, 7, 4),
        )
        layout = column(heading, self.left_out, self._missing_box, self.files, self._none)
        for widget in (self.files, self._none):
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.files)
        store.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._store.ask(
                lambda snapshot: (
                    problems(snapshot.library),
                    missing_by_root(snapshot.library),
                    left_out(snapshot.library),
                ),
                lambda found: self._show(*found),
                purpose=self,
            )

    def _show(self, found: list[Problem], missing: list[MissingTracks], others: str) -> None:
        self.left_out.setText(others)
        self.left_out.setVisible(bool(others))
        self.files.show_problems(found)
        self._summary.setText(f"{len(found):,} could not be read" if found else "")
        self.files.setVisible(bool(found))
        self._none.setVisible(not found)
        self._missing = missing
        chosen = self.folders.currentIndex()
        self.folders.clear()
        self.folders.addItems([f"{_counts(one)} in {shown_path(one.folder)}" for one in missing])
        self.folders.setCurrentIndex(max(0, min(chosen, len(missing) - 1)))
        self._missing_box.setVisible(bool(missing))

    def _retry(self) -> None:
        self._store.write(retry_failed, lambda _: self._indexing.rescan())

    def _ask_to_forget(self) -> None:
        missing = self._missing[self.folders.currentIndex()]
        basic.confirm(
            self,
            "Forget this folder's missing tracks?",
            f"{shown_path(missing.folder)} has {_counts(missing)}. Their plays, loves, tags and "
            "places in playlists go too, and this cannot be undone.",
            "Forget",
            lambda: self._store.write(partial(forget_missing, folder=missing.folder)),
        )


def _counts(missing: MissingTracks) -> str:
    counts = {"offline track": missing.offline, "deleted track": missing.deleted}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count)
