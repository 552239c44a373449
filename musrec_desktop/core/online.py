"""Fetching and scrobbling beside the open library, for every service that the owner agreed to."""

from time import monotonic

from musrec_desktop.core.player import Player
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.library.fields import Track
from musrec_desktop.online.online_sync import Callbacks, OnlineSync
from musrec_desktop.runtime.main_thread import Signal
from musrec_desktop.runtime.progress import Progress

# Fetched tags show after this long, which doubles up to a limit, since a fetch can last hours.
_FIRST_REFRESH_SECONDS = 10
_LONGEST_REFRESH_SECONDS = 600


class Online:
    def __init__(self, store: Store, player: Player) -> None:
        self.progressed = Signal[()](store.main)
        self._store, self._player = store, player
        self._progresses: dict[str, Progress] = {}  # by service
        self.paused = False
        self._refreshed_at, self._refresh_after = monotonic(), _FIRST_REFRESH_SECONDS
        callbacks = Callbacks(
            store.main.posting(self._on_progress),
            store.main.posting(store.refresh),
            store.message.emit,
            store.failed.emit,
        )
        self._syncs = OnlineSync.of_every_service(store.library, callbacks)
        store.written.connect(self._send)
        store.settings.changed.connect(self._on_setting_changed)
        player.started.connect(self._on_playing)

    @property
    def progress(self) -> Progress | None:
        """The progress of all the services together, or None while none is fetching."""
        if not (parts := list(self._progresses.values())):
            return None
        return Progress(
            parts[0].activity,
            sum(part.done for part in parts),
            sum(part.total or 0 for part in parts),
            max(part.seconds_left or 0 for part in parts),
        )

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        for sync in self._syncs:
            sync.set_paused(paused)
        self._announce()

    def fetch_tags(self, *, settings_changed: bool = False) -> None:
        for sync in self._syncs:
            sync.fetch(settings_changed=settings_changed)

    def announce(self, track: Track) -> None:
        """Tell the services that a track has begun to play, and fetch its tags first."""
        for sync in self._syncs:
            sync.playing(track)

    def settings_changed(self) -> None:
        self._store.after_writes(lambda: self.fetch_tags(settings_changed=True))

    def close(self) -> None:
        for sync in self._syncs:
            sync.close()

    def _announce(self) -> None:
        self._store.set_fetching(bool(self._progresses) and not self.paused)
        self.progressed.emit()

    def _send(self) -> None:
        for sync in self._syncs:
            sync.send()

    def _on_setting_changed(self, name: str) -> None:
        if name in (Setting.FETCHING, Setting.SCROBBLING):
            self.settings_changed()

    def _on_playing(self) -> None:
        if track := self._player.track:
            self.announce(track)

    def _on_progress(self, service: str, progress: Progress | None) -> None:
        if progress:
            self._progresses[service] = progress
        else:
            self._progresses.pop(service, None)
        self._announce()
        if progress is None or monotonic() - self._refreshed_at > self._refresh_after:
            self._refreshed_at = monotonic()
            self._refresh_after = (
                min(2 * self._refresh_after, _LONGEST_REFRESH_SECONDS)
                if self._progresses
                else _FIRST_REFRESH_SECONDS
            )
            self._store.refresh()
