"""The equaliser's settings, and the frequency response that they ask for.

A curve is a gain in dB at each of FREQUENCIES. `convolution.py` applies one to the sound.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats

FREQUENCIES = np.geomspace(10, 24_000, 540)  # in Hz, 48 to an octave
BANDS = tuple(1000 * 2.0**octave for octave in range(-5, 5))  # the sliders' centres, in Hz
MAX_BAND_DB = 12
FLAT = (0,) * len(BANDS)
PRESETS: dict[str, tuple[int, ...]] = {
    "Flat": FLAT,
    "More bass": (6, 6, 4, 1, 0, 0, 0, 0, 0, 0),
    "Less bass": (-8, -6, -4, -1, 0, 0, 0, 0, 0, 0),
    "More treble": (0, 0, 0, 0, 0, 0, 1, 3, 5, 6),
    "Less treble": (0, 0, 0, 0, 0, 0, -1, -3, -5, -6),
    "Quiet listening": (7, 6, 4, 1, 0, 0, 0, 1, 3, 4),
    "Small speakers": (-8, -3, 3, 3, 1, 0, 0, 1, 1, 0),
    "Voices": (-5, -4, -2, 0, 1, 2, 3, 3, 0, -1),
    "Acoustic": (1, 2, 2, 1, 0, 0, 1, 2, 2, 1),
    "Electronic": (5, 5, 2, 0, -2, -1, 0, 1, 3, 4),
    "Rock": (3, 4, 2, -1, -2, 0, 2, 3, 3, 2),
}


class Equaliser(NamedTuple):
    """The owner's choices. The sliders and the correction for headphones add up."""

    is_on: bool = False
    bands: Sequence[int] = FLAT  # in dB
    headphones: str = ""  # the name of the correction
    correction: Sequence[float] = ()  # a curve, or empty for none

    def saved(self) -> dict[str, Any]:
        """The choices as JSON, which `Equaliser(**saved)` restores."""
        return self._asdict() | {"bands": list(self.bands), "correction": list(self.correction)}

    def curve(self) -> Floats:
        """The response that the choices describe, whether or not the equaliser is on."""
        return np.asarray(_through_bands(self.bands) + np.asarray(self.correction or 0.0))

    def headroom(self) -> float:
        """The dB by which everything is turned down, so that no frequency is made louder."""
        return max(0.0, float(self.curve().max()))

    def output_curve(self) -> tuple[float, ...]:
        """The curve to apply to the sound; empty if the sound should be left untouched."""
        if not self.is_on or not self.curve().any():
            return ()
        return tuple((self.curve() - self.headroom()).tolist())


def _through_bands(bands: Sequence[int]) -> Floats:
    """A smooth curve through the sliders' values that never overshoots them.

    It is scipy's PCHIP interpolation, whose import would take longer than the window's start.
    """
    gains = np.array(bands, float)
    rises = np.diff(gains, prepend=gains[0], append=gains[-1])
    products, sums = rises[:-1] * rises[1:], rises[:-1] + rises[1:]
    slopes = np.divide(2 * products, sums, out=np.zeros(len(gains)), where=products > 0)
    octaves = np.clip(np.log2(FREQUENCIES / BANDS[0]), 0, len(gains) - 1)
    left = np.minimum(octaves.astype(int), len(gains) - 2)
    t = octaves - left
    bend = t * (1 - t) * ((1 - t) * slopes[left] - t * slopes[left + 1])
    return np.asarray(gains[left] + rises[left + 1] * t**2 * (3 - 2 * t) + bend)
