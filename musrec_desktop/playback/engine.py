"""The audio process. It is separate so that neither it nor the window can stall the other."""

import gc
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection as Pipe
from typing import NoReturn

from musrec_desktop.errors import UserError
from musrec_desktop.playback.decoding import waveform_levels
from musrec_desktop.playback.device import (
    Connection,
    Device,
    OutputError,
    Stream,
    is_miniaudio_usable,
)
from musrec_desktop.playback.feed import Feed, Tail
from musrec_desktop.playback.messages import Devices, Interruption, Report, Request, Span, Waveform
from musrec_desktop.playback.mixer import Mixer

# The buffer is the delay before a pause is heard, and the time there is to refill it.
_BUFFER_SECONDS = 0.08
_BUSY_BUFFER_SECONDS = 0.4
_TICK_SECONDS = 0.25
_IDLE_TICK_SECONDS = 2.0
_DEVICE_CHECK_SECONDS = 0.9
_STALLED_SECONDS = 3.0  # without a callback; Bluetooth can take two to wake
_RESTART_SECONDS = 10.0  # that a sound server gets to come back
_LINGER_SECONDS = 3.0  # after a pause, before the device is left to sleep
_OLD_STREAM_SECONDS = 0.2  # after its tail should have ended, as a server may buffer more
_FIRST_BLOCK_SECONDS = 0.05
_WAVEFORM_DELAY_SECONDS = 0.2  # so that the sound starts first
_WAVEFORM_REST_SECONDS = 0.004  # a busy thread may lose its core while it holds the GIL


