"""Playing the queue, and noting what is played and skipped."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from musrec_desktop.playback.gain import replay_gain
from musrec_desktop.playback.play_tracker import PlayTracker
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.service.history import record_listen
from musrec_desktop.service.records import Listen, Opinion, Track
from musrec_desktop.service.settings import Setting
from musrec_desktop.ui.state.audio_output import AudioOutput
from musrec_desktop.ui.state.media_player_output import MediaPlayerOutput
from musrec_desktop.ui.state.store import Store

_RESTART_AFTER_MS = 3000
_MOST_FAILURES = 50


class Player(QObject):
    track_changed = Signal()
    queue_changed = Signal()
    replaced = Signal()  # the user chose a whole new queue
    state_changed = Signal()  # playing, volume, shuffle, repeat or the output
    sought = Signal()
    loading = Signal(object)  # a Track
    started = Signal()
    listened = Signal(object)  # a Listen, once it is a play or a skip

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, saved = store, store.settings.get("player", {})
        self.queue = PlayQueue.restored(store.settings.get("queue", {}), saved.get("position", 0))
        self.volume: float = saved.get("volume", 0.9)
        self.recommended: set[int] = set()
        self.wants_to_play = False
        self.muted = False
        self.audio: AudioOutput = MediaPlayerOutput(self)
        self.audio.seek(saved.get("milliseconds", 0))
        self._tracker: PlayTracker | None = None
        self._failures = 0
        self._direction = 1
        store.settings.changed.connect(self._on_setting_changed)
        self.audio.opened.connect(self._on_opened)
        self.audio.ended.connect(self._on_ended)
        self.audio.failed.connect(self._skip_broken)
        self.audio.device_changed.connect(self.state_changed)
        self.audio.position_changed.connect(self._on_position)

    @property
    def track(self) -> Track | None:
        return self._store.snapshot.catalogue.get(self.queue.current or 0)

    def play_tracks(self, ids: Sequence[int], start: int = 0) -> None:
        if ids:
            self.replaced.emit()
            self._leave()
            self.change_queue(lambda queue: queue.replace(ids, start))
            self._begin()

    def play_now(self, ids: Sequence[int]) -> None:
        """Play these at once, and keep the rest of the queue after them."""
        if self.queue.current is None:
            self.play_tracks(ids)
        elif ids:
            self.play_next(ids)
            self.jump_to(self.queue.position + 1, is_skip=False)

    def play_next(self, ids: Sequence[int]) -> None:
        self.change_queue(lambda queue: queue.insert(ids, queue.position + 1))

    def enqueue(self, ids: Sequence[int]) -> None:
        self.change_queue(lambda queue: queue.insert(ids, len(queue.ids)))

    def jump_to(self, row: int, *, is_skip: bool = True) -> None:
        if is_skip:
            self._leave()
        self.queue.position = row
        self._begin()

    def change_queue(self, change: Callable[[PlayQueue], object]) -> None:
        before = self.queue.current
        change(self.queue)
        self._store.settings.remember("queue", self.queue.saved())
        self._save()
        self.queue_changed.emit()
        self.state_changed.emit()
        if before is None:
            self.track_changed.emit()

    def set_playing(self, playing: bool) -> None:
        self.wants_to_play = playing and bool(self.queue.ids) and self._store.snapshot.is_open
        if self.wants_to_play and not self.audio.is_loaded:
            self._begin(self.audio.milliseconds)
        self.audio.set_playing(self.wants_to_play)
        self._save()
        self.state_changed.emit()

    def next(self) -> None:
        self._leave()
        self._advance(1)

    def previous(self) -> None:
        at_start = not self.queue.position and self.queue.repeat == "off"
        if self.audio.milliseconds > _RESTART_AFTER_MS or at_start:
            self.seek(0)
        else:
            self._advance(-1)

    def stop(self) -> None:
        self.audio.unload()
        self.wants_to_play, self._tracker, self._failures = False, None, 0
        self.track_changed.emit()
        self.state_changed.emit()

    def seek(self, milliseconds: int) -> None:
        if self._tracker:
            self._tracker.position_ms = max(0, milliseconds)
        self.audio.seek(max(0, milliseconds))
        self.sought.emit()

    def seek_by(self, milliseconds: int) -> None:
        self.seek(self.audio.milliseconds + milliseconds)

    def set_volume(self, volume: float) -> None:
        self.volume, position = min(1.0, max(0.0, volume)), self.queue.position
        around = self._store.snapshot.catalogue.select(
            self.queue.ids[max(0, position - 1) : position + 2]
        )
        evens_out = self._store.settings.get(Setting.REPLAYGAIN)
        gain = replay_gain(self.track, around) if self.track and evens_out else 1
        self.audio.set_volume(0 if self.muted else self.volume, gain)
        self.state_changed.emit()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        self.set_volume(self.volume)

    def close(self) -> None:
        self._save()
        self.audio.close()

    def _begin(self, start_ms: int = 0) -> None:
        self._tracker, self.wants_to_play = None, True
        if track := self.track:
            self.loading.emit(track)
            self.audio.load(track, start_ms)
        else:
            self.audio.unload()
            QTimer.singleShot(0, self, partial(self._skip_broken, "it is no longer in the library"))
        self.set_volume(self.volume)
        self._save()
        self.track_changed.emit()

    def _advance(self, direction: int) -> None:
        self._direction = direction
        for _ in self.queue.ids:
            if not self.queue.step(direction):
                break
            track = self.track
            if track and track.status == "offline":
                self._store.message.emit(f"Skipped “{track.title}”: its file is missing")
            elif not track or track.opinion != Opinion.BANNED:
                self._begin()
                return
        self.stop()

    def _skip_broken(self, reason: str) -> None:
        self._store.message.emit(
            f"Skipped “{self.track.title if self.track else 'a track'}”: {reason}"
        )
        self._failures += 1
        if self._failures < min(len(self.queue.ids), _MOST_FAILURES):
            self._advance(self._direction)
        else:
            self.stop()

    def _on_setting_changed(self, name: str) -> None:
        if name == Setting.REPLAYGAIN:
            self.set_volume(self.volume)

    def _on_opened(self) -> None:
        self._direction = 1
        if track_id := self.queue.current:
            chosen = track_id not in self.recommended
            self._tracker = PlayTracker(track_id, self.audio.milliseconds, chosen=chosen)
            self.started.emit()

    def _on_ended(self) -> None:
        if self.queue.repeat == "one":
            self._begin()
        else:
            self._advance(1)

    def _on_position(self, milliseconds: int) -> None:
        if tracker := self._tracker:
            self._record(tracker.advance(milliseconds, self.audio.duration_ms))
            if tracker.heard_ms:
                self._failures = 0

    def _leave(self) -> None:
        """Count a skip, unless the track was paused."""
        if self._tracker and self.wants_to_play:
            self._record(self._tracker.leave())

    def _record(self, listen: Listen | None) -> None:
        if listen:
            self._store.write(partial(record_listen, listen=listen))
            self.listened.emit(listen)

    def _save(self) -> None:
        state = {
            "position": self.queue.position,
            "milliseconds": self.audio.milliseconds,
            "volume": self.volume,
        }
        self._store.settings.remember("player", state)
