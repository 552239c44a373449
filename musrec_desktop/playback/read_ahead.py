"""Decoding well ahead of the output, so that a slow disk or network is not heard."""

import threading
from collections import deque

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import describe
from musrec_desktop.playback.decoding import decode_span
from musrec_desktop.playback.messages import Span

_READY_SECONDS = 0.15  # more than a new stream takes at once
_MIN_BUFFERED_SECONDS = 15  # more than the longest crossfade
_MAX_BUFFERED_SECONDS = 20
_MAX_SECONDS_WITH_SILENCE = 60
_MAX_TURN_WAIT_SECONDS = 0.1  # for another reader to be ready, which may have stalled
_SILENCE_PEAK = 10 ** (-55 / 20)


class ReadAhead:
    """A buffer that a decoding thread fills, and the output takes from without waiting."""

    def __init__(self, span: Span, offset: float, after: "ReadAhead | None" = None) -> None:
        """Start decoding, once the reader `after` is ready."""
        self.span, self.offset = span, offset
        self.rate, self.is_mono = 0, False  # until the first block is there
        self.error = ""
        self.ready = threading.Event()  # set once playing can begin, or decoding has ended
        self.finished = False  # whether decoding has ended
        self._blocks: deque[Floats] = deque()
        self._decoded = self._audible = self._taken = 0  # frames
        self._wanted, self._closed = threading.Event(), False
        threading.Thread(
            target=self._fill, args=[after and after.ready], name="musrec-decoder", daemon=True
        ).start()

    @property
    def position(self) -> float:
        return self.offset + self._seconds(self._taken)

    @property
    def exhausted(self) -> bool:
        return self.finished and not self._blocks

    @property
    def audible_seconds_left(self) -> float:
        """Seconds that are decoded and not yet taken, less any silence at their end."""
        return self._seconds(self._audible - self._taken)

    def take(self) -> Floats | None:
        if not self._blocks:
            return None
        samples = self._blocks.popleft()
        self._taken += len(samples)
        if not self._has(_MIN_BUFFERED_SECONDS):
            self._wanted.set()
        return samples

    def close(self) -> None:
        self._closed = True
        self._wanted.set()

    def _seconds(self, frames: int) -> float:
        return frames / self.rate if self.rate else 0.0

    def _has(self, seconds: float) -> bool:
        """Whether this much sound is buffered. It reads past silence, for a crossfade's sake."""
        spare = _MAX_SECONDS_WITH_SILENCE - _MAX_BUFFERED_SECONDS
        with_silence = self._seconds(self._decoded - self._taken)
        return self.audible_seconds_left >= seconds or with_silence >= seconds + spare

    def _fill(self, turn: threading.Event | None) -> None:
        if turn:
            turn.wait(_MAX_TURN_WAIT_SECONDS)
        try:
            for block in decode_span(self.span, self.offset):
                self.rate, self.is_mono = block.rate, block.is_mono
                self._append(block.samples)
                self._wanted.clear()
                if self._has(_MAX_BUFFERED_SECONDS) and not self._closed:
                    self._wanted.wait()
                if self._closed:
                    return
            if not self._decoded and not self.offset:
                self.error = "it holds no audio"
        except FileNotFoundError:
            self.error = "its file is missing"
        except Exception as error:
            reason = getattr(error, "strerror", None) or describe(error)
            self.error = reason[0].lower() + reason[1:]
        finally:
            self.finished = True
            self.ready.set()

    def _append(self, samples: Floats) -> None:
        peak = np.abs(samples).max()
        if not np.isfinite(peak):  # a damaged float file, which would poison the resampler
            samples = np.nan_to_num(samples, posinf=0, neginf=0)
        self._decoded += len(samples)
        if peak > _SILENCE_PEAK:
            self._audible = self._decoded
        self._blocks.append(samples)
        if self._seconds(self._decoded) >= _READY_SECONDS:
            self.ready.set()
