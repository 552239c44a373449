"""A span of a file as stereo samples, exact to the sample at both ends."""

import itertools
import math
import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer

from musrec_desktop.arrays import Floats
from musrec_desktop.audio.decode import decode_frames, seek
from musrec_desktop.audio.filters import de_emphasised
from musrec_desktop.metadata.ffmpeg import UndecodableError, open_audio, stated_seconds
from musrec_desktop.playback.messages import Span

# A lossy decoder needs the frames before a point to be right at it: MP3 at a low bit rate, ten.
_PREROLL_SECONDS = 0.5
_OGG_FLAC_TAIL_SECONDS = 3  # longer than its last page
_FRAMES_FOR_TIMING = 9
_BLOCK_SAMPLES = 4096
_MAX_AAC_PADDING_SAMPLES = 16_384  # priming included
_WAVEFORM_STEPS = 200
_WAVEFORM_STEP_SECONDS = 0.3


class Block(NamedTuple):
    samples: Floats  # (frames, 2)
    rate: int  # the same for all of a file
    is_mono: bool


def decode_span(span: Span, offset: float = 0) -> Iterator[Block]:
    """Yield the span's samples, from `offset` seconds into it to its end."""
    with open_audio(span.path, exact_seeks=True) as container:
        frames = decode_frames(container)
        if (first := next(frames, None)) is None:
            raise UndecodableError("The file holds no playable audio")
        rate, origin = first.sample_rate, first.time or 0
        start = round((span.start + offset) * rate)
        end = min(_unpadded_seconds(container), math.inf if span.end is None else span.end) * rate
        position, frames = 0, itertools.chain([first], frames)
        early = min(start / rate - _PREROLL_SECONDS, _latest_exact_seek(container))
        if early > _PREROLL_SECONDS and seek(container, early):
            frames = decode_frames(container)
            head = list(itertools.islice(frames, _FRAMES_FOR_TIMING))
            position = round((_start_time(head, origin + early) - origin) * rate)
            frames = itertools.chain(head, frames)
        for samples in _stereo(de_emphasised(frames) if span.pre_emphasis else frames, rate):
            if position + 0.5 >= end:
                return
            wanted = samples[max(0, start - position) : round(min(end - position, len(samples)))]
            position += len(samples)
            if len(wanted):
                yield Block(wanted, rate, first.layout.nb_channels == 1)


def waveform_levels(span: Span) -> Iterator[float]:
    """Yield the RMS level at even steps. Only a moment of each is decoded, so length is free."""
    with open_audio(span.path) as container:
        end = stated_seconds(container) if span.end is None else span.end
        step = (end - span.start) / _WAVEFORM_STEPS
        for number in range(_WAVEFORM_STEPS):
            if step <= 0 or not seek(container, span.start + number * step):
                return
            frames = list(decode_frames(container, _WAVEFORM_STEP_SECONDS))
            blocks = list(_stereo(frames, frames[0].sample_rate)) if frames else []
            yield float(np.sqrt(np.square(np.concatenate(blocks)).mean())) if blocks else 0.0


def _latest_exact_seek(container: InputContainer) -> float:
    """FFmpeg mistimes the frames of Ogg FLAC after a seek into its last page."""
    is_flac = container.streams.audio[0].codec_context.name == "flac"
    is_ogg_flac = is_flac and container.format.name == "ogg"
    return stated_seconds(container) - _OGG_FLAC_TAIL_SECONDS if is_ogg_flac else math.inf


def _unpadded_seconds(container: InputContainer) -> float:
    """The length of AAC in MP4 less its end padding, which FFmpeg keeps; otherwise infinity."""
    stream = container.streams.audio[0]
    is_aac_in_mp4 = stream.codec_context.name == "aac" and "mp4" in container.format.name
    # Without a count of frames the file is fragmented, and its duration may be a fragment's.
    if not (is_aac_in_mp4 and stream.frames and stream.duration and stream.time_base):
        return math.inf
    try:  # iTunes' hexadecimal fields: zero, priming, padding, true length
        length = int(container.metadata["iTunSMPB"].split()[3], 16)
    except (KeyError, IndexError, ValueError):
        length = stream.duration
    is_plausible = 0 <= stream.duration - length < _MAX_AAC_PADDING_SAMPLES
    return float((length if is_plausible else stream.duration) * stream.time_base)


def _start_time(frames: list[av.AudioFrame], default: float) -> float:
    """The time of the first frame, as the median of all frames' estimates: Vorbis mistimes some."""
    elapsed = itertools.accumulate((one.samples / one.sample_rate for one in frames), initial=0.0)
    starts = [
        frame.time - before
        for frame, before in zip(frames, elapsed, strict=False)
        if frame.time is not None
    ]
    return statistics.median_low(starts or [default])


def _stereo(frames: Iterable[av.AudioFrame], rate: int) -> Iterator[Floats]:
    """Convert frames to stereo at `rate`, even if their format changes. Downmixing is BS.775's."""
    runs = itertools.groupby(
        frames, lambda frame: (frame.layout.nb_channels, frame.sample_rate, frame.format.name)
    )
    for (channels, _, _), run in runs:
        # FFmpeg would play mono 3 dB down on each side.
        converter = av.AudioResampler("flt", "mono" if channels == 1 else "stereo", rate)
        for frame in itertools.chain(_in_blocks(run), [None]):
            for converted in converter.resample(frame):
                samples = np.asarray(converted.to_ndarray(), np.float32).reshape(
                    converted.samples, -1
                )
                yield samples.repeat(2, axis=1) if channels == 1 else samples


def _in_blocks(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Regroup frames, which hold from 128 samples to half a second, into blocks of one size."""
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
        yield from fifo.read_many(_BLOCK_SAMPLES)
    yield from fifo.read_many(_BLOCK_SAMPLES, partial=True)