class Engine:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._sending = pipe, threading.Lock()
        # None asks for a look at the devices, and a name says that its headphones have gone.
        self._inbox: queue.SimpleQueue[Request | str | None] = queue.SimpleQueue()
        self._request = Request()
        self._mixer = Mixer(48_000)
        self._connection: Connection | None = None
        self._stream: Stream | None = None
        self._feed = Feed(self._mixer, _BUFFER_SECONDS)  # of that stream
        self._old_stream: Stream | None = None  # which is playing out its tail
        self._tail = Tail(0, 0)
        self._devices: list[Device] = []
        self._reported: Devices | None = None
        self._cannot_open = False
        self._buffer_seconds = _BUFFER_SECONDS
        self._jack_watcher: threading.Thread | None = None
        # The backend that last played. Keeping to it stops ALSA taking a restarting server's card.
        self._backend = ""
        self._playing_on = ""  # the device's name
        self._checked_at = self._played_at = 0.0
        self._lost_at: float | None = None

    def run(self) -> NoReturn:
        sys.setswitchinterval(0.001)  # the longest that a decoder keeps the output waiting
        gc.freeze()
        _in_background(self._receive)
        self._send(None)
        self._inbox.put(None)
        while True:
            busy = self._request.playing or self._stream
            with suppress(queue.Empty):
                self._accept(self._inbox.get(timeout=_TICK_SECONDS if busy else _IDLE_TICK_SECONDS))
                while True:
                    self._accept(self._inbox.get_nowait())
            self._mixer.update(self._request)
            self._manage_output(time.monotonic())
            self._report()

    def _receive(self) -> NoReturn:
        with suppress(EOFError, OSError):
            while True:
                self._inbox.put(self._pipe.recv())
        os._exit(0)  # the window has gone

    def _send(self, report: Report | None) -> None:
        """Send a report to the window, or None as a heartbeat."""
        with self._sending, suppress(OSError):
            self._pipe.send(report)

    def _accept(self, message: Request | str | None) -> None:
        if message is None:
            self._checked_at = 0
        elif isinstance(message, Request):
            earlier, self._request = self._request, message
            if message.waveform_of and message.waveform_of != earlier.waveform_of:
                _in_background(self._send_waveform, message.waveform_of)
            if message.current and self._mixer.would_restart(message.current.serial):
                self._try_small_buffer()
                if message.playing:
                    self._leave_stream()
        elif message == self._playing_on:
            self._interrupt(Interruption.UNPLUGGED)

    def _report(self) -> None:
        usable = bool(self._devices) and not self._cannot_open
        devices = Devices(tuple(device.name for device in self._devices), usable)
        if devices != self._reported:
            self._reported = devices
            self._send(devices)
        self._send(self._mixer.position)

    def _send_waveform(self, span: Span) -> None:
        time.sleep(_WAVEFORM_DELAY_SECONDS)
        if span != self._request.waveform_of:
            return
        levels = []
        with suppress(OSError, UserError, ValueError):  # playing it will say what is wrong
            for level in waveform_levels(span):
                if span != self._request.waveform_of:
                    return
                levels.append(level)
                time.sleep(_WAVEFORM_REST_SECONDS)
            loudest = max(levels) or 1
            self._send(Waveform(span, tuple(level / loudest for level in levels)))

    def _manage_output(self, now: float) -> None:
        if self._request.playing and not self._stream and not is_miniaudio_usable():
            self._interrupt(Interruption.OLD_MINIAUDIO)
        playing = self._request.playing
        self._close_old_stream_if_done()
        if self._stream and now - self._stream.last_call > _STALLED_SECONDS:
            self._disconnect()
        if now - self._checked_at > _DEVICE_CHECK_SECONDS or (playing and not self._stream):
            self._checked_at = now
            self._list_devices()
        if not playing:
            self._playing_on, self._lost_at = "", None
            if now - self._played_at > _LINGER_SECONDS:
                self._close_stream()
                self._buffer_seconds = _BUFFER_SECONDS
            return
        self._played_at = now
        names = [device.name for device in self._devices]
        # Some sound cards replace their speakers with headphones when those are plugged in.
        to_headphones = any(one.is_default and one.is_headphones for one in self._devices)
        is_gone = bool(self._playing_on) and self._playing_on not in names and not to_headphones
        if is_gone and self._stream:  # the system has moved the sound, perhaps to the speakers
            self._interrupt(Interruption.UNPLUGGED)
        elif not is_gone and self._open_stream():
            self._lost_at = None
        elif not self._playing_on:
            self._interrupt(Interruption.NO_OUTPUT)
        else:
            self._lost_at = self._lost_at or now
            if now - self._lost_at > _RESTART_SECONDS:
                self._interrupt(Interruption.UNPLUGGED if names else Interruption.NO_OUTPUT)

    def _grow_buffer_if_late(self) -> None:
        """Reopen with a larger buffer after repeated underruns: latency beats dropouts."""
        if self._stream and self._stream.has_underruns and self._buffer_seconds == _BUFFER_SECONDS:
            self._buffer_seconds = _BUSY_BUFFER_SECONDS
            self._close_stream()

    def _try_small_buffer(self) -> None:
        """Go back to the small buffer at a seek or a new track, so that it is heard at once."""
        if self._buffer_seconds != _BUFFER_SECONDS:
            self._buffer_seconds = _BUFFER_SECONDS
            self._close_stream()

    def _leave_stream(self) -> None:
        """Let the stream play out, so that the next sound need not wait behind its buffer."""
        self._close_old_stream_if_done()
        # Elsewhere a second stream may be refused, or take longer to open than the buffer lasts.
        if self._stream and not self._old_stream and self._backend == "pulseaudio":
            self._tail = self._feed.finish()
            self._old_stream, self._stream = self._stream, None
            self._mixer.fall_silent()

    def _list_devices(self) -> None:
        with suppress(OutputError):
            self._connection = self._connection or Connection(self._backend)
            self._devices = self._connection.devices()
        if not self._devices:
            self._disconnect()

    def _open_stream(self) -> bool:
        """Open the chosen device, or the default if it is absent. Returns whether it worked."""
        if not self._connection:
            return False
        chosen = next((one for one in self._devices if one.name == self._request.device), None)
        default = next((one for one in self._devices if one.is_default), self._devices[0])
        if self._stream and self._stream.device_name != (chosen.name if chosen else ""):
            self._close_stream()
        self._grow_buffer_if_late()
        if not self._stream:
            self._feed = Feed(self._mixer, self._buffer_seconds)
            try:
                self._stream = Stream(
                    self._connection,
                    chosen,
                    self._buffer_seconds,
                    self._feed.render,
                    lambda: self._inbox.put(None),
                )
                self._mixer.rate = self._stream.rate
                self._mixer.update(self._request)
                self._mixer.wait_until_ready(_FIRST_BLOCK_SECONDS)  # or silence fills the buffer
                self._feed.begin_over(self._tail)
                self._stream.start()
            except OutputError:
                self._cannot_open = True
                self._disconnect()  # a better backend may answer next time
                return False
        self._cannot_open, self._backend = False, self._connection.backend
        self._playing_on = (chosen or default).name
        has_jacks = self._backend == "pulseaudio" and sys.platform == "linux"
        if has_jacks and not (self._jack_watcher and self._jack_watcher.is_alive()):
            self._jack_watcher = _in_background(_watch_jacks, self._inbox.put)
        return True

    def _interrupt(self, reason: Interruption) -> None:
        self._request, self._playing_on = self._request._replace(playing=False), ""
        self._close_stream()
        self._mixer.fall_silent()
        self._send(reason)

    def _close_old_stream_if_done(self) -> None:
        if time.monotonic() - self._tail.ends_at > _OLD_STREAM_SECONDS:
            self._close_old_stream()

    def _close_old_stream(self) -> None:
        if self._old_stream:
            self._old_stream.close()
            self._old_stream = None

    def _close_stream(self) -> None:
        self._close_old_stream()
        if self._stream:
            self._stream.close()
            self._stream = None
            self._mixer.fall_silent()

    def _disconnect(self) -> None:
        self._close_stream()
        if self._connection:
            self._connection.close()
        self._connection, self._devices = None, []


def _in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _watch_jacks(unplugged: Callable[[str], object]) -> None:
    from musrec_desktop.playback.jacks import watch_jacks  # only Linux has its library

    watch_jacks(unplugged)
