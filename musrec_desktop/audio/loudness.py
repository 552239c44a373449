"""Integrated loudness after ITU-R BS.1770, from spectra that analysis has already taken."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy.fft

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import SAMPLE_RATE
from musrec_desktop.audio.mel_filters import MFS_SCALE, filters

# The standard's shelf and high-pass filters, as numerator and denominator at 48 kHz.
_K_FILTERS = [
    ([1.53512485958697, -2.69169618940638, 1.19839281085285],
     [1.0, -1.69065929318241, 0.73248077421585]),
    ([1.0, -2.0, 1.0], [1.0, -1.99004745483398, 0.99007225036621]),
]  # fmt: skip
_OFFSET_DB = -0.691
_RELATIVE_GATE = 0.1  # of the mean power


def loudness(magnitudes: Floats, channel_frames: Sequence[Floats]) -> float:
    """The loudness in LUFS, from the mono mix's spectra, (frames, bins), and channels' frames."""
    window, _ = filters(MFS_SCALE)
    scale = 2 / (MFS_SCALE.frame * (window @ window))  # Parseval's, for half a spectrum
    weights = _k_weights(MFS_SCALE.frame)[: magnitudes.shape[1]]
    frames = magnitudes**2 @ weights * scale
    blocks = (frames[0::2] + frames[1::2]) / 2  # 372 ms, where the standard has 400
    gated = blocks[blocks >= _RELATIVE_GATE * blocks.mean()].mean()
    return float(_OFFSET_DB + 10 * np.log10(gated * _channel_gain(channel_frames)))


def _channel_gain(channel_frames: Sequence[Floats]) -> float:
    """The channels' summed power over their mix's. Each item is (channels, frames, samples)."""
    apart = mixed = 1e-12
    for frames in channel_frames:
        size = frames.shape[2]
        spectra = scipy.fft.rfft(frames * _window(size)) * _k_weights(size) ** 0.5
        mix = spectra.mean(axis=0)
        apart += np.vdot(spectra, spectra).real.item()
        mixed += np.vdot(mix, mix).real.item()
    return apart / mixed


@cache
def _window(frame: int) -> Floats:
    return np.hanning(frame).astype(np.float32)


@cache
def _k_weights(frame: int) -> Floats:
    """The K filter's power gain at each bin."""
    z = np.exp(2j * np.pi * np.fft.rfftfreq(frame, 1 / SAMPLE_RATE) / 48_000)
    responses = [np.polyval(top, z) / np.polyval(bottom, z) for top, bottom in _K_FILTERS]
    return np.asarray(np.abs(np.prod(responses, axis=0)) ** 2, np.float32)
