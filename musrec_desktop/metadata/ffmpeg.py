"""Opening a file with FFmpeg, and reading its encoding, length, pictures and fields that way."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from fractions import Fraction
from itertools import islice
from typing import Any, BinaryIO, NamedTuple, cast

import av
import mutagen
from av.container import InputContainer
from av.stream import Disposition
from mutagen import MutagenError
from mutagen.apev2 import APEv2

from musrec_desktop.errors import UserError
from musrec_desktop.metadata.containers import is_ogg_chain, read_at, read_layout
from musrec_desktop.metadata.cue_sheets import Chapter
from musrec_desktop.metadata.ogg_chains import OggChain

# The whitelist stops a playlist that is named like a song from reaching the network.
# The pixel limit stops FFmpeg from decoding a cover, however huge, just to learn its size.
_OPEN_OPTIONS = {"protocol_whitelist": "file", "max_pixels": "1"}
# PyAV 18 refuses a file whose tags are not UTF-8 unless told otherwise.
_LENIENT: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
ESTIMATED_FORMATS = ("mp3", "aac", "ac3")  # FFmpeg may take their length from the first bitrate
_DTS_SEARCH_BYTES = 600_000  # a little more than FFmpeg searches
_DTS_SYNC_WORDS = (b"\xff\x1f\x00\xe8", b"\xfe\x7f\x01\x80", b"\x7f\xfe\x80\x01")
_MAX_PICTURE_PIXELS = 100_000_000
_MATROSKA_NAMES = {"part_number": "track", "date_released": "date", "date_recorded": "date"}

Source = bytes | BinaryIO  # a path, or a file that is open already and stays so
_CODEC_NAMES = {"pcm": "PCM", "dsd": "DSD", "opus": "Opus", "vorbis": "Vorbis", "speex": "Speex"}
_CODEC_NAMES |= {
    "wavpack": "WavPack",
    "ape": "Monkey's Audio",
    "musepack": "Musepack",
    "wmav": "WMA",
}
_BITRATE_TOLERANCE = 0.15


class UndecodableError(UserError):
    """The file holds no audio that can be decoded."""


class Probed(NamedTuple):
    tag: dict[str, list[str]]  # by lower-case name
    duration: float
    chapters: Sequence[Chapter] = ()


class Picture(NamedTuple):
    label: str  # as in "Cover (front)", or an attachment's file name
    data: bytes


@contextmanager
def open_audio(source: Source, *, exact_seeks: bool = False) -> Iterator[InputContainer]:
    """Open a file with FFmpeg. Raises UndecodableError, or OSError if it could not be read."""
    with _replaceable(source) as opened, _open_audio(opened, exact_seeks) as container:
        yield container


def _replaceable(source: Source) -> AbstractContextManager[Source]:
    """On Windows, FFmpeg would open the playing file so that no tag could be written to it."""
    if sys.platform == "win32" and isinstance(source, bytes):
        from musrec_desktop.windows import shared_opener

        return open(os.fsdecode(source), "rb", opener=shared_opener)
    return nullcontext(source)


def _open_audio(source: Source, exact_seeks: bool) -> InputContainer:
    options = _OPEN_OPTIONS if exact_seeks else _OPEN_OPTIONS | {"fflags": "fastseek"}
    container = None
    if not isinstance(source, bytes) or os.path.isfile(source):  # a pipe can be read only once
        with ExitStack() as stack:
            file = stack.enter_context(open(source, "rb")) if isinstance(source, bytes) else source
            if _is_wave_without_dts(file):
                options = options | {"max_probe_packets": "1"}
            if is_ogg_chain(file):
                container = _open_chain(file, options, stack.pop_all())
    container = container or _open(source, options)
    if container is None:  # few of FFmpeg's readers expect an ID3 tag in front
        with open(source, "rb") if isinstance(source, bytes) else nullcontext(source) as file:
            start = read_layout(file).start
        container = _open(source, options | {"skip_initial_bytes": str(start)}) if start else None
    if container is None:
        raise UndecodableError("The file is damaged or is not audio")
    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        container.close()
        raise UndecodableError("The file holds no playable audio")
    container.streams.audio[0].codec_context.thread_count = 1
    return container


def _is_wave_without_dts(file: BinaryIO) -> bool:
    """Whether FFmpeg can be spared its search of a WAV file for DTS, which takes 25 ms."""
    if read_at(file, 0, 4) != b"RIFF":
        return False
    start = file.read(_DTS_SEARCH_BYTES)
    return not any(sync_word in start for sync_word in _DTS_SYNC_WORDS)


def _open_chain(
    file: BinaryIO, options: dict[str, str], closing: ExitStack
) -> InputContainer | None:
    """A chained Ogg file as an OggChain; None if none of its links holds audio."""

    def open_link(link: BinaryIO) -> InputContainer | None:
        container = _open(link, options)
        return container if container and container.streams.audio else None

    if chain := OggChain(file, open_link, closing):
        return cast(InputContainer, chain)
    chain.close()
    return None


def _open(source: Source, options: dict[str, str]) -> InputContainer | None:
    if not isinstance(source, bytes):
        source.seek(0)
    try:
        opened = os.fsdecode(source) if isinstance(source, bytes) else source
        container: InputContainer = av.open(opened, "r", options=options, **_LENIENT)
    except OSError:
        raise
    except av.FFmpegError:
        return None
    return container


def stated_seconds(container: InputContainer) -> float:
    return (container.duration or 0) / av.time_base


def count_seconds(container: InputContainer) -> float:
    """The summed length of the remaining packets. Reads the whole file, but decodes nothing."""
    stream, ticks, end = container.streams.audio[0], 0, 0
    try:
        for packet in container.demux(stream):
            ticks += packet.duration or 0
            end = packet.pts or end
    except OSError:
        raise
    except av.FFmpegError:
        pass  # the file is cut short here
    # Some formats give their packets times but no lengths.
    return float((ticks or end) * (stream.time_base or 0))


def probe(path: bytes) -> Probed:
    with suppress(UndecodableError), open_audio(path) as container:
        # A stream's title is often a label like "Stereo", so the container's wins.
        fields = container.streams.audio[0].metadata | container.metadata
        tag = {_MATROSKA_NAMES.get(key.lower(), key.lower()): [v] for key, v in fields.items()}
        stated = 0 if container.format.name in ESTIMATED_FORMATS else stated_seconds(container)
        chapters = [
            Chapter(
                float(one["start"] * (one["time_base"] or 0)),
                {key.lower(): text for key, text in one["metadata"].items()},
            )
            for one in container.chapters()
        ]
        return Probed(tag, stated or count_seconds(container), chapters)
    return Probed({}, 0.0)


def embedded_pictures(path: bytes) -> list[Picture]:
    with suppress(UndecodableError, av.InvalidDataError), open_audio(path) as container:
        if pictures := _attached_pictures(container):
            return pictures
    return _ape_pictures(path)


def _attached_pictures(container: InputContainer) -> list[Picture]:
    streams = [s for s in container.streams.video if s.disposition & Disposition.attached_pic]
    packets = islice(container.demux(*streams), len(streams))  # they precede the audio
    return [Picture(" ".join(p.stream.metadata.values()), bytes(p)) for p in packets if p.stream]


def _ape_pictures(path: bytes) -> list[Picture]:
    """An APE tag's pictures, which FFmpeg passes over if they have no file name."""
    with suppress(MutagenError), open(path, "rb") as file:
        items = (item for item in APEv2(file).items() if item[0].lower().startswith("cover art"))
        return [Picture(key, bytes(value).partition(b"\0")[2]) for key, value in items]
    return []


