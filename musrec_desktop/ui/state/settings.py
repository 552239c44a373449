"""The library's settings, kept at hand for the UI thread."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from musrec_desktop.core.preferences import Setting, read_settings, save_setting
from musrec_desktop.errors import NotSavedError
from musrec_desktop.library.database import Library
from musrec_desktop.ui.state.executor import SerialExecutor

_RELOAD_MS = 3000


class Settings(QObject):
    """A command can change settings too, so they are read again every few seconds."""

    changed = Signal(str)  # the name of a setting
    failed = Signal(object)

    def __init__(self, library: Library, writer: SerialExecutor) -> None:
        super().__init__(writer)
        self._library, self._writer = library, writer
        self._values = read_settings(library)
        self._unsaved: dict[str, object] = {}  # a token for each name's latest write
        timer = QTimer(self, interval=_RELOAD_MS)
        timer.timeout.connect(self.reload)
        timer.start()

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name, default)

    def set(self, name: Setting, value: Any) -> None:
        """Store a choice of the owner's. If that fails, they are told and the old value returns."""

        def saved(_: None = None) -> None:
            if self._unsaved.get(name) is token:
                del self._unsaved[name]

        def failed(error: Exception) -> None:
            saved()
            self.reload()
            self.failed.emit(NotSavedError(error))

        self._unsaved[name] = token = object()
        write = partial(save_setting, self._library, name, value)
        self._writer.run(write, saved, purpose=name, on_error=failed)
        self._update(name, value)

    def remember(self, name: str, value: Any) -> None:
        """Store the window's own state, such as its layout, which no command changes."""
        self._unsaved[name] = object()  # for good, so that a reload leaves it alone
        if self._values.get(name) != value:
            self._values[name] = value
            self._writer.run(partial(save_setting, self._library, name, value), purpose=name)

    def reload(self) -> None:
        self._writer.run(partial(read_settings, self._library), self._take, purpose=self)

    def _take(self, stored: dict[str, Any]) -> None:
        for name in stored.keys() - self._unsaved.keys():
            self._update(name, stored[name])

    def _update(self, name: str, value: Any) -> None:
        if self._values.get(name) != value:
            self._values[name] = value
            self.changed.emit(name)
