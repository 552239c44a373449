"""Previewing and writing genres to files, and undoing that."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from musrec_desktop.core import genre_writing
from musrec_desktop.core.genre_writing import Change
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.file_changes import change_files
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import STRETCH, row
from musrec_desktop.ui.widgets.text_table import TickTable


class WriteGenresDialog(Dialog):
    def __init__(
        self, parent: QWidget, store: Store, indexing: Indexing, ids: Sequence[int]
    ) -> None:
        super().__init__(parent, "Write genres to files")
        self._change_files = partial(change_files, parent, store, indexing)
        self._proposed: list[Change] = []
        self.table = TickTable("Changes", ["Track", "Genre now", "New genre", "Confidence"])
        self.table.set_widths({1: 130, 2: 140, 3: 130})
        self.table.toggled.connect(self._show_count)
        self.overwrite = QCheckBox("Also replace genres that the files already have")
        self.overwrite.toggled.connect(self._show)
        self._summary = Text("Choosing genres…", muted=True)
        promise = Text(
            "Only the sure ones are ticked, and only the genre changes. “Undo writing to files”, "
            "in the Edit menu, puts it back."
        )
        self.tick_all = button("Tick all", partial(self.table.tick_all, True))
        none = button("Tick none", partial(self.table.tick_all, False))
        choices = row(self.overwrite, STRETCH, self.tick_all, none)
        self.lay_out(promise, self.table, choices, self._summary, accept="Write")
        self.accept_button.setEnabled(False)
        self.resize(760, 480)
        self.accepted.connect(self._write)
        self.ask(store, partial(_propose, ids=ids), self._set_proposed)

    def _offered(self) -> list[Change]:
        return [
            change
            for change in self._proposed
            if self.overwrite.isChecked() or not change.track.genre_lines
        ]

    def _set_proposed(self, proposed: list[Change]) -> None:
        self._proposed = proposed
        self._show()

    def _show(self) -> None:
        offered = self._offered()
        rows = [
            [one.track.headline, one.track.genre, one.genre, _confidence(one)] for one in offered
        ]
        self.table.show_ticked_rows(rows, (change.is_sure for change in offered))

    def _show_count(self) -> None:
        changes = self.table.ticked(self._offered())
        self._summary.setText(f"{counted(len(changes), 'file')} will change.")
        self.accept_button.setEnabled(bool(changes))

    def _write(self) -> None:
        self._change_files(
            "Wrote the genre of",
            partial(genre_writing.write, changes=self.table.ticked(self._offered())),
        )


def _confidence(change: Change) -> str:
    return f"{change.strength:.0f}% {'inferred' if change.guessed else 'known'}"


def _propose(snapshot: Snapshot, ids: Sequence[int]) -> list[Change]:
    recommender = snapshot.recommender()
    return genre_writing.propose(recommender, snapshot.catalogue.select(ids)) if recommender else []
