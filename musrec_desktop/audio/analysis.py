"""Analysing one track."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import EXCERPT_COUNT, NETWORK_MEASURES
from musrec_desktop.audio.decode import read_excerpts
from musrec_desktop.audio.loudness import loudness
from musrec_desktop.audio.network import run_network
from musrec_desktop.audio.spectra import log_mel, mfs_frames, mfs_spectra
from musrec_desktop.audio.tempo import tempo
from musrec_desktop.metadata.ffmpeg import Source

_SILENCE = 10 ** (-70 / 20)  # RMS, relative to full scale
_LOUDEST = 1e4  # the same; anything louder is damage
_CLOSER_LOOK = 5 * EXCERPT_COUNT  # excerpts, where most of the first were silent


class Analysis(NamedTuple):
    vectors: dict[str, Floats]  # by name; none for silence, which resembles nothing
    measures: dict[str, float | None]  # bpm, energy, valence, vocals and loudness
    complete: bool  # false if the file holds less audio than it claims, as while it is copied

    @property
    def results(self) -> dict[str, Floats]:
        """The vectors as they are stored, by analyser."""
        if not self.vectors:
            return {}
        network = [self.vectors[name] for name in ("sound", "factors", "built_in")]
        return {"mfs": self.vectors["mfs"], "network": np.concatenate(network)}


def analyse(source: Source, start: float = 0, end: float | None = None) -> Analysis:
    """Analyse the file from `start` to `end` seconds; None is the end of the file."""
    found, complete, channel_frames = read_excerpts(source, start=start, end=end)
    excerpts = _audible(found)
    if len(excerpts) < (len(found) if complete else EXCERPT_COUNT) / 2:
        # The music may be a small part of the file, as before a hidden track.
        found, _, channel_frames = read_excerpts(source, start=start, end=end, count=_CLOSER_LOOK)
        excerpts = _audible(found)
        excerpts = excerpts[:: 1 + (len(excerpts) - 1) // EXCERPT_COUNT or 1]
    if not excerpts:
        return Analysis({}, {}, complete)
    spectra, mel = mfs_spectra(excerpts), log_mel(excerpts)
    vectors = {"mfs": mfs_frames(spectra).mean(axis=0), **run_network(mel)}
    levels = map(round, vectors.pop("measures").tolist())
    # Audio shorter than an excerpt was looped, which is no pulse of its own.
    bpm = tempo(mel) if len(excerpts) > 1 else None
    sane_frames = [frames for frames in channel_frames if np.abs(frames).max() < _LOUDEST]
    measures = {
        "bpm": bpm and round(bpm, 1),
        **dict(zip(NETWORK_MEASURES, levels, strict=True)),
        "loudness": round(loudness(spectra, sane_frames), 2),
    }
    return Analysis(vectors, measures, complete)


def _audible(excerpts: list[Floats]) -> list[Floats]:
    """The excerpts that are not silent, nor the NaNs and huge values of a damaged float file."""
    with np.errstate(all="ignore"):
        return [samples for samples in excerpts if _SILENCE < samples[::31].std() < _LOUDEST]
