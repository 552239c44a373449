"""The base class of dialogs, a confirmation and a message box."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QWidget
from shiboken6 import isValid

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import Part, column
from musrec_desktop.ui.widgets.properties import set_properties

Result = TypeVar("Result")


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        set_properties(self, windowTitle=title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.buttons = QDialogButtonBox(self)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def while_open(self, then: Callable[[Result], object]) -> Callable[[Result], object]:
        """Wrap a callback so that it does nothing once the dialog has closed."""
        return lambda result: then(result) if isValid(self) else None

    def ask(
        self, store: Store, question: Callable[[Snapshot], Result], then: Callable[[Result], object]
    ) -> None:
        store.ask(question, self.while_open(then))

    def showEvent(self, event: QShowEvent) -> None:
        """Shrink to fit, since Qt sizes wrapped text for a narrower dialog."""
        if self.hasHeightForWidth() and not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(self.width(), self.heightForWidth(self.width()))
        super().showEvent(event)

    def lay_out(self, *parts: Part, accept: str = "", reject: str = "Cancel") -> None:
        if accept:
            self.accept_button = self.buttons.addButton(
                accept, QDialogButtonBox.ButtonRole.AcceptRole
            )
            self.accept_button.setDefault(True)
        self.reject_button = self.buttons.addButton(reject, QDialogButtonBox.ButtonRole.RejectRole)
        self.reject_button.setAutoDefault(False)
        self.setLayout(column(*parts, 6, self.buttons, spacing=10, margins=(20, 18, 20, 16)))


def confirm(
    parent: QWidget, title: str, text: str, accept: str, then: Callable[[], object]
) -> None:
    dialog = Dialog(parent, title)
    dialog.lay_out(Text(title, scale=1.15, bold=True), Text(text), accept=accept)
    dialog.accepted.connect(then)
    dialog.open()


def message_box(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(
        QMessageBox.Icon.Warning, "musrec", text, QMessageBox.StandardButton.Close, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    return box
