"""Starting and stopping the server beside an open library."""

from typing import TYPE_CHECKING

from musrec_desktop.core.session import Session
from musrec_desktop.core.settings import Setting
from musrec_desktop.errors import describe
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import Signal
from musrec_desktop.server.options import ServerOptions

if TYPE_CHECKING:
    from musrec_desktop.server.listener import Listener


class Serving:
    """Runs the server while the owner's settings ask for it. Use it on the main thread."""

    def __init__(self, session: Session) -> None:
        self.changed = Signal[()](session.main)  # the status, or when a device last connected
        self.addresses: list[str] = []  # empty unless it is listening
        self.problem = ""  # why it is not, though it should be
        self._session, self._settings = session, session.store.settings
        self._listener: Listener | None = None  # only the executor's thread sets it
        self._executor: SerialExecutor | None = None
        # Not sooner: an app that saw an empty library would delete its downloads.
        session.store.opened.connect(self._follow_settings)
        self._settings.changed.connect(self._on_setting_changed)

    @property
    def options(self) -> ServerOptions:
        return ServerOptions(**self._settings.get(Setting.SERVER))

    def close(self) -> None:
        if self._executor:
            self._executor.run(self._stop, purpose=self)
            self._executor.close(finish=True)

    def _on_setting_changed(self, name: str) -> None:
        if name in (Setting.SERVING, Setting.SERVER) and self._session.store.snapshot.is_open:
            self._follow_settings()

    def _follow_settings(self) -> None:
        options = self.options if self._settings.get(Setting.SERVING) else None
        if options or self._executor:
            self._executor = self._executor or SerialExecutor(self._session.main)
            self._executor.run(
                lambda: self._restart(options),
                self._show,
                purpose=self,
                on_error=self._on_failure,
            )

    def _restart(self, options: ServerOptions | None) -> list[str]:
        # Imported late, since aiohttp would add a quarter to the window's start.
        from musrec_desktop.server.listener import Listener

        self._stop()
        self._listener = Listener(self._session, options, self.changed.emit) if options else None
        return self._listener.addresses if self._listener else []

    def _stop(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None

    def _on_failure(self, error: Exception) -> None:
        self._show([], describe(error))
        self._session.store.message.emit(f"Other devices cannot connect. {self.problem}")

    def _show(self, addresses: list[str], problem: str = "") -> None:
        self.addresses, self.problem = addresses, problem
        self.changed.emit()
