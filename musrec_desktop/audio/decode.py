"""Short excerpts of an audio file as mono samples. Decoding is most of the cost of analysis."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import av
import numpy as np
import soxr
from av.container import InputContainer

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.config import EXCERPT_COUNT, EXCERPT_SAMPLES, EXCERPT_SECONDS, SAMPLE_RATE
from musrec_desktop.metadata.ffmpeg import UndecodableError, open_audio

# Codecs carry state between frames, so the first few after a seek are silent or wrong.
_SETTLING_SECONDS = 0.06
_NOTHING = np.empty(0, np.float32)
_MAX_BAD_PACKETS = 2000


class Excerpts(NamedTuple):
    samples: list[Floats]  # each EXCERPT_SAMPLES long
    complete: bool  # whether the audio is as long as the file claims


def read_excerpts(
    path: bytes, *, start: float = 0, end: float | None = None, count: int = EXCERPT_COUNT
) -> Excerpts:
    """Up to `count` excerpts spread evenly over the track, which may be a span of the file."""
    # A quick seek in a long MP3 can miss by seconds, and so land in another track.
    with open_audio(path, exact_seeks=bool(start or end)) as container:
        seconds = (end or (container.duration or 0) / av.time_base) - start
        if seconds > count * (EXCERPT_SECONDS + _SETTLING_SECONDS):
            starts = start + (np.arange(count) + 0.5) * seconds / count - EXCERPT_SECONDS / 2
            found = [_excerpt_at(container, at) for at in starts]
            if whole := [samples for samples in found if len(samples) == EXCERPT_SAMPLES]:
                return Excerpts(whole, len(whole) == count)
    # The track is short, cannot be sought in, or is far shorter than it claims.
    samples = read_samples(path, start=start, end=end, seconds=(count + 1) * EXCERPT_SECONDS)
    return Excerpts(split_excerpts(samples)[:count], len(samples) > 0.9 * seconds * SAMPLE_RATE)


def read_samples(
    path: bytes, *, start: float = 0, end: float | None = None, seconds: float = np.inf
) -> Floats:
    """Mono at SAMPLE_RATE. It stops exactly at `end`, or else at a frame's end after `seconds`."""
    length = (end or np.inf) - start
    with open_audio(path, exact_seeks=bool(start)) as container:
        if start:
            samples = _samples_from(container, start, min(seconds, length))
        else:
            samples = _mono(decode_frames(container, min(seconds, length)))
    if not len(samples):
        raise UndecodableError("The file holds no playable audio")
    return samples[: round(length * SAMPLE_RATE)] if end else samples


def _samples_from(container: InputContainer, start: float, seconds: float) -> Floats:
    """A seek lands at the start of a frame, which in some formats is seconds early."""
    sought = seek(container, max(0, start - _SETTLING_SECONDS))
    frames = list(decode_frames(container, _SETTLING_SECONDS)) if sought else []
    if not frames:
        return _NOTHING
    origin = (container.start_time or 0) / av.time_base
    early = 0 if frames[0].time is None else max(0, origin + start - frames[0].time)
    left = early + seconds - sum(frame.samples / frame.sample_rate for frame in frames)
    return _mono(itertools.chain(frames, decode_frames(container, left)))[
        round(early * SAMPLE_RATE) :
    ]


def split_excerpts(samples: Floats) -> list[Floats]:
    """Cover the samples with the fewest excerpts; less than one excerpt is looped."""
    if len(samples) < EXCERPT_SAMPLES:
        samples = np.resize(samples, EXCERPT_SAMPLES)
    count = -(-len(samples) // EXCERPT_SAMPLES)
    starts = np.linspace(0, len(samples) - EXCERPT_SAMPLES, count).astype(int)
    return [samples[start : start + EXCERPT_SAMPLES] for start in starts]


def _excerpt_at(container: InputContainer, start: float) -> Floats:
    if not seek(container, start):
        return _NOTHING
    return _mono(decode_frames(container, _SETTLING_SECONDS + EXCERPT_SECONDS))[-EXCERPT_SAMPLES:]


def seek(container: InputContainer, start: float) -> bool:
    try:
        container.seek((container.start_time or 0) + int(start * av.time_base))
    except av.FFmpegError:
        return False
    return True


def decode_frames(container: InputContainer, seconds: float = np.inf) -> Iterator[av.AudioFrame]:
    """The next `seconds` of frames, skipping damaged packets as a player would."""
    bad_packets = 0
    try:
        for packet in container.demux(container.streams.audio[0]):
            try:
                for frame in packet.decode():
                    seconds -= frame.samples / frame.sample_rate
                    yield frame
            except av.FFmpegError:
                bad_packets += 1
            if seconds <= 0 or bad_packets > _MAX_BAD_PACKETS:
                return
    except OSError:
        raise
    except av.FFmpegError:
        return  # the container is cut short, and what came before is still good


def _mono(frames: Iterable[av.AudioFrame]) -> Floats:
    """Join frames, whose rate and channels may change midway, as in concatenated MP3s."""
    runs = itertools.groupby(frames, lambda frame: (frame.sample_rate, frame.layout.nb_channels))
    parts = [_mono_run(run) for _, run in runs] or [_NOTHING]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _mono_run(frames: Iterable[av.AudioFrame]) -> Floats:
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
    joined = fifo.read()
    if joined is None:
        return _NOTHING
    (planar,) = av.AudioResampler(format="fltp").resample(joined)
    first, *others = (
        np.frombuffer(cast(bytes, plane), np.float32, planar.samples) for plane in planar.planes
    )
    samples: Floats = sum(others, first) / np.float32(1 + len(others))
    if planar.sample_rate != SAMPLE_RATE:
        samples = soxr.resample(samples, planar.sample_rate, SAMPLE_RATE, quality="MQ")
    return samples
