"""Playing the queue."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QFile, QObject, QUrl, Signal
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

from musrec_desktop.library.history import Listen, counts_as_played, record_listen
from musrec_desktop.library.tracks import Opinion, Track
from musrec_desktop.service.play_queue import PlayQueue
from musrec_desktop.ui.background import Lane
from musrec_desktop.ui.store import Store

_RESTART_AFTER_MS = 3000
_LONGEST_TICK_MS = 2000  # a larger step of the position is a seek, not listening
_Status = QMediaPlayer.MediaStatus


class Player(QObject):
    track_changed = Signal()
    queue_changed = Signal()
    state_changed = Signal()  # playing, volume, shuffle or repeat
    sought = Signal()
    started = Signal(object)  # a Listen, as its track begins
    listened = Signal(object)  # a Listen, once it is a play or a skip

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        saved = store.setting("player", {})
        self.queue = PlayQueue(**store.setting("queue", {}))
        self.queue.position = max(0, min(saved.get("position", 0), len(self.queue.ids) - 1))
        self.volume: float = saved.get("volume", 0.8)
        self.recommended: set[int] = set()
        self.wants_to_play = False
        self.output = QAudioOutput(self)
        self.media = QMediaPlayer(self, audioOutput=self.output)
        self._devices = QMediaDevices(self)
        self._opening = Lane(self)
        self._loaded_id: int | None = None
        self._start_ms: int = saved.get("milliseconds", 0)
        self._listen: Listen | None = None
        self._heard_ms = self._last_ms = self._failures = 0
        self._devices.audioOutputsChanged.connect(self._follow_default_device)
        self.media.mediaStatusChanged.connect(self._on_status)
        self.media.positionChanged.connect(self._on_position)
        self.media.errorOccurred.connect(self._on_error)

    @property
    def track(self) -> Track | None:
        return (
            None
            if self.queue.current is None
            else self._store.snapshot.catalogue.get(self.queue.current)
        )

    @property
    def milliseconds(self) -> int:
        return self._start_ms or (self.media.position() if self._loaded_id else 0)

    @property
    def has_output(self) -> bool:
        return bool(QMediaDevices.audioOutputs())

    def play_tracks(self, ids: Sequence[int], start: int = 0) -> None:
        if ids:
            self._leave()
            self.change_queue(lambda queue: queue.replace(ids, start))
            self._begin()

    def play_now(self, ids: Sequence[int]) -> None:
        """Ahead of the rest of the queue, which stays."""
        if self.queue.current is None:
            self.play_tracks(ids)
        elif ids:
            self.play_next(ids)
            self.jump_to(self.queue.position + 1)

    def play_next(self, ids: Sequence[int]) -> None:
        self.change_queue(lambda queue: queue.insert(ids, queue.position + 1))

    def enqueue(self, ids: Sequence[int]) -> None:
        self.change_queue(lambda queue: queue.insert(ids, len(queue.ids)))

    def jump_to(self, row: int) -> None:
        self._leave()
        self.queue.position = row
        self._begin()

    def change_queue(self, change: Callable[[PlayQueue], object]) -> None:
        before = self.queue.current
        change(self.queue)
        self._store.set_setting("queue", {**vars(self.queue), "ids": list(self.queue.ids)})
        self.queue_changed.emit()
        self.state_changed.emit()
        if before is None:
            self.track_changed.emit()

    def set_playing(self, playing: bool) -> None:
        self.wants_to_play = playing and self.queue.current is not None
        if not self.wants_to_play:
            self.media.pause()
            self._save()
        elif self._loaded_id == self.queue.current:
            self.media.play()
        else:
            self._begin(self._start_ms)
        self.state_changed.emit()

    def next(self) -> None:
        self._leave()
        self._advance(1)

    def previous(self) -> None:
        if self.milliseconds > _RESTART_AFTER_MS or (
            not self.queue.position and self.queue.repeat == "off"
        ):
            self.seek(0)
        else:
            self._advance(-1)

    def seek(self, milliseconds: int) -> None:
        if self._loaded_id and self.media.mediaStatus() != _Status.LoadingMedia:
            self._last_ms = max(0, milliseconds)
            self.media.setPosition(self._last_ms)
        else:
            self._start_ms = max(0, milliseconds)
        self.sought.emit()

    def set_volume(self, volume: float) -> None:
        """From 0 to 1, as loudness is heard."""
        self.volume = min(1.0, max(0.0, volume))
        self.output.setVolume(min(1.0, self.volume**3 * 10 ** (self._gain() / 20)))
        self.state_changed.emit()

    def close(self) -> None:
        self._save()
        self._opening.close()
        self._unload()

    def _begin(self, start_ms: int = 0) -> None:
        self._unload()
        self._start_ms, self._heard_ms, self._last_ms = start_ms, 0, start_ms
        self.wants_to_play = True
        if track := self.track:
            self._store.hurry(track)
            self._opening.run(
                partial(_source_of, track), partial(self._load, track), purpose="open"
            )
        else:
            self._opening.run(
                lambda: None,
                lambda _: self._skip_broken("it is no longer in the library"),
                purpose="open",
            )
        self._save()
        self.track_changed.emit()
        self.state_changed.emit()

    def _load(self, track: Track, source: int | str) -> None:
        file = QFile(self.media)
        if isinstance(source, int):
            file.open(source, QFile.OpenModeFlag.ReadOnly, QFile.FileHandleFlag.AutoCloseHandle)
        if track.id != self.queue.current or self._loaded_id:
            file.deleteLater()
        elif isinstance(source, str):
            file.deleteLater()
            self._skip_broken(source)
        else:
            self._loaded_id = track.id
            self._listen = Listen(
                track.id, int(time.time()), False, track.id not in self.recommended
            )
            self.set_volume(self.volume)
            self.media.setSourceDevice(
                file, QUrl(f"track{os.path.splitext(track.path)[1].decode(errors='ignore')}")
            )
            if self.wants_to_play:
                self.media.play()
            self.started.emit(self._listen)

    def _unload(self) -> None:
        self._loaded_id = self._listen = None
        file = self.media.sourceDevice()
        self.media.setSource(QUrl())
        if file:
            file.deleteLater()

    def _advance(self, direction: int) -> None:
        for _ in self.queue.ids:
            if not self.queue.step(direction):
                break
            if not self.track or self.track.opinion != Opinion.BANNED:
                return self._begin()
        return self._stop()

    def _stop(self) -> None:
        self._unload()
        self.wants_to_play, self._start_ms, self._failures = False, 0, 0
        self.track_changed.emit()
        self.state_changed.emit()

    def _leave(self) -> None:
        """Moving on from a track that was playing, and is not yet a play, is a skip."""
        if self._listen and self.wants_to_play:
            self._record(self._listen)

    def _record(self, listen: Listen) -> None:
        self._listen = None
        self._store.write(partial(record_listen, listen=listen))
        self.listened.emit(listen)

    def _skip_broken(self, reason: str) -> None:
        self._store.said.emit(
            f"Skipped “{self.track.title if self.track else 'a track'}”: {reason}"
        )
        self._failures += 1
        if self._failures < len(self.queue.ids):
            self._advance(1)
        else:
            self._stop()

    def _on_error(self) -> None:
        if failed_id := self._loaded_id:
            # Later, because the source must not change inside the media player's own signal.
            self._opening.run(
                lambda: None,
                lambda _: failed_id == self._loaded_id and self._skip_broken("it cannot be played"),
                purpose="open",
            )

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == _Status.LoadedMedia and self._loaded_id and self._start_ms:
            start_ms, self._start_ms = self._start_ms, 0
            self.media.setPosition(start_ms)
        elif status == _Status.EndOfMedia and self.queue.repeat == "one":
            self._begin()
        elif status == _Status.EndOfMedia:
            self._advance(1)

    def _on_position(self, milliseconds: int) -> None:
        step, self._last_ms = milliseconds - self._last_ms, milliseconds
        if 0 < step < _LONGEST_TICK_MS:
            self._heard_ms += step
            self._failures = 0
        if self._listen and counts_as_played(self._heard_ms / 1000, self.media.duration() / 1000):
            self._record(self._listen._replace(played=True))

    def _gain(self) -> float:
        """ReplayGain in dB: the album's while an album plays in order, or else the track's."""
        track = self.track
        if not track or not self._store.setting("replaygain", True):
            return 0.0
        position = self.queue.position
        around = self._store.snapshot.catalogue.select(
            self.queue.ids[max(0, position - 1) : position + 2]
        )
        in_album = track.album and sum(other.album == track.album for other in around) > 1
        gains = (
            (track.album_gain, track.track_gain)
            if in_album
            else (track.track_gain, track.album_gain)
        )
        return min(20.0, max(-40.0, next((gain for gain in gains if gain is not None), 0.0)))

    def _follow_default_device(self) -> None:
        self.output.setDevice(QMediaDevices.defaultAudioOutput())
        self.state_changed.emit()

    def _save(self) -> None:
        state: dict[str, Any] = {
            "position": self.queue.position,
            "milliseconds": self.milliseconds,
            "volume": self.volume,
        }
        self._store.set_setting("player", state)


def _source_of(track: Track) -> int | str:
    """A descriptor, since Qt cannot name a file whose name is not text; or why there is none."""
    try:
        return os.open(track.path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except FileNotFoundError:
        return "its file is missing"
    except OSError as error:
        return str(error.strerror)
