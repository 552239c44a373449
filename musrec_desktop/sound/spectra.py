"""The two mel spectra of a track: the thesis's MFS and the network's input."""

from collections.abc import Iterable

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from musrec_desktop.arrays import Floats
from musrec_desktop.sound.filters import MFS_SCALE, NETWORK_SCALE, MelScale, filters

MFS_FLOOR = 1e-5  # keeps the logarithm of digital silence finite
_LOG_MEL_FLOOR = 1e-5  # 50 dB under the track's mean band, where codecs begin to differ


def mfs_frames(excerpts: Iterable[Floats]) -> Floats:
    """Log mel magnitudes without a DCT, shape (frames, 40). A track's MFS is their mean."""
    mel = np.concatenate([_mel(excerpt, MFS_SCALE, power=1) for excerpt in excerpts])
    return np.log(mel + np.float32(MFS_FLOOR))


def log_mel(excerpts: Iterable[Floats]) -> Floats:
    """Log mel power relative to the track's level, shape (excerpts, frames, 64)."""
    mel = np.stack([_mel(excerpt, NETWORK_SCALE, power=2) for excerpt in excerpts])
    level = mel.mean() or np.float32(1)
    return np.log10(mel / level + np.float32(_LOG_MEL_FLOOR))


def _mel(samples: Floats, scale: MelScale, *, power: int) -> Floats:
    window, triangles = filters(scale)
    frames = sliding_window_view(samples, scale.frame)[:: scale.hop] * window
    spectrum = scipy.fft.rfft(frames, overwrite_x=True)[:, : len(triangles)]
    mel: Floats = np.abs(spectrum) ** power @ triangles
    return mel
