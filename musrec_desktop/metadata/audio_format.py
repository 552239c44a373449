"""How a file's audio is encoded."""

import os
from contextlib import suppress
from typing import NamedTuple

import mutagen

from musrec_desktop.metadata.ffmpeg import embedded_pictures, open_audio

_NAMES = {"pcm": "PCM", "dsd": "DSD", "opus": "Opus", "vorbis": "Vorbis", "speex": "Speex"}
_NAMES |= {"wavpack": "WavPack", "ape": "Monkey's Audio", "musepack": "Musepack", "wmav": "WMA"}
_STATED_RATE_ERROR = 0.15


class AudioFormat(NamedTuple):
    codec: str
    sample_rate: int
    bits: int  # a sample; 0 for a lossy codec
    channels: int
    bitrate: float  # bits a second, on average
    size: int


def read_format(path: bytes, seconds: float) -> AudioFormat:
    """`seconds` is the file's length. Raises OSError or UndecodableError."""
    size = os.path.getsize(path)
    audio_bytes = size - sum(len(picture.data) for picture in embedded_pictures(path))
    average = 8 * audio_bytes / seconds if seconds else 0
    with open_audio(path) as container:
        decoder = container.streams.audio[0].codec_context
        codec, stated = decoder.codec.canonical_name, decoder.bit_rate or 0
        name = next((name for key, name in _NAMES.items() if codec.startswith(key)), codec.upper())
        # A stated rate leaves out the metadata, but with a variable rate it may be far off.
        bitrate = stated if abs(stated - average) < _STATED_RATE_ERROR * average else average
        bits = _bits(path) if decoder.codec.lossless else 0
        return AudioFormat(name, decoder.sample_rate, bits, decoder.channels, bitrate, size)


def _bits(path: bytes) -> int:
    """FFmpeg tells only the size of the samples that it decodes to."""
    with suppress(mutagen.MutagenError), open(path, "rb") as file:
        return int(getattr(getattr(mutagen.File(file), "info", None), "bits_per_sample", 0))
    return 0
