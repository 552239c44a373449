"""Everything that is learned by listening to one file."""

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.sound.decode import read_excerpts
from musrec_desktop.sound.spectra import mfs_frames

_SILENCE = 10 ** (-70 / 20)  # RMS, relative to full scale
_LOUDEST = 1e4


def analyse(path: bytes) -> dict[str, Floats]:
    """The vectors named in VECTOR_SIZES, or none for silence, which resembles nothing."""
    excerpts = _audible(read_excerpts(path))
    if not excerpts:
        return {}
    return {"mfs": mfs_frames(np.stack(excerpts)).mean(axis=0)}


def _audible(excerpts: Floats) -> list[Floats]:
    """Without silence, or the NaNs and huge values that a damaged float file decodes to."""
    with np.errstate(all="ignore"):
        return [samples for samples in excerpts if _SILENCE < samples.std() < _LOUDEST]
