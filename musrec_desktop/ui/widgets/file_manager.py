"""Showing a file in the desktop's file manager."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtDBus import QDBusConnection, QDBusMessage, QDBusPendingCallWatcher
from PySide6.QtGui import QDesktopServices

_SERVICE = "org.freedesktop.FileManager1"
_OBJECT = "/org/freedesktop/FileManager1"
_WAIT_MS = 10_000


def reveal(owner: QObject, path: bytes, say: Callable[[str], object]) -> None:
    """Open the file's folder, with the file selected if possible. `say` reports a failure."""
    file = Path(os.fsdecode(path))

    def open_folder() -> None:
        if not QDesktopServices.openUrl(QUrl.fromEncoded(file.parent.as_uri().encode())):
            say("No file manager could be opened")

    def on_answer(call: QDBusPendingCallWatcher) -> None:
        if call.isError():
            open_folder()
        call.deleteLater()

    if not (bus := QDBusConnection.sessionBus()).isConnected():
        open_folder()
        return
    request = QDBusMessage.createMethodCall(_SERVICE, _OBJECT, _SERVICE, "ShowItems")
    request.setArguments([[file.as_uri()], ""])
    QDBusPendingCallWatcher(bus.asyncCall(request, _WAIT_MS), owner).finished.connect(on_answer)
