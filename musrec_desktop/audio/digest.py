"""Recognising a file's audio after it has been moved, renamed and retagged."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import av
from av.container import InputContainer

from musrec_desktop.metadata.ffmpeg import (
    ESTIMATED_FORMATS,
    Source,
    count_seconds,
    open_audio,
    stated_seconds,
)

LENGTH_TOLERANCE = 1.0  # seconds
_HEAD_BYTES = 200_000
_SAMPLE_BYTES = 2000
_SAMPLED_SHARES = (0.25, 0.5, 0.75, 0.9)
# These formats' lengths may be estimated from the file's size, which tags change, and an exact
# seek reads all that comes before.
_STREAM_FORMATS = ("mp3", "aac", "asf")
_SAMPLED_SECONDS = (12, 24)


class Identity(NamedTuple):
    digest: bytes  # of the first packets of audio, and then of some further on; 16 bytes each
    duration: float  # as the audio bears it out; 0 for MP3 and AAC, which the scan has measured


def identify(source: Source, expected_seconds: float = 0) -> Identity:
    """The audio's digest and length. It is all read only if its header is contradicted."""
    with open_audio(source, exact_seeks=True) as container:
        duration = stated_seconds(container)
        head, samples = hashlib.sha256(), hashlib.sha256()
        for packet in _packets(container, _HEAD_BYTES):
            head.update(packet)
        shares = [share * duration for share in _SAMPLED_SHARES]
        for start in _SAMPLED_SECONDS if container.format.name in _STREAM_FORMATS else shares:
            for packet in _packets(container, _SAMPLE_BYTES, start):
                samples.update(packet)
        digest = head.digest()[:16] + samples.digest()[:16]
        if container.format.name in ESTIMATED_FORMATS:
            return Identity(digest, 0.0)
        is_expected = not expected_seconds or abs(expected_seconds - duration) < LENGTH_TOLERANCE
        if is_expected and _ends_at(container, duration):
            return Identity(digest, duration)
    with open_audio(source) as container:
        return Identity(digest, count_seconds(container))


def _ends_at(container: InputContainer, seconds: float) -> bool:
    """Whether the audio ends then, unlike that of a file cut short or joined to another."""
    stream, origin = container.streams.audio[0], (container.start_time or 0) / av.time_base
    with suppress(av.FFmpegError):
        container.seek(int((origin + max(0, seconds - LENGTH_TOLERANCE)) * av.time_base))
        first = next(container.demux(stream), None)
        if first is not None and first.pts is not None:
            reached = float((first.pts + (first.duration or 0)) * (stream.time_base or 0)) - origin
            return abs(reached + count_seconds(container) - seconds) < LENGTH_TOLERANCE
    return False


def _packets(container: InputContainer, size: int, start: float = 0) -> Iterator[bytes]:
    """About `size` bytes of packets, from the first that begins at `start` seconds or later."""
    stream = container.streams.audio[0]
    first_pts = math.ceil(Fraction(start) / (stream.time_base or 1))
    with suppress(av.FFmpegError):
        if start:
            container.seek(int(start * av.time_base))
        for packet in container.demux(stream):
            if not start or (packet.pts or 0) >= first_pts:
                yield bytes(packet)
                size -= packet.size
                if size <= 0:
                    return
