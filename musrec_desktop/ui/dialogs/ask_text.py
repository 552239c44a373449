"""Asking for a name or a tag."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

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
    field = set_properties(QLineEdit(text, maxLength=200), accessibleName=title)
    field.selectAll()
    offered = [_offer(choices, field, dialog.accept)] if choices else []
    dialog.lay_out(Text(title, scale=1.15, bold=True), field, *offered, accept=accept)
    dialog.accept_button.setEnabled(bool(text))
    field.textChanged.connect(lambda typed: dialog.accept_button.setEnabled(bool(typed.strip())))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    dialog.open()
    field.setFocus()


def _offer(choices: Sequence[str], field: QLineEdit, chosen: Callable[[], object]) -> QListView:
    """A list that narrows as the user types, so that nobody has to guess what there is."""
    view = set_properties(QListView(uniformItemSizes=True), accessibleName="Suggestions")
    matching = QSortFilterProxyModel(view, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
    matching.setSourceModel(QStringListModel(list(choices), view))
    view.setModel(matching)
    view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
    field.textEdited.connect(matching.setFilterFixedString)

    def show(index: QModelIndex) -> None:
        if index.isValid() and view.hasFocus():
            field.setText(index.data())

    def choose(index: QModelIndex) -> None:
        field.setText(index.data())
        chosen()

    def go_down() -> None:
        view.setFocus()
        view.setCurrentIndex(matching.index(0, 0))
        show(view.currentIndex())

    view.clicked.connect(choose)
    view.selectionModel().currentChanged.connect(show)
    QShortcut("Down", field, go_down, context=Qt.ShortcutContext.WidgetShortcut)
    return view
