"""The owner's settings, which the library stores and the main thread keeps at hand."""

from enum import StrEnum
from functools import partial
from typing import Any

from musrec_desktop.core.indexer import default_cores
from musrec_desktop.errors import NotSavedError
from musrec_desktop.library.database import Library
from musrec_desktop.online import outbox, services
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import MainThread, Signal, Timer

_RELOAD_SECONDS = 3


class Setting(StrEnum):
    """The settings that the owner can choose, by their stored names."""

    CORES = "cores"
    CROSSFADE = "crossfade"  # seconds
    EQUALISER = "equaliser"
    EXCLUDED = "excluded"
    FETCHING = services.FETCHING
    METHOD = "method"
    NOTIFICATIONS = "notifications"
    OUTPUT_DEVICE = "output device"
    ONLINE_OFFERED = "online offered"
    RADIO_TAKES_OVER = "radio takes over"
    REPLAYGAIN = "replaygain"
    SCROBBLING = outbox.SCROBBLING
    SERVER = "server"  # where it listens
    SERVING = "serving"
    THEME = "theme"
    TRAY_ICON = "tray icon"


_DEFAULTS: dict[str, Any] = {
    Setting.CORES: default_cores(),
    Setting.CROSSFADE: 0,
    Setting.EQUALISER: {},
    Setting.EXCLUDED: [],
    Setting.FETCHING: {},
    Setting.METHOD: DEFAULT_METHOD,
    Setting.NOTIFICATIONS: False,
    Setting.OUTPUT_DEVICE: "",
    Setting.ONLINE_OFFERED: False,
    Setting.RADIO_TAKES_OVER: False,
    Setting.REPLAYGAIN: True,
    Setting.SCROBBLING: {},
    Setting.SERVER: {},
    Setting.SERVING: False,
    Setting.THEME: "system",
    Setting.TRAY_ICON: True,
}


def read_settings(library: Library) -> dict[str, Any]:
    """The stored settings, and the defaults of the rest."""
    return _DEFAULTS | library.settings()


class Settings:
    """The settings in memory. They are reread every few seconds, as a command may change them."""

    def __init__(self, library: Library, main: MainThread, writer: SerialExecutor) -> None:
        self.changed = Signal[str](main)  # the name of a setting
        self.failed = Signal[Exception](main)
        self._library, self._writer = library, writer
        self._values = read_settings(library)
        self._unsaved: dict[str, object] = {}  # a token for each name's latest write
        self._timer = Timer(main, self.reload)
        self._timer.start(_RELOAD_SECONDS)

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
        write = partial(self._library.set_setting, name, value)
        self._writer.run(write, saved, purpose=name, on_error=failed)
        self._update(name, value)

    def remember(self, name: str, value: Any) -> None:
        """Store a front end's own state, such as its layout, which no command changes."""
        self._unsaved[name] = object()  # for good, so that a reload leaves it alone
        if self._values.get(name) != value:
            self._values[name] = value
            self._writer.run(partial(self._library.set_setting, name, value), purpose=name)

    def reload(self) -> None:
        self._timer.start(_RELOAD_SECONDS)
        self._writer.run(partial(read_settings, self._library), self._take, purpose=self)

    def _take(self, stored: dict[str, Any]) -> None:
        for name in stored.keys() - self._unsaved.keys():
            self._update(name, stored[name])

    def _update(self, name: str, value: Any) -> None:
        if self._values.get(name) != value:
            self._values[name] = value
            self.changed.emit(name)
