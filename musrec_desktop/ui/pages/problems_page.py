"""Files and folders that could not be read, and tracks whose files are away."""

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListView, QWidget

from musrec_desktop.library.inventory import forget_missing
from musrec_desktop.library.tracks import status_counts
from musrec_desktop.service.problems import Problem, problems, retry_failed
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs import basic
from musrec_desktop.ui.kit.controls import button
from musrec_desktop.ui.kit.labels import Line, Notice, Text
from musrec_desktop.ui.kit.layouts import boxed, column, row
from musrec_desktop.ui.kit.properties import having
from musrec_desktop.ui.state.context import Context


class ProblemsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._store = context, context.store
        self.lines = QStringListModel(self)
        self._list = having(QListView(uniformItemSizes=True, spacing=4), accessibleName="Problems")
        self._list.setModel(self.lines)
        self._list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._summary, self._offline, self._none = Line(muted=True), Text(), Notice()
        self._none.say("No problems\nEvery file could be read.")
        self.retry = button("Try again", self._retry, "arrow-clockwise")
        self.forget = button("Forget them…", self._ask_to_forget)
        offline = row(self._offline, self.forget)
        offline.setStretch(0, 1)
        self._offline_box = boxed(offline, "warning")
        heading = row(
            column(Line("Problems", scale=1.7, bold=True), self._summary, spacing=2),
            self.retry,
            margins=(7, 4, 7, 4),
        )
        layout = column(heading, self._offline_box, self._list, self._none)
        for widget in (self._list, self._none):
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._list)
        context.store.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._store.ask(
                lambda snapshot: (
                    problems(snapshot.library),
                    status_counts(snapshot.library)["offline"],
                ),
                lambda found: self._show(*found),
                purpose=self,
            )

    def _show(self, found: list[Problem], offline: int) -> None:
        self.lines.setStringList([f"{path}\n{reason}" for path, reason in found])
        self._summary.setText(f"{len(found):,} could not be read" if found else "")
        self._list.setVisible(bool(found))
        self._none.setVisible(not found)
        self._offline_box.setVisible(offline > 0)
        self._offline.setText(
            f"Offline: {counted(offline, 'track')}. A track returns by itself when its file does."
        )

    def _retry(self) -> None:
        self._store.write(retry_failed, lambda _: self._context.indexing.rescan())

    def _ask_to_forget(self) -> None:
        basic.confirm(
            self,
            "Forget every offline track?",
            "Their plays, loves, tags and places in playlists go too, and this cannot be undone. "
            "Tracks on a drive that is not connected now count as offline.",
            "Forget",
            lambda: self._store.write(forget_missing),
        )
