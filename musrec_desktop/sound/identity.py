"""Recognising a recording after it has been moved, renamed and retagged."""

import hashlib
from contextlib import suppress
from typing import NamedTuple

import av

from musrec_desktop.sound.decode import open_audio

_DIGEST_BYTES = 200_000


class Identity(NamedTuple):
    digest: bytes  # of the first packets of audio, which no tag editor touches
    duration: float


def identify(path: bytes) -> Identity:
    digest, remaining = hashlib.sha256(), _DIGEST_BYTES
    with open_audio(path) as container:
        with suppress(av.FFmpegError):
            for packet in container.demux(container.streams.audio[0]):
                digest.update(bytes(packet))
                remaining -= packet.size
                if remaining <= 0:
                    break
        return Identity(digest.digest()[:16], (container.duration or 0) / av.time_base)
