"""Asking for a name or a tag."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QWidget

from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.properties import set_properties


def ask_text(
    parent: QWidget,
    title: str,
    accept: str,
    then: Callable[[str], object],
    *,
    text: str = "",
    choices: Sequence[str] = (),
) -> None:
    dialog = Dialog(parent, title)
    box = _suggestion_box(choices, dialog.accept) if choices else QLineEdit()
    field = box if isinstance(box, QLineEdit) else box.lineEdit()
    assert field
    set_properties(field, text=text, maxLength=200)
    field.selectAll()
    box.setAccessibleName(title)
    dialog.lay_out(Text(title, scale=1.15, bold=True), box, accept=accept)
    dialog.accept_button.setEnabled(bool(text))
    field.textChanged.connect(lambda typed: dialog.accept_button.setEnabled(bool(typed.strip())))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    dialog.open()
    box.setFocus()


def _suggestion_box(choices: Sequence[str], chosen: Callable[[], object]) -> QComboBox:
    """An editable box whose arrow lists every choice, and which filters them as one types."""
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=14)
    box.addItems(sorted(choices))
    completer = QCompleter(box.model(), box)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    box.setCompleter(completer)
    completer.activated.connect(lambda: chosen())
    return box
