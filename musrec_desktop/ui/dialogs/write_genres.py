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
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.text_table import TextTable


class WriteGenresDialog(Dialog):
    def __init__(
        self, parent: QWidget, store: Store, indexing: Indexing, ids: Sequence[int]
    ) -> None:
        super().__init__(parent, "Write genres to files")
        self._change_files = partial(change_files, parent, store, indexing)
        self._proposed: list[Change] = []
        self.table = TextTable("Changes", ["Track", "Genre now", "New genre"])
        self.overwrite = QCheckBox("Also replace genres that the files already have")
        self.overwrite.toggled.connect(self._show)
        self._summary = Text("Choosing genres…", muted=True)
        promise = Text(
            "Only the genre changes. “Undo writing to files”, in the Edit menu, puts it back."
        )
        self.lay_out(promise, self.table, self.overwrite, self._summary, accept="Write")
        self.accept_button.setEnabled(False)
        self.resize(680, 460)
        self.accepted.connect(self._write)
        self.ask(store, partial(_propose, ids=ids), self._set_proposed)

    def _changes(self) -> list[Change]:
        return [
            change
            for change in self._proposed
            if self.overwrite.isChecked() or not change.track.genre_lines
        ]

    def _set_proposed(self, proposed: list[Change]) -> None:
        self._proposed = proposed
        self._show()

    def _show(self) -> None:
        changes = self._changes()
        self.table.show_rows(
            [
                [track.headline, track.genre, genre + " (inferred)" * guessed]
                for track, genre, guessed in changes
            ]
        )
        self._summary.setText(f"{counted(len(changes), 'file')} will change.")
        self.accept_button.setEnabled(bool(changes))

    def _write(self) -> None:
        self._change_files(
            "Wrote the genre of",
            partial(genre_writing.write, changes=self._changes()),
        )


def _propose(snapshot: Snapshot, ids: Sequence[int]) -> list[Change]:
    recommender = snapshot.recommender()
    return genre_writing.propose(recommender, snapshot.catalogue.select(ids)) if recommender else []
