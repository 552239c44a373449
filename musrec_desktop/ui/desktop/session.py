"""Saving the window's state at logout, and closing on SIGTERM or SIGHUP."""

import signal
import socket
from collections.abc import Callable

from PySide6.QtCore import QObject, QSocketNotifier
from PySide6.QtWidgets import QApplication

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class SessionEnd(QObject):
    def __init__(
        self, application: QApplication, save: Callable[[], object], close: Callable[[], object]
    ) -> None:
        """`save` runs when a logout begins, which may be cancelled. `close` runs on a signal."""
        super().__init__(application)
        self._close = close
        application.commitDataRequest.connect(lambda _manager: save())
        # Python's handlers do not run while Qt waits, so a signal wakes Qt through a socket.
        self._receiver, self._sender = socket.socketpair()
        self._sender.setblocking(False)
        signal.set_wakeup_fd(self._sender.fileno())
        for number in _ENDING_SIGNALS:
            signal.signal(number, lambda *_: None)
        self._notifier = QSocketNotifier(self._receiver.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._on_signal)

    def _on_signal(self) -> None:
        if self._receiver.recv(1)[0] in _ENDING_SIGNALS:
            self._notifier.setEnabled(False)
            self._close()
            QApplication.exit()  # even while a dialog is open
