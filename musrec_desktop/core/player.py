"""Playing the queue, and noting what is played and skipped."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from musrec_desktop.core.audio_output import AudioOutput
from musrec_desktop.core.edits import Edits
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.history.play_tracker import PlayTracker
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.playback.equaliser import Equaliser
from musrec_desktop.playback.messages import Source
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.playback.sources import (
    QueuedTrack,
    may_crossfade,
    plays_in_album,
    source_of,
    span_of,
)
from musrec_desktop.runtime.main_thread import Signal

_RESTART_AFTER_MS = 3000  # from here on, Previous starts the track again
_MOST_FAILURES = 50  # unplayable tracks in a row, before the player stops
_SAVE_EVERY_MS = 15_000  # the display server or the power can go without warning


class _SavedQueue(NamedTuple):
    packed: dict[str, Any]
    position: int
    milliseconds: int


class Player:
    def __init__(self, store: Store, edits: Edits) -> None:
        self.track_changed = Signal[()](store.main)
        self.queue_changed = Signal[()](store.main)
        self.replaced = Signal[()](store.main)  # the user chose a whole new queue
        self.state_changed = Signal[()](
            store.main
        )  # playing, volume, shuffle, repeat or the output
        self.sought = Signal[()](store.main)
        self.loading = Signal[Track](store.main)
        self.started = Signal[()](store.main)
        self.listened = Signal[Listen](store.main)  # once a track counts as a play or a skip
        self._store, saved = store, store.settings.get("player", {})
        self.queue = PlayQueue.restored(store.settings.get("queue", {}), saved.get("position", 0))
        self.volume: float = saved.get("volume", 0.9)
        self.recommended: set[int] = set()
        self.wants_to_play = False
        self.muted = self.stops_after_track = False
        self._edits, self._fade = edits, 1.0
        self._loaded: QueuedTrack | None = None  # `in_album` stays, so that the gain does not jump
        self.audio = AudioOutput(store.main)
        self.audio.set_device(store.settings.get(Setting.OUTPUT_DEVICE))
        self._on_setting_changed(Setting.EQUALISER)
        self.set_volume(self.volume)
        store.changed.connect(self._prepare_audio)
        store.changed.connect(self._find_stand_ins)
        self.track_changed.connect(self._prepare_audio)
        self.queue_changed.connect(self._prepare_audio)
        self.audio.seek(saved.get("milliseconds", 0))
        self._saved_ms, self._saved_state = self.audio.milliseconds, self._state()
        self._tracker: PlayTracker | None = None
        self._failures = 0
        self._direction = 1
        store.settings.changed.connect(self._on_setting_changed)
        self.audio.opened.connect(self._on_opened)
        self.audio.ended.connect(self._on_ended)
        self.audio.failed.connect(self._skip_broken)
        self.audio.interrupted.connect(self._on_interrupted)
        self.audio.devices_changed.connect(self.state_changed.emit)
        self.audio.position_changed.connect(self._on_position)

    @property
    def track(self) -> Track | None:
        return self._store.snapshot.catalogue.get(self.queue.current or 0)

    @property
    def duration_ms(self) -> int:
        return round(1000 * self.track.duration) if self.track else 0

    def play_tracks(self, ids: Sequence[int], start: int = 0) -> None:
        if ids:
            self.replaced.emit()
            self._leave()
            if self.queue.ids not in ([], list(ids)):
                self._offer_undo("replace queue")
            self.queue.replace(ids, start)
            self._load()  # first, since showing a long queue takes a while
            self._on_queue_changed()
            self.track_changed.emit()

    def set_queue(self, ids: Sequence[int]) -> None:
        """Replace the queue without starting it. The current track plays on if it is among them."""
        before = self.queue.current
        if self.queue.ids not in ([], list(ids)):
            self._offer_undo("replace queue")
        self.replaced.emit()
        position = ids.index(before) if before in ids else 0
        self.queue = PlayQueue(list(ids), position, self.queue.repeat)
        if self.queue.current != before:
            self.stop()
        self._on_queue_changed()

    def remove_from_queue(self, row: int) -> None:
        """Remove a track, even the current one, which then gives way to the next."""
        if row == self.queue.position:
            self._advance(1, playing=self.wants_to_play)
        if row == self.queue.position:  # none follows it
            self.set_queue(self.queue.ids[:row] + self.queue.ids[row + 1 :])
        else:
            self.change_queue(lambda queue: queue.remove([row]))

    def clear_queue(self) -> None:
        """Remove all but the current track."""
        if len(self.queue.ids) > 1:
            self._offer_undo("clear queue")
        self.change_queue(PlayQueue.keep_only_current)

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
        self._on_queue_changed()
        if before is None:
            self.track_changed.emit()

    def set_playing(self, playing: bool) -> None:
        self.wants_to_play = playing and bool(self.queue.ids) and self._store.snapshot.is_open
        if self.wants_to_play and not self.audio.is_loaded:
            self._begin(self.audio.milliseconds)
        self.audio.set_playing(self.wants_to_play)
        self.save()
        self.state_changed.emit()

    def next(self) -> None:
        """Go to the next track. A paused player stays paused, and a stopped one stopped."""
        self._leave()
        self._advance(1, playing=self.wants_to_play)

    def previous(self) -> None:
        at_start = not self.queue.position and self.queue.repeat == "off"
        if self.audio.milliseconds > _RESTART_AFTER_MS or at_start:
            self.seek(0)
        else:
            self._advance(-1, playing=self.wants_to_play)

    def stop(self) -> None:
        self.audio.unload()
        self.wants_to_play = self.stops_after_track = False
        self._tracker, self._loaded, self._failures = None, None, 0
        self.save()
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
        self.volume = min(1.0, max(0.0, volume))
        self.set_fade(self._fade)
        self.state_changed.emit()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        self.set_volume(self.volume)

    def set_fade(self, level: float) -> None:
        """Turn the sound down without moving the volume slider."""
        self._fade = level
        self.audio.set_volume(0 if self.muted else self.volume * level)

    def set_stops_after_track(self, stops: bool) -> None:
        self.stops_after_track = stops
        self._prepare_audio()
        self.state_changed.emit()

    def close(self) -> None:
        self.save()
        self.audio.close()

    def _begin(self, start_ms: int = 0, *, playing: bool = True) -> None:
        self._load(start_ms, playing=playing)
        self.save()
        self.state_changed.emit()
        self.track_changed.emit()

    def _load(self, start_ms: int = 0, *, playing: bool = True) -> None:
        self._tracker, self.wants_to_play = None, playing
        if track := self.track:
            catalogue = self._store.snapshot.catalogue
            self._loaded = QueuedTrack(
                track, plays_in_album(catalogue, self.queue, self.queue.position)
            )
            self.audio.load(self._source(self._loaded), start_ms, playing=playing)
            self.loading.emit(track)
        else:
            self.audio.unload()
            self._store.main.post(self._skip_broken, "it is no longer in the library")

    def _advance(self, direction: int, *, playing: bool) -> None:
        self._direction = direction
        for _ in self.queue.ids:
            before = self.queue.ids
            if not self.queue.step(direction):
                break
            if self.queue.ids is not before:  # a new round was shuffled
                self._on_queue_changed()
            track = self.track
            if track and track.status == "offline":
                self._store.message.emit(f"Skipped “{track.title}”: its file is missing")
            elif not track or track.opinion != Opinion.BANNED:
                if playing or self.audio.is_loaded:
                    self._begin(playing=playing)
                    return
                break
        self.stop()

    def _source(self, entry: QueuedTrack) -> Source:
        levelled = self._store.settings.get(Setting.REPLAYGAIN)
        return source_of(self._store.snapshot.catalogue, entry, levelled=levelled)

    def _prepare_audio(self) -> None:
        """Tell the engine what comes next, so that it can join the two without a gap."""
        track = self.track
        self.audio.measure_waveform(track and span_of(track))
        if track and self._loaded and self._loaded.track.id == track.id:
            entry, upcoming = self._loaded._replace(track=track), None
            if following := self._following():
                upcoming = self._source(following)
                if may_crossfade(entry, following):
                    seconds = self._store.settings.get(Setting.CROSSFADE)
                    upcoming = upcoming._replace(crossfade=seconds)
            self.audio.prepare(self._source(entry), upcoming)

    def _following(self) -> QueuedTrack | None:
        catalogue = self._store.snapshot.catalogue
        rows = () if self.stops_after_track else self.queue.following_rows()
        for row in islice(rows, _MOST_FAILURES):
            track = catalogue.get(self.queue.ids[row])
            if track and track.status != "offline" and track.opinion != Opinion.BANNED:
                return QueuedTrack(track, plays_in_album(catalogue, self.queue, row))
        return None

    def _find_stand_ins(self) -> None:
        if ids := tuple(self.queue.ids):
            originals = dict(self.queue.originals)
            self._store.ask(
                lambda snapshot: snapshot.stand_ins(ids) | snapshot.returned(originals),
                self._substitute,
                purpose=self,
            )

    def _substitute(self, stand_ins: dict[int, list[int]]) -> None:
        if self.audio.is_loaded:  # it plays on from its open file
            stand_ins.pop(self.queue.current or 0, None)
        if stand_ins:
            self.change_queue(lambda queue: queue.substitute(stand_ins))
            self.track_changed.emit()

    def _on_queue_changed(self) -> None:
        self._store.settings.remember("queue", self.queue.saved())
        self._saved_state = {}  # the stored position must be one in this queue
        self.save()
        self.queue_changed.emit()
        self.state_changed.emit()

    def _offer_undo(self, name: str) -> None:
        """Make the coming change of the queue undoable. Undo and redo both swap the two queues."""
        other = self._saved_queue()

        def find_stand_ins() -> None:  # its tracks may have gone missing meanwhile
            ids = PlayQueue.restored(other.packed, other.position).ids
            self._store.ask(lambda snapshot: snapshot.stand_ins(ids), exchange)

        def exchange(stand_ins: dict[int, list[int]]) -> None:
            nonlocal other
            wanted, other = other, self._saved_queue()
            self._restore_queue(wanted, stand_ins)

        self._edits.note(name, find_stand_ins)

    def _saved_queue(self) -> _SavedQueue:
        return _SavedQueue(self.queue.saved(), self.queue.position, self.audio.milliseconds)

    def _restore_queue(self, saved: _SavedQueue, stand_ins: dict[int, list[int]]) -> None:
        self.replaced.emit()
        before, self.queue = self.queue, PlayQueue.restored(saved.packed, saved.position)
        self.queue.repeat = before.repeat
        self.queue.substitute(stand_ins)
        self._on_queue_changed()
        if self.queue.current != before.current:
            self._begin(saved.milliseconds, playing=self.wants_to_play)
            self.sought.emit()

    def _on_setting_changed(self, name: str) -> None:
        if name == Setting.OUTPUT_DEVICE:
            self.audio.set_device(self._store.settings.get(name))
        elif name == Setting.EQUALISER:
            self.audio.set_equaliser(Equaliser(**self._store.settings.get(name)))
        elif name in (Setting.REPLAYGAIN, Setting.CROSSFADE):
            self._prepare_audio()

    def _on_interrupted(self, reason: str) -> None:
        self.set_playing(False)
        self._store.message.emit(f"Paused: {reason}")

    def _skip_broken(self, reason: str) -> None:
        self._store.message.emit(
            f"Skipped “{self.track.title if self.track else 'a track'}”: {reason}"
        )
        self._failures += 1
        if self._failures < min(len(self.queue.ids), _MOST_FAILURES):
            self._advance(self._direction, playing=self.wants_to_play)
        else:
            self.stop()

    def _on_opened(self) -> None:
        self._direction = 1
        if track_id := self.queue.current:
            chosen = track_id not in self.recommended
            self._tracker = PlayTracker(track_id, self.audio.milliseconds, chosen=chosen)
            self.started.emit()

    def _on_ended(self) -> None:
        before, playing = self.queue.current, self.wants_to_play
        if self.stops_after_track:
            self.stop()
            if self.queue.repeat != "one":
                self._advance(1, playing=False)
            return
        if self.queue.repeat == "one":
            self._begin(playing=playing)
        else:
            self._advance(1, playing=playing)
        if self.audio.is_loaded and self.queue.current == before:
            self.sought.emit()  # nothing else shows that it has started again

    def _on_position(self, milliseconds: int) -> None:
        if abs(milliseconds - self._saved_ms) >= _SAVE_EVERY_MS:
            self.save()
        if tracker := self._tracker:
            self._record(tracker.advance(milliseconds, self.duration_ms))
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

    def save(self) -> None:
        """Store the place in the queue and in the track, and the volume."""
        self._saved_ms = self.audio.milliseconds
        if (state := self._state()) != self._saved_state:  # else another process's may be newer
            self._saved_state = state
            self._store.settings.remember("player", state)

    def _state(self) -> dict[str, float]:
        return {
            "position": self.queue.position,
            "milliseconds": self.audio.milliseconds,
            "volume": self.volume,
        }