class AudioFormat(NamedTuple):
    codec: str
    sample_rate: int
    bits: int  # per sample; 0 for a lossy codec
    channels: int
    bitrate: float  # bits a second, on average
    size: int
    has_picture: bool


def read_format(path: bytes, seconds: float) -> AudioFormat:
    """How a file that is `seconds` long is encoded. Raises OSError or UndecodableError."""
    size = os.path.getsize(path)
    with open_audio(path) as container:
        pictures = _attached_pictures(container) or _ape_pictures(path)
        audio_bytes = size - sum(len(picture.data) for picture in pictures)
        average = 8 * audio_bytes / seconds if seconds else 0
        decoder = container.streams.audio[0].codec_context
        codec, stated = decoder.codec.canonical_name, decoder.bit_rate or 0
        name = next(
            (name for key, name in _CODEC_NAMES.items() if codec.startswith(key)), codec.upper()
        )
        # A stated rate leaves out the metadata, but with a variable rate it may be far off.
        bitrate = stated if abs(stated - average) < _BITRATE_TOLERANCE * average else average
        bits = _bits(path) if decoder.codec.lossless else 0
        return AudioFormat(
            name, decoder.sample_rate, bits, decoder.channels, bitrate, size, bool(pictures)
        )


def _bits(path: bytes) -> int:
    """Bits per stored sample, or 0. FFmpeg knows only the size of the decoded samples."""
    with suppress(mutagen.MutagenError), open(path, "rb") as file:
        return int(getattr(getattr(mutagen.File(file), "info", None), "bits_per_sample", 0))
    return 0


def as_jpeg(picture: bytes, max_side: int) -> bytes | None:
    """A picture as a JPEG of at most `max_side` pixels each way; None if it cannot be decoded."""
    with suppress(av.FFmpegError, ValueError, IndexError, StopIteration):
        limit = {"max_pixels": str(_MAX_PICTURE_PIXELS)}
        options = {"protocol_whitelist": "file", **limit}
        with av.open(io.BytesIO(picture), "r", options=options) as container:
            container.streams.video[0].codec_context.options = {**limit}
            frame = next(container.decode(video=0))
        scale = min(1, max_side / max(frame.width, frame.height))
        width, height = (max(1, round(side * scale)) for side in (frame.width, frame.height))
        encoder = av.CodecContext.create("mjpeg", "w")
        encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuvj420p"
        encoder.time_base, encoder.qmin, encoder.qmax = Fraction(1), 3, 3
        frame = frame.reformat(width, height, "yuvj420p", interpolation="AREA")
        return b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode(None)]))
    return None
