"""Applying the equaliser's curve to stereo samples, shaped (frames, 2).

The curve becomes one minimum-phase FIR filter, which adds no delay and follows any shape.
scipy.signal is not used, since importing it would stall the audio process for a second.
"""

from functools import lru_cache

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.playback.dynamics import Ramp, silence
from musrec_desktop.playback.equaliser import FREQUENCIES

_MIN_RESPONSE_SECONDS = 0.17  # long enough for a narrow band in the deep bass
_CHANGE_SECONDS = 0.03


class Filter:
    """A minimum-phase FIR filter with a curve's magnitude, made by folding its cepstrum."""

    def __init__(self, curve: tuple[float, ...], rate: int) -> None:
        taps = _taps(rate)
        size = 4 * taps
        hertz = np.maximum(np.fft.rfftfreq(size, 1 / rate), FREQUENCIES[0])
        decibels = np.interp(np.log(hertz), np.log(FREQUENCIES), curve)
        cepstrum = np.fft.irfft(decibels * np.log(10) / 20)
        cepstrum[1 : size // 2] *= 2
        cepstrum[size // 2 + 1 :] = 0
        response = np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:taps]
        response[taps // 2 :] *= np.hanning(taps)[taps // 2 :]
        self._taps, self._size = taps, taps + taps // 2
        self._spectrum = np.fft.rfft(response, self._size).astype(np.complex64)

    def apply(self, samples: Floats, frames: int) -> Floats:
        """The last `frames` samples, filtered. A filter's length of samples must precede them."""
        step, blocks = self._size - self._taps, []
        for start in range(len(samples) - frames, len(samples), step):  # overlap-save
            block = samples[start - self._taps : start + step].T
            filtered = np.fft.irfft(np.fft.rfft(block, self._size) * self._spectrum)
            blocks.append(filtered[:, self._taps : block.shape[1]].T)
        return np.ascontiguousarray(np.concatenate(blocks), np.float32)


@lru_cache(maxsize=1)
def filter_for(curve: tuple[float, ...], rate: int) -> Filter | None:
    """The filter for a curve, or None for an empty one. A new one takes a few milliseconds."""
    return Filter(curve, rate) if curve else None


class Convolver:
    """Filters a stream, and crossfades when the filter changes. Without one it changes nothing."""

    def __init__(self, rate: int, wanted: Filter | None = None) -> None:
        self.rate = rate
        self.wanted = self._current = self._previous = wanted
        self._blend = Ramp(1.0)  # from the previous filter to the current
        self._history = silence(_taps(rate))

    def apply(self, samples: Floats) -> Floats:
        if self.wanted is not self._current and not self._blend.frames_left:
            self._previous, self._current = self._current, self.wanted
            self._blend = Ramp(0.0)
            self._blend.move_to(1.0, round(_CHANGE_SECONDS * self.rate) * int(self._history.any()))
        joined = np.concatenate([self._history, samples])
        self._history = joined[len(samples) :]

        def through(chosen: Filter | None) -> Floats:
            return chosen.apply(joined, len(samples)) if chosen else samples

        if not self._blend.frames_left:
            return through(self._current)
        old = through(self._previous)
        return old + self._blend.apply(through(self._current) - old)


def _taps(rate: int) -> int:
    return 1 << round(_MIN_RESPONSE_SECONDS * rate).bit_length()
