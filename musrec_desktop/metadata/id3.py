"""The fields of ID3 tags.

mutagen finds the frames, and their text is decoded here: it is slow over UTF-16,
drops a frame for one bad byte, and keeps only one of two frames with the same name.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from mutagen import MutagenError
from mutagen.id3 import ID3, PCNT, POPM, RVA2, UFID, BinaryFrame, Frames, Frames_2_2, ParseID3v1

from musrec_desktop.metadata.containers import ID3V2_HEADER_BYTES, read_at, syncsafe

_ENCODINGS = {0: "latin-1", 1: "utf-16", 2: "utf-16-be", 3: "utf-8"}  # by a frame's first byte
_MASTER_VOLUME = 1  # an RVA2 channel


class _Undecoded(BinaryFrame):  # type: ignore[misc]
    @property
    def HashKey(self) -> str:  # noqa: N802 (mutagen's name)
        return f"{self.FrameID}:{id(self)}"


_FRAMES: dict[str, Any] = {kind.__name__: kind for kind in (PCNT, POPM, RVA2, UFID)}
_FRAMES |= {
    name: type(name, (_Undecoded,), {}) for name in Frames if name.startswith(("T", "CHAP"))
}
# mutagen turns an ID3v2.2 frame into its base class.
_FRAMES |= {
    name: type(name, (_FRAMES[frame.__base__.__name__],), {})
    for name, frame in Frames_2_2.items()
    if frame.__base__.__name__ in _FRAMES
}


def id3v2_fields(file: BinaryIO, start: int) -> dict[str, list[str]]:
    """The fields of the ID3v2 tag at `start`, by lower-case name; none if it is malformed."""
    header = read_at(file, start, ID3V2_HEADER_BYTES)
    data = io.BytesIO(header + file.read(syncsafe(header[6:])))
    fields: dict[str, list[str]] = defaultdict(list)
    with suppress(MutagenError):
        for frame in ID3(data, known_frames=_FRAMES, translate=False, load_v1=False).values():
            for name, texts in _frame_fields(frame):
                fields[name.lower()] += texts
    return fields


def id3v1_fields(tag: bytes) -> dict[str, list[str]]:
    frames = ParseID3v1(tag) or {}
    return {name.lower(): list(map(str, frame.text)) for name, frame in frames.items()}


def decode_text(data: bytes, encoding: str = "utf-8") -> str:
    """Decode a tag's text. Invalid UTF-8 is read as Latin-1, from which the user can repair it."""
    try:
        return data.decode(encoding)
    except UnicodeError:
        return data.decode("latin-1") if encoding == "utf-8" else data.decode(encoding, "ignore")


def _frame_fields(frame: Any) -> Iterator[tuple[str, list[str]]]:
    match frame:
        case _Undecoded(FrameID="CHAP"):
            yield "chap", []  # FFmpeg reads the chapters
        case _Undecoded(data=data) if data and data[0] in _ENCODINGS:
            texts = decode_text(data[1:], _ENCODINGS[data[0]]).split("\0")
            yield (texts[0], texts[1:]) if frame.FrameID == "TXXX" else (frame.FrameID, texts)
        case UFID():
            yield f"ufid:{frame.owner}", [decode_text(frame.data)]
        case POPM():
            yield f"popm:{frame.email}", [str(frame.rating)]
            yield "pcnt", [str(getattr(frame, "count", 0))]
        case PCNT():
            yield "pcnt", [str(frame.count)]
        case RVA2() if frame.channel == _MASTER_VOLUME:
            yield "rva2:album" if frame.desc.lower() == "album" else "rva2:track", [str(frame.gain)]
