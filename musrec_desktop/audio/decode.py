"""Short excerpts of an audio file as mono samples. Decoding is most of the cost of analysis."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import av
import numpy as np
import soxr
from av.container import InputContainer

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.audio.config import EXCERPT_COUNT, EXCERPT_SAMPLES, EXCERPT_SECONDS, SAMPLE_RATE
from musrec_desktop.metadata.ffmpeg import Source, UndecodableError, open_audio

# Codecs carry state between frames, so the first few after a seek are silent or wrong.
_SETTLING_SECONDS = 0.06
_INTEGER_TYPES = {"s16": "i2", "s16p": "i2", "s32": "i4", "s32p": "i4"}  # by FFmpeg's format
_NOTHING = np.empty(0, np.float32)
_MAX_BAD_PACKETS = 2000
_CHANNEL_FRAME = 512  # samples that are kept before mixing to mono, for loudness
_CHANNEL_HOP = 16_384  # samples from one such frame to the next


class Excerpts(NamedTuple):
    samples: list[Floats]  # each EXCERPT_SAMPLES long
    complete: bool  # whether the audio is as long as the file claims
    channel_frames: list[Floats]  # a few before mixing to mono, each (channels, frames, samples)


def read_excerpts(
    source: Source, *, start: float = 0, end: float | None = None, count: int = EXCERPT_COUNT
) -> Excerpts:
    """Up to `count` excerpts spread evenly over the track, which may be a span of the file."""
    channel_frames: list[Floats] = []
    # A quick seek in a long MP3 can miss by seconds, and so land in another track.
    with open_audio(source, exact_seeks=bool(start or end)) as container:
        seconds = (end or (container.duration or 0) / av.time_base) - start
        if seconds > count * (EXCERPT_SECONDS + _SETTLING_SECONDS):
            starts = start + (np.arange(count) + 0.5) * seconds / count - EXCERPT_SECONDS / 2
            found = [_excerpt_at(container, at, channel_frames) for at in starts]
            if whole := [samples for samples in found if len(samples) == EXCERPT_SAMPLES]:
                return Excerpts(whole, len(whole) == count, channel_frames)
    # The track is short, cannot be sought in, or is far shorter than it claims.
    most = (count + 1) * EXCERPT_SECONDS
    samples = read_samples(
        source, start=start, end=end, seconds=most, channel_frames=channel_frames
    )
    complete = len(samples) > 0.9 * seconds * SAMPLE_RATE
    return Excerpts(split_excerpts(samples)[:count], complete, channel_frames)


def read_samples(
    source: Source,
    *,
    start: float = 0,
    end: float | None = None,
    seconds: float = np.inf,
    channel_frames: list[Floats] | None = None,
) -> Floats:
    """Mono samples at SAMPLE_RATE, up to `end` exactly, or else to a frame's end after `seconds`.

    `channel_frames`, if given, gains what Excerpts has under that name.
    """
    length = (end or np.inf) - start
    with open_audio(source, exact_seeks=bool(start)) as container:
        if start:
            samples = _samples_from(container, start, min(seconds, length), channel_frames)
        else:
            samples = _mono(decode_frames(container, min(seconds, length)), channel_frames)
    if not len(samples):
        raise UndecodableError("The file holds no playable audio")
    return samples[: round(length * SAMPLE_RATE)] if end else samples


def _samples_from(
    container: InputContainer, start: float, seconds: float, channel_frames: list[Floats] | None
) -> Floats:
    """Mono samples from exactly `start`, though in some formats a seek lands seconds early."""
    sought = seek(container, max(0, start - _SETTLING_SECONDS))
    frames = list(decode_frames(container, _SETTLING_SECONDS)) if sought else []
    if not frames:
        return _NOTHING
    origin = (container.start_time or 0) / av.time_base
    early = 0 if frames[0].time is None else max(0, origin + start - frames[0].time)
    left = early + seconds - sum(frame.samples / frame.sample_rate for frame in frames)
    samples = _mono(itertools.chain(frames, decode_frames(container, left)), channel_frames)
    return samples[round(early * SAMPLE_RATE) :]


def split_excerpts(samples: Floats) -> list[Floats]:
    """Cover the samples with the fewest excerpts; less than one excerpt is looped."""
    if len(samples) < EXCERPT_SAMPLES:
        samples = np.resize(samples, EXCERPT_SAMPLES)
    count = -(-len(samples) // EXCERPT_SAMPLES)
    starts = np.linspace(0, len(samples) - EXCERPT_SAMPLES, count).astype(int)
    return [samples[start : start + EXCERPT_SAMPLES] for start in starts]


def _excerpt_at(container: InputContainer, start: float, channel_frames: list[Floats]) -> Floats:
    if not seek(container, start):
        return _NOTHING
    frames = decode_frames(container, _SETTLING_SECONDS + EXCERPT_SECONDS)
    return _mono(frames, channel_frames)[-EXCERPT_SAMPLES:]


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


def _mono(frames: Iterable[av.AudioFrame], channel_frames: list[Floats] | None) -> Floats:
    """Join frames, whose rate and channels may change midway, as in concatenated MP3s."""
    runs = [av.AudioFifo()]
    for frame in frames:
        frame.pts = None
        try:
            runs[-1].write(frame)
        except ValueError:  # letting the FIFO notice the change is cheaper than comparing layouts
            runs.append(av.AudioFifo())
            runs[-1].write(frame)
    parts = [_mono_run(run.read(), channel_frames) for run in runs]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _mono_run(joined: av.AudioFrame | None, channel_frames: list[Floats] | None) -> Floats:
    if joined is None:
        return _NOTHING
    channels, scale = _channels(joined)
    if channel_frames is not None and joined.samples >= _CHANNEL_HOP:
        whole = joined.samples - joined.samples % _CHANNEL_HOP
        hops = (channel[:whole].reshape(-1, _CHANNEL_HOP) for channel in channels)
        kept = np.stack([one[:, -_CHANNEL_FRAME:] for one in hops], dtype=np.float32)
        channel_frames.append(kept * np.float32(scale))
    samples: Floats = channels[0].astype(np.float32)
    for channel in channels[1:]:
        np.add(samples, channel, out=samples, dtype=np.float32)
    samples *= np.float32(scale / len(channels))
    if joined.sample_rate != SAMPLE_RATE:
        samples = soxr.resample(samples, joined.sample_rate, SAMPLE_RATE, quality="MQ")
    return samples


def _channels(frame: av.AudioFrame) -> tuple[list[Floats | Ints], float]:
    """Each channel's samples, and their factor to full scale. numpy converts sooner than FFmpeg."""
    if not (integer := _INTEGER_TYPES.get(frame.format.name)) and frame.format.name != "fltp":
        (frame,) = av.AudioResampler(format="fltp").resample(frame)
    in_plane = 1 if frame.format.is_planar else frame.layout.nb_channels
    planes = (
        np.frombuffer(cast(bytes, plane), integer or np.float32, frame.samples * in_plane)
        for plane in frame.planes
    )
    channels = [plane[at::in_plane] for plane in planes for at in range(in_plane)]
    return channels, 2.0 ** (1 - frame.format.bits) if integer else 1.0
