"""A stretch of a track as a WAV file, which has no tags to give it away."""

import wave
from pathlib import Path

from musrec_desktop.audio.config import SAMPLE_RATE
from musrec_desktop.audio.decode import read_samples


def write_sample(source: bytes, target: Path, *, start: float, seconds: float) -> None:
    samples = read_samples(source, start=start, seconds=seconds)
    with wave.open(str(target), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
