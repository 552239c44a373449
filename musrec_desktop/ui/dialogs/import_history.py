"""Choosing another player's history, seeing what matches, and importing it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QProgressBar, QWidget

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.store import Store
from musrec_desktop.errors import describe
from musrec_desktop.history.importing.imports import last_import
from musrec_desktop.history.importing.preview import (
    Preview,
    apply_import,
    installed_players,
    preview_import,
    undo_last_import,
)
from musrec_desktop.text import shown_path
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.choose_path import choose_file
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import STRETCH, row
from musrec_desktop.ui.widgets.text_table import TextTable

_FILE_FILTER = "History (*.xml *.db *.csv *.tsv *.txt *.json *.jsonl *.zip);;All files (*)"
_EXPLANATION = (
    "Bring plays, dates, ratings, loves and playlists from iTunes, Music, MusicBee, Rhythmbox, "
    "Strawberry or Clementine, or from an export of Last.fm or ListenBrainz. Their files are "
    "only read, and you can undo the import."
)


class ImportHistoryDialog(Dialog):
    def __init__(self, parent: QWidget, store: Store, edits: Edits) -> None:
        super().__init__(parent, "Import history")
        self._store, self._edits = store, edits
        self._path: Path | None = None
        self._preview: Preview | None = None
        choose = partial(choose_file, self, "Import history", _FILE_FILTER, self.read)
        self._sources = row(button("Choose a file…", choose, "folder-open"), STRETCH)
        self._undo = button("Undo the last import", self._undo_last)
        self._sources.addWidget(self._undo)
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self.table = TextTable("Matches", ["Their track", "Your file", "Matched by"])
        self.table.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Fixed)
        self.status, self.changes = Text("", bold=True), Text("")
        self.lay_out(
            Text(_EXPLANATION, muted=True),
            self._sources,
            self.status,
            self.changes,
            self._busy,
            self.table,
            accept="Import",
        )
        self.resize(780, 540)
        self._undo.hide()
        self._show("Choose a player or a file to see what matches.")
        self.accepted.connect(self._import)
        self.ask(store, lambda _: installed_players(), self._offer_players)
        self.ask(store, lambda now: last_import(now.library), self._offer_undo)

    def read(self, path: Path) -> None:
        def show(preview: Preview) -> None:
            if path == self._path:
                self._show(preview.matched, preview)

        def refuse(error: Exception) -> None:
            if path == self._path:
                self._show(describe(error))

        self._path = path
        self._show(f"Reading {shown_path(Path(path.name))}…", busy=True)
        self._store.compute(
            preview_import,
            path,
            then=self.while_open(show),
            on_error=self.while_open(refuse),
        )

    def _show(self, status: str, preview: Preview | None = None, *, busy: bool = False) -> None:
        self._preview = preview
        self.status.setText(status)
        self.changes.show_text(preview.changes if preview else "")
        self._busy.setVisible(busy)
        self.table.show_rows(preview.rows if preview else [])
        self.accept_button.setEnabled(preview is not None and not preview.change.is_empty)

    def _offer_players(self, players: Mapping[str, Path]) -> None:
        for place, (program, path) in enumerate(players.items()):
            self._sources.insertWidget(place, button(program, partial(self.read, path)))

    def _offer_undo(self, last: tuple[int, str] | None) -> None:
        if last:
            self._undo.setText(f"Undo the import from {last[1]}")
            self._undo.show()

    def _import(self) -> None:
        if preview := self._preview:
            say = self._store.message.emit
            self._edits.make(
                "import history",
                apply_import(preview.change),
                lambda _: say(f"Imported your history from {preview.change.program}"),
            )

    def _undo_last(self) -> None:
        say = self._store.message.emit
        self._edits.make(
            "taking back an import",
            undo_last_import,
            lambda program: say(f"Undid the import from {program}"),
        )
        self.reject()
