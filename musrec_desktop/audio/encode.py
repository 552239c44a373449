"""Writing a file's audio, or a span of it, in another format."""

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple, cast

import av
from av.audio.codeccontext import AudioCodecContext
from av.audio.stream import AudioStream
from av.container import InputContainer

from musrec_desktop.audio.filters import de_emphasised, filter_graph
from musrec_desktop.errors import UserError
from musrec_desktop.metadata.ffmpeg import UndecodableError, open_audio

_SETTLING_SECONDS = 1.0  # a decoder's first frames after a seek are wrong
_MP3_RATES = (32_000, 44_100, 48_000)


class Encoding(NamedTuple):
    codec: str
    bit_rate: int = 0  # 0 for a lossless one
    options: Mapping[str, str] = {}


ENCODINGS = {
    "opus": Encoding("libopus", 160_000),
    # An average bit rate: at a constant one, PyAV 19.2's LAME fails after a second or two.
    "mp3": Encoding("libmp3lame", 256_000, {"abr": "1"}),
    "flac": Encoding("flac"),
}


def is_lossless(path: bytes) -> bool:
    with open_audio(path) as container:
        codec = container.streams.audio[0].codec_context.codec
        return codec.lossless or codec.name.startswith("dsd_")


def encode(
    path: bytes,
    target: Path,
    *,
    start: float = 0,
    end: float | None = None,
    de_emphasise: bool = False,
) -> None:
    """In the format that `target` is named for, one of ENCODINGS, and without metadata."""
    with open_audio(path, exact_seeks=True) as source:
        try:
            with av.open(os.fspath(target), "w") as output:
                encoding = ENCODINGS[target.suffix[1:]]
                stream = cast(AudioStream, output.add_stream(encoding.codec))
                _configure(stream, encoding, source.streams.audio[0].codec_context)
                samples = 0
                for frame in _span(source, start, end, de_emphasise):
                    samples, frame.pts = samples + frame.samples, None
                    frame.time_base = Fraction(1, frame.rate)
                    output.mux(stream.encode(frame))
                output.mux(stream.encode(None))
        except OSError:
            raise
        except (av.FFmpegError, ValueError) as error:
            raise UserError("The file is damaged, or its audio cannot be converted") from error
    if not samples:
        raise UndecodableError("The file holds no playable audio")


def _configure(stream: AudioStream, encoding: Encoding, source: AudioCodecContext) -> None:
    """Lossy formats get at most two channels, and the nearest rate that they allow."""
    context, channels = stream.codec_context, source.layout.nb_channels
    context.sample_rate, context.options = source.rate, dict(encoding.options)
    if encoding.bit_rate:
        context.layout = "mono" if channels == 1 else "stereo"
        context.bit_rate = encoding.bit_rate * min(2, channels) // 2
        if encoding.codec == "libopus" or source.rate not in _MP3_RATES:
            is_cd_multiple = encoding.codec != "libopus" and source.rate % 11_025 == 0
            context.sample_rate = 44_100 if is_cd_multiple else 48_000
    else:
        context.layout = f"{channels}c"
        context.format = "s16" if source.format and source.format.bits <= 16 else "s32"


def _span(
    source: InputContainer, start: float, end: float | None, de_emphasise: bool
) -> Iterator[av.AudioFrame]:
    """The frames of a span, exact to the sample, so that cuts from one image join without a gap."""
    origin = (source.start_time or 0) / av.time_base
    if start > _SETTLING_SECONDS:
        source.seek(int((origin + start - _SETTLING_SECONDS) * av.time_base))
    frames = _in_first_format(source.decode(source.streams.audio[0]))
    frames = de_emphasised(frames) if de_emphasise else frames
    if not start and end is None:
        yield from frames
        return
    limits = f"start={origin + start:.6f}" + ("" if end is None else f":end={origin + end:.6f}")
    graph = None
    for frame in frames:
        try:
            graph = graph or filter_graph(frame, ("atrim", limits))
            graph.push(frame)
            while True:
                yield cast(av.AudioFrame, graph.pull())
        except BlockingIOError:
            continue
        except EOFError:
            return


def _in_first_format(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """The frames with the first one's rate and channels, which may change in a chained file."""
    first = None
    for own, run in groupby(frames, lambda one: (one.format.name, one.layout.name, one.rate)):
        if own == (first := first or own):
            yield from run
        else:
            converter = av.AudioResampler(*first)
            yield from (out for frame in chain(run, [None]) for out in converter.resample(frame))
