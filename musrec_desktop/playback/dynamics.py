"""Changing the level of stereo samples, shaped (frames, 2), without clicks or clipping."""

import numpy as np

from musrec_desktop.arrays import Floats

LOOKAHEAD_FRAMES = 128  # by which the limiter delays the sound
_RELEASE_DB_PER_SECOND = 10


def silence(frames: int) -> Floats:
    return np.zeros((frames, 2), np.float32)


class Ramp:
    """A factor that moves to its target in a straight line."""

    def __init__(self, value: float) -> None:
        self.value = self.target = value
        self.frames_left = 0

    def move_to(self, target: float, frames: int) -> None:
        self.target, self.frames_left = target, frames
        if not frames:
            self.value = target

    def apply(self, samples: Floats) -> Floats:
        if not self.frames_left or not len(samples):
            return samples if self.value == 1 else samples * np.float32(self._shape(self.value))
        done = np.minimum(1, np.arange(1, len(samples) + 1) / self.frames_left)
        values = self.value + (self.target - self.value) * done
        self.value = float(values[-1])
        self.move_to(self.target, max(0, self.frames_left - len(samples)))
        return samples * np.asarray(self._shape(values), np.float32)[:, None]

    def _shape(self, values: Floats | float) -> Floats | float:
        return values


class Fade(Ramp):
    """An equal-power fade between 0 and 1: one rising and one falling sum to constant power."""

    def _shape(self, values: Floats | float) -> Floats | float:
        return np.sin(values * (np.pi / 2))


class Limiter:
    """Turns the level down just before a peak that would clip, and leaves all else untouched."""

    def __init__(self) -> None:
        self._delayed = silence(LOOKAHEAD_FRAMES)
        self._gain = Ramp(1.0)

    def apply(self, samples: Floats, rate: int) -> Floats:
        frames = len(samples)
        joined = np.concatenate([self._delayed, samples])
        self._delayed = joined[frames:]
        peak, gain = float(np.abs(joined).max()), self._gain.value
        if peak > 1 or gain < 1:
            released = gain * 10 ** (_RELEASE_DB_PER_SECOND * frames / rate / 20)
            target = min(released, 1 / max(1, peak))
            # The old gain is safe only for the delayed frames, so a fall ends within them.
            self._gain.move_to(target, min(frames, LOOKAHEAD_FRAMES) if target < gain else frames)
        return self._gain.apply(joined[:frames])
