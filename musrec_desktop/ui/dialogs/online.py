"""A dialog that talks to a service, and says in place what went wrong."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from musrec_desktop.errors import describe
from musrec_desktop.online import accounts
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import MainThread
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.state.event_loop import QtEventLoop
from musrec_desktop.ui.widgets.labels import Text

Result = TypeVar("Result")


class ServiceDialog(Dialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title)
        self.status = Text()
        self.status.setObjectName("warning")
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.status.hide()
        self._executor = SerialExecutor(MainThread(QtEventLoop(parent)))
        self._executor.failed.connect(self._show_failure)
        self.finished.connect(lambda: self._executor.close())

    def with_credentials(self, then: Callable[[dict[str, Credentials]], object]) -> None:
        self._executor.run(accounts.stored_credentials, then)

    def attempt(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        def succeed(result: Result) -> None:
            self.show_status("")
            then(result)

        self.show_status("Asking…", busy=True)
        self._executor.run(work, succeed)

    def _show_failure(self, error: Exception) -> None:
        self.show_status(f"{describe(error)}.")

    def show_status(self, text: str, *, busy: bool = False) -> None:
        self.status.show_text(text)
        self.accept_button.setEnabled(not busy)
        # Qt does not make room for wrapped text by itself.
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
