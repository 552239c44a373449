"""Replacing text in many tracks' fields, with a preview."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.editing import track_edits
from musrec_desktop.editing.correcting import setting
from musrec_desktop.editing.find_and_replace import (
    TEXT_FIELDS,
    Replacement,
    Replacing,
    as_corrections,
    replacements,
)
from musrec_desktop.metadata.editable import EDITABLE, MAX_FIELD_LETTERS
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.file_changes import change_files
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import STRETCH, row
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.text_table import TickTable


class FindAndReplaceDialog(Dialog):
    def __init__(
        self, window: QWidget, store: Store, edits: Edits, indexing: Indexing, ids: Sequence[int]
    ) -> None:
        super().__init__(window, "Find and replace")
        self._store, self._edits, self._ids = store, edits, ids
        self._change_files = partial(change_files, window, store, indexing)
        self._found: list[Replacement] = []
        self.find_text, self.replacement = (
            set_properties(
                QLineEdit(placeholderText=name, maxLength=MAX_FIELD_LETTERS), accessibleName=name
            )
            for name in ("Find", "Replace with")
        )
        self.field = set_properties(QComboBox(), accessibleName="Field")
        self.field.addItems(["In any field", *(EDITABLE[name].label for name in TEXT_FIELDS)])
        self.match_case, self.whole_words = QCheckBox("Match case"), QCheckBox("Whole words")
        self.write = QCheckBox("Write the corrections to the files too")
        self.table = TickTable("Changes", ["Field", "Now", "New"])
        self.table.set_widths({0: 140})
        self._summary = Text(muted=True)
        self.lay_out(
            Text(f"Find and replace in {counted(len(ids), 'track')}", scale=1.15, bold=True),
            row(self.find_text, self.replacement, self.field),
            row(self.match_case, self.whole_words, STRETCH, spacing=16),
            self.table,
            row(self.write, STRETCH, self._summary),
            accept="Replace",
        )
        self._summary.setWordWrap(False)
        self.resize(760, 500)
        for edit in (self.find_text, self.replacement):
            edit.textChanged.connect(self._preview)
        for box in (self.match_case, self.whole_words):
            box.toggled.connect(self._preview)
        self.field.currentIndexChanged.connect(self._preview)
        self.table.toggled.connect(self._show_count)
        self.accepted.connect(self._replace)
        self._preview()

    def _wanted(self) -> Replacing:
        at = self.field.currentIndex()
        return Replacing(
            self.find_text.text(),
            self.replacement.text(),
            TEXT_FIELDS[at - 1 : at] if at else TEXT_FIELDS,
            self.match_case.isChecked(),
            self.whole_words.isChecked(),
        )

    def _preview(self) -> None:
        self.accept_button.setEnabled(False)
        wanted, ids = self._wanted(), self._ids
        self._store.ask(
            lambda snapshot: replacements(snapshot.catalogue, ids, wanted),
            self.while_open(partial(self._show, wanted)),
            purpose=self,
        )

    def _show(self, wanted: Replacing, found: list[Replacement]) -> None:
        if wanted == self._wanted():
            self._found = found
            rows = [[EDITABLE[one.field].label, one.old, one.new] for one in found]
            self.table.show_ticked_rows(rows, [True] * len(found))

    def _ticked_ids(self) -> list[int]:
        return sorted(
            {one for change in self.table.ticked(self._found) for one in change.track_ids}
        )

    def _show_count(self) -> None:
        self._summary.setText(f"{counted(len(ids := self._ticked_ids()), 'track')} will change.")
        self.accept_button.setEnabled(bool(ids))

    def _replace(self) -> None:
        ids, say = self._ticked_ids(), self._store.message.emit
        self._edits.make(
            "find and replace",
            setting(as_corrections(self.table.ticked(self._found))),
            lambda _: say(f"Corrected {counted(len(ids), 'track')}"),
        )
        if self.write.isChecked():  # writes keep their order, so this follows the correction
            self._change_files("Wrote", partial(track_edits.write, track_ids=ids))
