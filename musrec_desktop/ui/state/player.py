"""Playing the queue, and noting what is played and skipped."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from musrec_desktop.library.history import Listen, record_listen
from musrec_desktop.library.tracks import Opinion, Track
from musrec_desktop.service.loudness import replay_gain
from musrec_desktop.service.play_queue import PlayQueue
from musrec_desktop.service.turn import Turn
from musrec_desktop.ui.state.deck import Deck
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
        self.deck = Deck(self)
        self.deck.seek(saved.get("milliseconds", 0))
        self._turn: Turn | None = None
        self._failures = 0
        self._direction = 1
        self.deck.opened.connect(self._on_opened)
        self.deck.ended.connect(self._on_ended)
        self.deck.broke.connect(self._skip_broken)
        self.deck.output_changed.connect(self.state_changed)
        self.deck.media.positionChanged.connect(self._on_position)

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
        """Ahead of the rest of the queue, which stays."""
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
        if self.wants_to_play and not self.deck.is_loaded:
            self._begin(self.deck.milliseconds)
        self.deck.set_playing(self.wants_to_play)
        self._save()
        self.state_changed.emit()

    def next(self) -> None:
        self._leave()
        self._advance(1)

    def previous(self) -> None:
        at_start = not self.queue.position and self.queue.repeat == "off"
        if self.deck.milliseconds > _RESTART_AFTER_MS or at_start:
            self.seek(0)
        else:
            self._advance(-1)

    def stop(self) -> None:
        self.deck.unload()
        self.wants_to_play, self._turn, self._failures = False, None, 0
        self.track_changed.emit()
        self.state_changed.emit()

    def seek(self, milliseconds: int) -> None:
        if self._turn:
            self._turn.position_ms = max(0, milliseconds)
        self.deck.seek(max(0, milliseconds))
        self.sought.emit()

    def seek_by(self, milliseconds: int) -> None:
        self.seek(self.deck.milliseconds + milliseconds)

    def set_volume(self, volume: float) -> None:
        self.volume, position = min(1.0, max(0.0, volume)), self.queue.position
        around = self._store.snapshot.catalogue.select(
            self.queue.ids[max(0, position - 1) : position + 2]
        )
        evens_out = self._store.settings.get("replaygain", True)
        gain = replay_gain(self.track, around) if self.track and evens_out else 1
        self.deck.set_volume(self.volume, gain)
        self.state_changed.emit()

    def close(self) -> None:
        self._save()
        self.deck.close()

    def _begin(self, start_ms: int = 0) -> None:
        self._turn, self.wants_to_play = None, True
        if track := self.track:
            self.loading.emit(track)
            self.deck.load(track.path, start_ms)
        else:
            self.deck.unload()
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
                self._store.said.emit(f"Skipped “{track.title}”: its file is missing")
            elif not track or track.opinion != Opinion.BANNED:
                self._begin()
                return
        self.stop()

    def _skip_broken(self, reason: str) -> None:
        self._store.said.emit(
            f"Skipped “{self.track.title if self.track else 'a track'}”: {reason}"
        )
        self._failures += 1
        if self._failures < min(len(self.queue.ids), _MOST_FAILURES):
            self._advance(self._direction)
        else:
            self.stop()

    def _on_opened(self) -> None:
        self._direction = 1
        if track_id := self.queue.current:
            chosen = track_id not in self.recommended
            self._turn = Turn(track_id, self.deck.milliseconds, chosen=chosen)
            self.started.emit()

    def _on_ended(self) -> None:
        if self.queue.repeat == "one":
            self._begin()
        else:
            self._advance(1)

    def _on_position(self, milliseconds: int) -> None:
        if turn := self._turn:
            self._record(turn.advance(milliseconds, self.deck.media.duration()))
            if turn.heard_ms:
                self._failures = 0

    def _leave(self) -> None:
        """Moving on from a paused track is no skip."""
        if self._turn and self.wants_to_play:
            self._record(self._turn.leave())

    def _record(self, listen: Listen | None) -> None:
        if listen:
            self._store.write(partial(record_listen, listen=listen))
            self.listened.emit(listen)

    def _save(self) -> None:
        state = {
            "position": self.queue.position,
            "milliseconds": self.deck.milliseconds,
            "volume": self.volume,
        }
        self._store.settings.remember("player", state)
