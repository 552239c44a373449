"""The lengths of files whose headers often misstate them. 0 means that only FFmpeg can tell."""

import struct
from typing import BinaryIO

from mutagen.mp3 import BitrateMode, MPEGInfo

from musrec_desktop.metadata.containers import Container, iff_chunks, read_at, size_of

_SAMPLED_SHARES = (0.15, 0.4, 0.6, 0.85)
_SIZE_TOLERANCE, _TAIL_TAG_BYTES = 0.01, 4096
_UNCOMPRESSED = (1, 3, 6, 7, 0xFFFE)  # WAVE's format codes


def mpeg_length(file: BinaryIO, start: int) -> float:
    """A header counts only if it fits the file's size, and a bitrate only if it is constant."""
    if read_at(file, start + 1, 1) in (b"\xf0", b"\xf1", b"\xf8", b"\xf9"):  # AAC states none
        return 0.0
    info, size = MPEGInfo(file, start), size_of(file) - start
    if info.bitrate_mode == BitrateMode.UNKNOWN:
        others = (MPEGInfo(file, start + int(share * size)) for share in _SAMPLED_SHARES)
        if any(other.bitrate != info.bitrate for other in others):
            return 0.0
    fits = abs(info.length * info.bitrate / 8 - size) < _SIZE_TOLERANCE * size + _TAIL_TAG_BYTES
    return float(info.length) if fits else 0.0


def wave_length(file: BinaryIO, start: int) -> float:
    """By the samples that are there: a recorder that was cut off leaves any size in the header."""
    chunks = {c.name: c for c in iff_chunks(file, Container.WAVE, start + 12, size_of(file))}
    code, _, rate, _, frame_bytes = struct.unpack(
        "<HHIIH", read_at(file, chunks[b"fmt "].start, 14)
    )
    frames = (chunks[b"data"].end - chunks[b"data"].start) // frame_bytes
    return float(frames / rate) if code in _UNCOMPRESSED else 0.0
