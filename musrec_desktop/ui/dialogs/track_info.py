"""Track information, and correcting the fields of one track or many."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QWidget,
)

from musrec_desktop.core.completion import name_completions
from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.core.track_info import Facts, TrackInfo, track_info
from musrec_desktop.editing import track_edits
from musrec_desktop.errors import UserError
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.file_changes import change_files
from musrec_desktop.ui.widgets.completing_edit import CompletingEdit, Offers
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.file_manager import reveal
from musrec_desktop.ui.widgets.labels import Line, Text, tooltip
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row, rule
from musrec_desktop.ui.widgets.properties import set_properties

_HINTS = {"artist": "Put ; between several", "genre": "Put ; between several"}
_TOP_LEFT = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft
_SELECTABLE = Qt.TextInteractionFlag.TextSelectableByMouse
_NUMBER_FIELDS = ("year", "number", "disc", "bpm")
_DIALOG_WIDTH_PX = 880
_FACTS_WIDTH_PX = 360


def show_track_info(
    window: QWidget, store: Store, edits: Edits, indexing: Indexing, ids: Sequence[int]
) -> None:
    store.ask(
        partial(track_info, track_ids=ids),
        lambda info: TrackInfoDialog(window, store, edits, indexing, ids, info).open(),
        purpose=show_track_info,
    )


class TrackInfoDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        edits: Edits,
        indexing: Indexing,
        ids: Sequence[int],
        info: TrackInfo,
    ) -> None:
        super().__init__(window, "Track information")
        self._edits, self._ids, self._info, self._say = edits, ids, info, store.message.emit
        self._change_files = partial(change_files, window, store, indexing)
        self._store, self._touched = store, set[str]()
        self.fields = {name: self._field(name) for name in EDITABLE}
        files = "file" if len(ids) == 1 else "files"
        self.write = QCheckBox(f"Write the corrections to the {files} too")
        self.write.setEnabled(info.can_write)
        self.write.toggled.connect(self._check)
        self.mistake = set_properties(Text(), objectName="warning", visible=False)
        path = store.snapshot.catalogue.select(ids[:1])[0].path
        show = button(
            "Show in file manager", partial(reveal, window, path, self._say), "folder-open"
        )
        self.revert = button("Drop the corrections", self._revert)
        for extra in [show, self.revert] if info.can_revert else [show]:
            self.buttons.addButton(extra, QDialogButtonBox.ButtonRole.ResetRole)
        left = column(self._form(), self.write, self.mistake, STRETCH, spacing=12)
        right = boxed(column(_facts_form(info.sections), STRETCH))
        right.setFixedWidth(_FACTS_WIDTH_PX)
        self.setMinimumWidth(_DIALOG_WIDTH_PX)
        heading = Line(info.heading, scale=1.25, bold=True)
        self.lay_out(heading, rule(), 2, row(left, right, spacing=28), accept="Save")
        self.accepted.connect(self._save)
        self.fields["title" if len(ids) == 1 else "artist"].setFocus()
        self._check()

    def _field(self, name: str) -> QLineEdit:
        value = self._info.values[name]
        field = CompletingEdit(EDITABLE[name].label, partial(self._complete, name))
        set_properties(field, text=value or "", cursorPosition=0, clearButtonEnabled=False)
        field.setPlaceholderText("Several values" if value is None else _HINTS.get(name, ""))
        field.edited.connect(lambda _: self._on_edited(name))
        return field

    def _complete(self, name: str, typed: str, offer: Callable[[Offers], None]) -> None:
        self._store.ask(partial(name_completions, field=name, typed=typed), offer, purpose=self)

    def _form(self) -> QGridLayout:
        """The grid of editable fields. Text fields take a row each, and numbers half a row."""
        grid = set_properties(QGridLayout(), spacing=8)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        at = 0  # in half rows
        for name, field in self.fields.items():
            halves, (line, side) = 1 if name in _NUMBER_FIELDS else 2, divmod(at, 2)
            label = set_properties(Text(EDITABLE[name].label, muted=True), wordWrap=False)
            grid.addWidget(label, 2 * line, 2 * side)
            grid.addWidget(field, 2 * line, 2 * side + 1, 1, 2 * halves - 1)
            if name in self._info.corrected:
                note = _correction_note(self._info.corrected[name])
                grid.addWidget(note, 2 * line + 1, 2 * side + 1, 1, 2 * halves - 1)
            at += halves
        return grid

    def _on_edited(self, name: str) -> None:
        self._touched.add(name)
        if self._info.values[name] is None:
            field = self.fields[name]
            if not field.text() and not field.isUndoAvailable():  # the typing was undone
                self._touched.remove(name)
            field.setPlaceholderText(
                "Will be cleared" if name in self._touched else "Several values"
            )
        self._check()

    def _typed(self) -> dict[str, str]:
        texts = {name: field.text() for name, field in self.fields.items() if name in self._touched}
        return {name: text for name, text in texts.items() if text != self._info.values[name]}

    def _check(self) -> None:
        try:
            track_edits.correct([], self._typed())
        except UserError as error:
            self.mistake.show_text(str(error))
        else:
            self.mistake.show_text("")
        has_work = self._typed() or (self.write.isChecked() and self._info.corrected)
        self.accept_button.setEnabled(bool(has_work) and not self.mistake.text())

    def _save(self) -> None:
        ids, say = self._ids, self._say
        if typed := self._typed():
            done = f"Corrected {counted(len(ids), 'track')}"
            self._edits.make("edit tracks", track_edits.correct(ids, typed), lambda _: say(done))
        if self.write.isChecked():  # writes keep their order, so this follows the correction
            self._change_files("Wrote", partial(track_edits.write, track_ids=ids))

    def _revert(self) -> None:
        say = self._say
        self._edits.make(
            "drop corrections",
            track_edits.revert(self._ids),
            lambda _: say("Dropped the corrections"),
        )
        self.reject()


def _correction_note(own: str | None) -> Line:
    note = "Corrected" if own is None else f"The file says “{own}”" if own else "Not in the file"
    return set_properties(Line(note, scale=0.9, muted=True), toolTip=tooltip(note))


def _facts_form(sections: dict[str, Facts]) -> QFormLayout:
    form = QFormLayout(horizontalSpacing=14, verticalSpacing=4)
    for title, facts in sections.items():
        if any(facts.values()):
            heading = Text(title, bold=True)
            heading.setContentsMargins(0, 10 if form.rowCount() else 6, 0, 0)
            form.addRow(heading)
        for label, text in facts.items():
            if text:
                name = set_properties(Text(label, muted=True), wordWrap=False, alignment=_TOP_LEFT)
                form.addRow(name, _fact(text))
    return form


def _fact(text: str) -> Text:
    label = set_properties(Text(text), textInteractionFlags=_SELECTABLE)
    label.setMinimumWidth(1)  # a long word in a path must not widen the dialog
    return label
