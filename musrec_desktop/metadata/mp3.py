"""Opening a tagged MP3, the commonest kind of file, for reading only and in half the time."""

from contextlib import suppress
from typing import Any, BinaryIO

from mutagen.id3 import Frames, Frames_2_2, TextFrame
from mutagen.mp3 import MP3

_UTF16, _UTF8 = b"\x01", b"\x03"  # a text frame's first byte
_UNREAD = {"COMM", "USLT", "SYLT"}  # comments and lyrics


def open_mp3(file: BinaryIO) -> Any:
    return MP3(file, translate=False, known_frames=_FRAMES)


def _with_quick_text(frame: Any) -> type:
    """mutagen decodes UTF-16 a byte at a time, so it is handed the same text as UTF-8."""

    def read_data(self: object, header: object, data: bytes) -> Any:
        if data.startswith(_UTF16):
            with suppress(UnicodeError):
                data = _UTF8 + data[1:].decode("utf-16").replace("\ufeff", "").encode()
        return frame._readData(self, header, data)

    return type(frame.__name__, (frame,), {"_readData": read_data})


_FRAMES = Frames_2_2 | {
    name: _with_quick_text(frame) if issubclass(frame, TextFrame) else frame
    for name, frame in Frames.items()
    if name not in _UNREAD
}
