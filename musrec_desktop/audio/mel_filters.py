"""Windows and mel filters. librosa designs them once; importing it takes seconds and 100 MB."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import SAMPLE_RATE
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.files import atomic_write


@dataclass(frozen=True)
class MelScale:
    """A short-time spectrum and the triangular filters over it, on 2595 log10(1 + f / 700)."""

    frame: int
    hop: int
    window: str
    bands: int
    top_hz: int

    @property
    def cache_file(self) -> Path:
        name = f"mel-{self.frame}-{self.window}-{self.bands}-{self.top_hz}.npz"
        bundled = RESOURCES / name  # the bundle has them ready, and no librosa
        return bundled if bundled.exists() else platformdirs.user_cache_path("musrec") / name


MFS_SCALE = MelScale(frame=8192, hop=8192, window="hamming", bands=40, top_hz=22_050)
# Lossy codecs cut the treble at different heights, so the network is not given it.
NETWORK_SCALE = MelScale(frame=1536, hop=1024, window="hann", bands=64, top_hz=7_500)


def filters_are_cached() -> bool:
    return MFS_SCALE.cache_file.exists() and NETWORK_SCALE.cache_file.exists()


def cache_filters() -> None:
    filters(MFS_SCALE)
    filters(NETWORK_SCALE)


@cache
def filters(scale: MelScale) -> tuple[Floats, Floats]:
    """The window, and the triangles as (bins up to the top frequency, bands)."""
    if not scale.cache_file.exists():
        _design_filters(scale)
    with np.load(scale.cache_file) as stored:
        return stored["window"], stored["triangles"]


def _design_filters(scale: MelScale) -> None:
    import librosa.filters

    window = librosa.filters.get_window(scale.window, scale.frame).astype(np.float32)
    # Asking for norm=None makes librosa 0.11 compile for 20 s, so its scaling is undone instead.
    scaled = librosa.filters.mel(
        sr=SAMPLE_RATE, n_fft=scale.frame, n_mels=scale.bands, fmax=scale.top_hz, htk=True
    )
    corners = librosa.mel_frequencies(scale.bands + 2, fmax=scale.top_hz, htk=True)
    triangles = (scaled * (corners[2:] - corners[:-2])[:, None] / 2).astype(np.float32)
    bins = scale.top_hz * scale.frame // SAMPLE_RATE + 1
    scale.cache_file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(scale.cache_file) as draft, draft.open("wb") as file:
        np.savez(file, window=window, triangles=triangles.T[:bins].copy())
