"""Passing the mixer from one output stream to the next, without a click and without clipping.

miniaudio cannot take back what a stream has buffered. So a new track or a seek starts at once on a
new stream, while the old one plays out and fades.
"""

import threading
from time import monotonic
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.playback.dynamics import Fade, silence
from musrec_desktop.playback.mixer import DECLICK_SECONDS, Mixer


class Tail(NamedTuple):
    """What a finished stream has yet to play."""

    peak: float
    ends_at: float  # at the latest, by the monotonic clock


class Feed:
    """One stream's samples. The output's thread calls `render`, and the engine's the rest."""

    def __init__(self, mixer: Mixer, buffer_seconds: float) -> None:
        self._mixer, self._buffer_seconds = mixer, buffer_seconds
        self._lock = threading.Lock()
        self._ahead = silence(0)  # taken from the mixer, and not yet given to the stream
        self._buffered = silence(0)  # the last samples given, which may be unheard yet
        self._rendered_at = 0.0
        self._is_finished = False

    def render(self, frames: int) -> Floats:
        with self._lock:
            samples, self._ahead = self._ahead[:frames], self._ahead[frames:]
            if missing := frames - len(samples):
                more = silence(missing) if self._is_finished else self._mixer.render(missing)
                samples = np.concatenate([samples, more]) if len(samples) else more
            kept = self._frames(self._buffer_seconds)
            self._buffered = np.concatenate([self._buffered, samples])[-kept:]
            self._rendered_at = monotonic()
            return samples

    def finish(self) -> Tail:
        """Fade out, and take no more from the mixer."""
        fade, frames = Fade(1.0), self._frames(DECLICK_SECONDS)
        fade.move_to(0.0, frames)
        with self._lock:
            self._ahead = np.concatenate([self._ahead, fade.apply(self._mixer.render(frames))])
            self._is_finished = True
            seconds = self._buffer_seconds + len(self._ahead) / self._mixer.rate
            return Tail(max(_peak(self._buffered), _peak(self._ahead)), self._rendered_at + seconds)

    def begin_over(self, tail: Tail) -> None:
        """Begin while the tail plays or, if the two together could clip, once it has ended."""
        if (frames := self._frames(tail.ends_at - monotonic())) > 0:
            self._ahead = self._mixer.render(frames)
            if _peak(self._ahead) + tail.peak > 1:
                self._ahead = np.concatenate([silence(frames), self._ahead])

    def _frames(self, seconds: float) -> int:
        return round(seconds * self._mixer.rate)


def _peak(samples: Floats) -> float:
    return float(np.abs(samples).max(initial=0))
