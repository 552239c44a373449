"""Recognising a file's audio after it has been moved, renamed and retagged."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import av
from av.container import InputContainer

from musrec_desktop.metadata.ffmpeg import open_audio

_HEAD_BYTES, _SAMPLE_BYTES = 200_000, 2000
_SAMPLED_SHARES = (0.25, 0.5, 0.75, 0.9)
# These formats' lengths may be estimated from the file's size, which tags change, and an exact
# seek reads all that comes before.
_STREAM_FORMATS, _SAMPLED_SECONDS = ("mp3", "aac", "asf"), (12, 24)


class Identity(NamedTuple):
    digest: bytes  # of the first packets of audio, and then of some further on; 16 bytes each
    duration: float


def identify(path: bytes) -> Identity:
    with open_audio(path, exact_seeks=True) as container:
        duration = (container.duration or 0) / av.time_base
        head, samples = hashlib.sha256(), hashlib.sha256()
        for packet in _packets(container, _HEAD_BYTES):
            head.update(packet)
        shares = [share * duration for share in _SAMPLED_SHARES]
        for start in _SAMPLED_SECONDS if container.format.name in _STREAM_FORMATS else shares:
            for packet in _packets(container, _SAMPLE_BYTES, start):
                samples.update(packet)
        return Identity(head.digest()[:16] + samples.digest()[:16], duration)


def _packets(container: InputContainer, size: int, start: float = 0) -> Iterator[bytes]:
    """About `size` bytes of them, from the first that begins at `start` seconds or later."""
    stream = container.streams.audio[0]
    with suppress(av.FFmpegError):
        if start:
            container.seek(int(start * av.time_base))
        for packet in container.demux(stream):
            if not start or (packet.pts or 0) * (stream.time_base or 1) >= start:
                yield bytes(packet)
                size -= packet.size
                if size <= 0:
                    return
