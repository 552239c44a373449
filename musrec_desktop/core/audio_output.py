"""The main thread's interface to the audio engine."""

from itertools import count
from typing import Any

from musrec_desktop.playback.engine_process import EngineProcess
from musrec_desktop.playback.equaliser import Equaliser
from musrec_desktop.playback.messages import (
    Devices,
    Exit,
    Interruption,
    Position,
    Report,
    Request,
    Source,
    Span,
    Waveform,
)
from musrec_desktop.runtime.main_thread import MainThread, Signal


class AudioOutput:
    """Plays one source, and joins the upcoming one to it. No method waits for disk or device."""

    def __init__(self, main: MainThread) -> None:
        self.opened = Signal[()](main)  # the loaded source has begun to sound
        self.ended = Signal[()](main)
        self.failed = Signal[str](main)  # why the loaded source cannot be played
        self.interrupted = Signal[str](main)  # why it has paused
        self.position_changed = Signal[int](main)  # milliseconds
        self.devices_changed = Signal[()](main)
        self.waveform_changed = Signal[()](main)
        self.milliseconds = 0  # with nothing loaded, where `seek` last put it
        self.devices = Devices()
        self.waveform: tuple[float, ...] = ()
        self.engine = EngineProcess(main.posting(self._on_report))
        self._request, self._serials = Request(), count(1)
        self._has_opened = self._has_ended = self._is_closed = False
        self._joined: Source | None = None  # which the engine has gone on to by itself
        self._exits = 0  # of the engine, on this source

    @property
    def is_loaded(self) -> bool:
        return self._request.current is not None

    @property
    def is_playing(self) -> bool:
        return self._request.playing and self._has_opened

    def start(self) -> None:
        """Start the engine now, so that the first sound need not wait for it."""
        # A source that ends the engine may be the upcoming one, which must not cost this one.
        careful = self._request._replace(upcoming=None, waveform_of=None)
        self.engine.send(careful if self._exits else self._request)

    def load(self, source: Source, start_ms: int = 0, *, playing: bool = True) -> None:
        """Play a source. If the engine has just gone on to it, it plays on without a gap."""
        joined, self._joined = self._joined, None
        goes_on = joined and joined.span == source.span and not start_ms
        serial = joined.serial if joined and goes_on else next(self._serials)
        self.milliseconds, self._exits = start_ms, 0
        self._has_opened = self._has_ended = False
        current = source._replace(offset=start_ms / 1000, serial=serial)
        self._change(current=current, upcoming=None, playing=playing)

    def unload(self) -> None:
        self.milliseconds, self._has_opened = 0, False
        self._change(current=None, upcoming=None, playing=False)

    def prepare(self, current: Source, upcoming: Source | None) -> None:
        """Bring the loaded source's gain and path up to date, and say which source follows it."""
        loaded, old = self._request.current, self._request.upcoming
        if loaded:
            if upcoming:
                is_same = old and old.span == upcoming.span
                upcoming = upcoming._replace(
                    serial=old.serial if old and is_same else next(self._serials)
                )
            current = current._replace(offset=loaded.offset, serial=loaded.serial)
            self._change(current=current, upcoming=upcoming)

    def set_playing(self, playing: bool) -> None:
        self._change(playing=playing and self.is_loaded)

    def set_volume(self, volume: float) -> None:
        """Set the volume, from 0 to 1 on a perceptual scale."""
        self._change(volume=volume**3)

    def set_equaliser(self, equaliser: Equaliser) -> None:
        self._change(equaliser=equaliser.output_curve())

    def set_device(self, name: str) -> None:
        """Play on the named device; an empty name means the system's default."""
        self._change(device=name)

    def seek(self, milliseconds: int) -> None:
        self.milliseconds, self._has_ended = milliseconds, False
        current, upcoming = self._request.current, self._request.upcoming
        if current:
            self._change(
                current=current._replace(offset=milliseconds / 1000, serial=next(self._serials)),
                upcoming=upcoming and upcoming._replace(serial=next(self._serials)),
            )

    def measure_waveform(self, span: Span | None) -> None:
        if span != self._request.waveform_of:
            self.waveform = ()
            self._change(waveform_of=span)
            self.waveform_changed.emit()

    def close(self) -> None:
        self._is_closed = True
        self.engine.close()

    def _change(self, **changes: Any) -> None:
        earlier, self._request = self._request, self._request._replace(**changes)
        if self._request != earlier and (self._request.playing or self.engine.is_running):
            self.start()

    def _on_report(self, report: Report) -> None:
        match report:
            case _ if self._is_closed:
                pass
            case Position():
                self._on_position(report)
            case Devices():
                self.devices = report
                self.devices_changed.emit()
            case Waveform(span, levels) if span == self._request.waveform_of:
                self.waveform = levels
                self.waveform_changed.emit()
            case Interruption():
                self._interrupt(report)
            case Exit(crashed):
                self._on_exit(crashed)

    def _on_position(self, position: Position) -> None:
        current, upcoming = self._request.current, self._request.upcoming
        if not current or position.serial < current.serial or self._has_ended:
            return
        if position.serial > current.serial:
            self._joined = upcoming if upcoming and upcoming.serial == position.serial else None
            self._has_ended = True
            self.ended.emit()
            self._joined = None
            return
        if position.opened and self._request.playing and not self._has_opened:
            self._has_opened = True
            self.opened.emit()
        if (milliseconds := round(1000 * position.seconds)) != self.milliseconds:
            self.milliseconds = milliseconds
            self.position_changed.emit(milliseconds)
        self._has_ended = position.ended
        if position.error:
            self.failed.emit(position.error)
        elif position.ended:
            self.ended.emit()

    def _on_exit(self, crashed: bool) -> None:
        """Start a new engine at the same place, but only once for each source."""
        self._exits += 1
        if self._request.playing and self._exits > 1:
            if crashed:
                self.failed.emit("it crashed the decoder")
                return
            self._interrupt(Interruption.NO_OUTPUT)
        self.seek(self.milliseconds)

    def _interrupt(self, reason: Interruption) -> None:
        self.set_playing(False)
        self.interrupted.emit(reason.value)
