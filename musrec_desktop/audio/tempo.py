"""Tempo from the excerpts' log-mels: a small network scores each candidate by its periodicities."""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.fft

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import SAMPLE_RATE
from musrec_desktop.audio.mel_filters import NETWORK_SCALE
from musrec_desktop.bundled import RESOURCES

CANDIDATES = np.geomspace(45, 260, 100)  # BPM
_FRAMES_A_MINUTE = 60 * SAMPLE_RATE / NETWORK_SCALE.hop
_BAND_EDGES = [0, 3, 8, 16, 30, 48]  # in mel bands; the first holds the bass drum
_BEATS = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 3 / 2, 2, 3, 4])
_HARMONICS = np.array([1 / 2, 1, 2, 3, 4])
_FFT_SIZE = 256  # frames
_LAGS_A_FRAME = 8  # the autocorrelation's resolution
_LONGEST_LAG = 110  # frames
_FAINT_ONSETS = 2e-4  # a variance, under which a group of bands counts for less
_LEAST_CHANGE = 0.012  # in the strong bands; the stillest of 281 clips has twice this
_LEAST_CONFIDENCE = 0.25
_MULTIPLES = CANDIDATES[:, None, None] * [1 / 3, 1 / 2, 1, 2, 3]
_RELATED = (np.abs(CANDIDATES[:, None] / _MULTIPLES - 1) < 0.04).any(axis=2)


class Periodicity(NamedTuple):
    """How regularly onsets repeat in each group of bands, and last in all of them."""

    autocorrelation: Floats  # (groups, lags), at _LAGS_A_FRAME
    spectrum: Floats  # (groups, frequencies)


def tempo(log_mel: Floats) -> float | None:
    """Beats a minute, from shape (excerpts, frames, bands). None where there is no steady pulse."""
    # A held chord ripples regularly from frame to frame, far below what anyone would hear.
    if np.abs(np.diff(np.maximum(log_mel, -1), axis=1)).mean() < _LEAST_CHANGE:
        return None
    return tempo_by(_weights(), log_mel)


def tempo_by(weights: dict[str, Floats], log_mel: Floats) -> float | None:
    found = periodicity(log_mel)
    bpm, confidence = _best_candidate(candidate_features(found), weights)
    return _refined(found, bpm) if confidence >= _LEAST_CONFIDENCE else None


def periodicity(log_mel: Floats) -> Periodicity:
    flux = np.maximum(np.diff(log_mel, axis=1), 0)
    onsets = (flux @ _band_groups(flux.shape[2])).transpose(2, 0, 1)
    onsets -= onsets.mean(axis=2, keepdims=True)
    frames = onsets.shape[2]
    power = (np.abs(scipy.fft.rfft(onsets, _FFT_SIZE)) ** 2).mean(axis=1) / frames
    power /= power.mean(axis=1, keepdims=True) + _FAINT_ONSETS
    lags = np.arange(_LONGEST_LAG * _LAGS_A_FRAME, dtype=np.float32)
    overlap = np.maximum(1 - lags / (frames * _LAGS_A_FRAME), 0.35)
    autocorrelation = scipy.fft.irfft(power, _FFT_SIZE * _LAGS_A_FRAME)[:, : len(lags)]
    return Periodicity(autocorrelation * _LAGS_A_FRAME / overlap, np.log1p(power))


def candidate_features(found: Periodicity, *, speed: float = 1) -> Floats:
    """The scorer's inputs, (candidates, features), as if played `speed` times as fast."""
    bpm = CANDIDATES / speed
    bins = np.rint(np.outer(bpm, _HARMONICS) * _FFT_SIZE / _FRAMES_A_MINUTE).astype(np.int64)
    spectrum = found.spectrum[:, bins.clip(max=_FFT_SIZE // 2)]
    octaves = np.log2(CANDIDATES / 120)[:, None]
    parts = [*(3 * _at_beats(found.autocorrelation, bpm, _BEATS)), *(spectrum / 2)]
    return np.hstack([*parts, octaves, octaves**2], dtype=np.float32)


def _best_candidate(features: Floats, weights: dict[str, Floats]) -> tuple[float, float]:
    """The best tempo, and the chance that the pulse is at it or at a half, double or triple."""
    scores = (features @ weights["hidden"] + weights["bias"]).clip(min=0) @ weights["output"]
    chances = np.exp(scores - scores.max())
    chances /= chances.sum() + np.exp(-scores.max())  # "no pulse" always scores 0
    related = _RELATED @ chances
    best = (np.convolve(chances, [0.8, 1, 0.8], "same") * related).argmax()
    return float(CANDIDATES[best]), float(related[best])


def _refined(found: Periodicity, bpm: float) -> float:
    """The tempo within 2% at which whole beats line up best."""
    near = bpm * np.linspace(0.98, 1.02, 41)
    comb = _at_beats(found.autocorrelation, near, np.arange(1.0, 5)).sum(axis=(0, 2))
    return float(near[comb.argmax()])


def _at_beats(autocorrelation: Floats, bpm: Floats, beats: Floats) -> Floats:
    """The autocorrelation at these beats, shape (groups, tempi, beats); 0 past its longest lag."""
    lags = np.rint(np.outer(_LAGS_A_FRAME * _FRAMES_A_MINUTE / bpm, beats)).astype(np.int64)
    within = lags < autocorrelation.shape[1]
    return np.asarray(autocorrelation.take(lags, axis=1, mode="clip") * within)


@cache
def _band_groups(bands: int) -> Floats:
    """Shape (bands, groups): weights that average each group's bands, and last all of them."""
    groups = np.digitize(np.arange(bands), _BAND_EDGES)[:, None] - 1 == np.arange(len(_BAND_EDGES))
    members = np.column_stack([groups, np.ones(bands)])
    return np.asarray(members / members.sum(axis=0), np.float32)


@cache
def _weights() -> dict[str, Floats]:
    with np.load(RESOURCES / "tempo.npz") as stored:
        return dict(stored)
