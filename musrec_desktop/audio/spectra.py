"""The two mel spectra of a track: the thesis's MFS and the network's input."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.mel_filters import MFS_SCALE, NETWORK_SCALE, MelScale, filters

MFS_FLOOR = 1e-5  # keeps the logarithm of digital silence finite
_LOG_MEL_FLOOR = 1e-5  # 50 dB under the track's mean band, where codecs begin to differ
_BANDS_A_BLOCK = 8


def mfs_spectra(excerpts: Iterable[Floats]) -> Floats:
    """Magnitudes, shape (frames, bins)."""
    return np.concatenate([_magnitudes(one, MFS_SCALE) for one in excerpts])


def mfs_frames(spectra: Floats) -> Floats:
    """Log mel magnitudes without a DCT, shape (frames, 40). A track's MFS is their mean."""
    return np.asarray(np.log(_mel(spectra, MFS_SCALE) + np.float32(MFS_FLOOR)))


def log_mel(excerpts: Iterable[Floats]) -> Floats:
    """Log mel power relative to the track's level, shape (excerpts, frames, 64)."""
    mel = np.stack([_mel(_magnitudes(one, NETWORK_SCALE) ** 2, NETWORK_SCALE) for one in excerpts])
    level = mel.mean() or np.float32(1)
    return np.log10(mel / level + np.float32(_LOG_MEL_FLOOR))


def _magnitudes(samples: Floats, scale: MelScale) -> Floats:
    window, triangles = filters(scale)
    frames = sliding_window_view(samples, scale.frame)[:: scale.hop] * window
    magnitudes: Floats = np.abs(scipy.fft.rfft(frames, overwrite_x=True)[:, : len(triangles)])
    return magnitudes


def _mel(spectrum: Floats, scale: MelScale) -> Floats:
    return np.hstack([spectrum[:, bins] @ triangles for bins, triangles in _blocks(scale)])


@cache
def _blocks(scale: MelScale) -> list[tuple[slice, Floats]]:
    """The filters are mostly zeros, so each few bands are applied only to the bins they cover."""
    blocks = []
    for block in np.hsplit(filters(scale)[1], scale.bands // _BANDS_A_BLOCK):
        first, *_, last = np.flatnonzero(block.any(axis=1))
        blocks.append((slice(first, last + 1), block[first : last + 1].copy()))
    return blocks
