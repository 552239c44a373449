"""Altering audio, so that a few hours of clips make many hours of training examples."""

import io

import av
import numpy as np
import scipy.fft
import soxr

from musrec_desktop.audio.config import EXCERPT_SAMPLES, SAMPLE_RATE

_ALTERED_SAMPLES = 3 * EXCERPT_SAMPLES


def alter(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random stretch at another pitch and speed, equalised, and at times band-limited."""
    length = scipy.fft.next_fast_len(int(_ALTERED_SAMPLES * 2 ** (rng.uniform(-3, 3) / 12)))
    start = rng.integers(max(1, len(samples) - length))
    spectrum = scipy.fft.rfft(np.resize(samples[start:], length))
    hertz = np.arange(len(spectrum)) * (SAMPLE_RATE / _ALTERED_SAMPLES)
    decibels = np.interp(hertz, np.geomspace(50, 8000, 7), rng.normal(0, 3, 7))
    if rng.random() < 0.08:
        decibels -= np.maximum(0, hertz - rng.uniform(4000, 7000)) / 30
    gain = np.exp((decibels * np.log(10) / 20).astype(np.float32))
    return scipy.fft.irfft(spectrum * gain, _ALTERED_SAMPLES)


def through_opus(samples: np.ndarray) -> np.ndarray:
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    file = io.BytesIO()
    with av.open(file, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono", bit_rate=24_000)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    with av.open(file) as container:
        decoded = np.concatenate([part.to_ndarray()[0] for part in container.decode(audio=0)])
    return np.resize(soxr.resample(decoded, 48_000, SAMPLE_RATE), len(samples))


def mix(samples: np.ndarray, other: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With `other` up to 12 dB below it."""
    share = 10 ** (rng.uniform(-12, 0) / 20)
    mixed = (samples + other * share * level(samples) / level(other)) / np.hypot(1, share)
    return mixed.astype(np.float32)


def level(samples: np.ndarray) -> float:
    return float(samples.std()) + 1e-4
