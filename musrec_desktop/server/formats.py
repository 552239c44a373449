"""Which files a phone is sent as they are, and what the others are converted to."""

import os
from typing import NamedTuple

from musrec_desktop.library.fields import Track

# The formats that both Android and iOS play, by suffix.
PHONE_TYPES = {
    "mp3": "audio/mpeg", "flac": "audio/flac", "m4a": "audio/mp4", "m4b": "audio/mp4",
    "mp4": "audio/mp4", "aac": "audio/aac", "ogg": "audio/ogg", "oga": "audio/ogg",
    "opus": "audio/ogg", "wav": "audio/wav",
}  # fmt: skip
DEFAULT_TARGET = "mp3"  # the one that every app plays
_KILOBIT_RATES = {  # that a conversion may have; the last unless the app asks for less
    "mp3": (32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
    "opus": (16, 24, 32, 48, 64, 80, 96, 112, 128, 160, 192),
}
_RATE_TOLERANCE = 1.1  # a file's size also counts its tags and cover


class Conversion(NamedTuple):
    suffix: str
    kilobits: int  # a second
    offset: float = 0  # seconds into the track


def suffix_of(path: bytes) -> str:
    return os.path.splitext(path)[1][1:].decode(errors="replace").lower()


def content_type(suffix: str) -> str:
    return PHONE_TYPES.get(suffix) or f"audio/x-{suffix}"


def is_part_of_file(start: float, end: float | None) -> bool:
    return bool(start) or end is not None


def conversion_to(suffix: str = DEFAULT_TARGET, max_kilobits: int = 0) -> Conversion:
    lowest, *others = _KILOBIT_RATES[suffix]
    allowed = [rate for rate in others if rate <= (max_kilobits or rate)]
    return Conversion(suffix, max(allowed, default=lowest))


def conversion_for(
    track: Track, kilobits: int, *, wanted: str, max_kilobits: int, offset: float
) -> Conversion | None:
    """How to stream a track whose file has this bit rate; None to send the file itself."""
    suffix, wanted = suffix_of(track.path), "opus" if wanted in ("ogg", "oga") else wanted
    is_playable = suffix in PHONE_TYPES and not is_part_of_file(track.start, track.end)
    is_small = not max_kilobits or kilobits <= _RATE_TOLERANCE * max_kilobits
    is_wanted = wanted == suffix or wanted not in _KILOBIT_RATES
    if is_playable and not offset and (wanted == "raw" or (is_small and is_wanted)):
        return None
    target = wanted if wanted in _KILOBIT_RATES else DEFAULT_TARGET
    return conversion_to(target, max_kilobits)._replace(offset=offset)
