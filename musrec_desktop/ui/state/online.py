"""The window's link to what goes online."""

from time import monotonic

from PySide6.QtCore import QObject, Signal

from musrec_desktop.jobs.online_sync import OnlineSync
from musrec_desktop.jobs.progress import Progress
from musrec_desktop.service.settings import Setting
from musrec_desktop.ui.state.player import Player
from musrec_desktop.ui.state.store import Store

_FIRST_REFIT_SECONDS, _LONGEST_REFIT_SECONDS = 10, 600


class Online(QObject):
    progressed = Signal()
    _reported = Signal(object)
    _tags_arrived = Signal()

    def __init__(self, store: Store, player: Player) -> None:
        super().__init__(store)
        self._store, self._player = store, player
        self.progress: Progress | None = None
        self.paused = False
        self._refreshed_at, self._refresh_after = monotonic(), _FIRST_REFIT_SECONDS
        self._sync = OnlineSync(
            store.library, self._reported.emit, self._tags_arrived.emit, store.failed.emit
        )
        self._reported.connect(self._on_progress)
        self._tags_arrived.connect(store.refresh)
        store.written.connect(self._sync.send)
        store.settings.changed.connect(self._on_setting_changed)
        player.started.connect(self._on_playing)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._sync.set_paused(paused)
        self.progressed.emit()

    def fetch_tags(self) -> None:
        self._sync.fetch()

    def settings_changed(self) -> None:
        self._store.after_writes(lambda: self._sync.fetch(settings_changed=True))

    def close(self) -> None:
        self._sync.close()

    def _on_setting_changed(self, name: str) -> None:
        if name in (Setting.TAG_SERVICE, Setting.LASTFM_USER):
            self.settings_changed()

    def _on_playing(self) -> None:
        if track := self._player.track:
            self._sync.playing(track)

    def _on_progress(self, progress: Progress | None) -> None:
        """New tags mean a refit and a fetch can last hours, so refreshes grow rarer."""
        self.progress = progress
        self.progressed.emit()
        if progress is None or monotonic() - self._refreshed_at > self._refresh_after:
            self._refreshed_at = monotonic()
            self._refresh_after = (
                min(2 * self._refresh_after, _LONGEST_REFIT_SECONDS)
                if progress
                else _FIRST_REFIT_SECONDS
            )
            self._store.refresh()
