"""A file's embedded pictures, each as base64 of its stored form, so that it can be put back."""

from base64 import b64decode, b64encode
from hashlib import sha256
from typing import Any

from mutagen.flac import FLAC, Picture
from mutagen.id3 import BinaryFrame, PictureType
from mutagen.mp4 import MP4Cover

from musrec_desktop.errors import UserError

_OGG_KEY = "metadata_block_picture"
_SHOWN_AS_FRONT = (PictureType.OTHER, PictureType.COVER_FRONT)


class APIC(BinaryFrame):  # type: ignore[misc]
    """An ID3 picture frame that keeps its bytes. mutagen takes a frame's id from its class."""

    @property
    def HashKey(self) -> str:  # noqa: N802 (mutagen's name)
        return f"APIC:{sha256(self.data).hexdigest()}"


class EmbeddedPictures:
    """The pictures of a file that mutagen has parsed. Raises UserError for APE and ASF tags."""

    def __init__(self, kind: str, parsed: Any) -> None:
        if kind not in ("ID3", "Vorbis", "MP4"):
            raise UserError("A cover cannot be written to this format")
        self._kind, self._parsed = "FLAC" if isinstance(parsed, FLAC) else kind, parsed
        parts = {"ID3": "apic", "FLAC": "block 6", "Vorbis": _OGG_KEY, "MP4": "covr"}
        self.part_name = f"{self._kind} {parts[self._kind]}"

    def get(self) -> list[str]:
        tags = self._parsed.tags
        match self._kind:
            case "ID3":
                stored = [frame.data for frame in tags.getall("APIC")]
            case "FLAC":
                stored = [picture.write() for picture in self._parsed.pictures]
            case "MP4":
                stored = [bytes([cover.imageformat]) + cover for cover in tags.get("covr", [])]
            case _:
                return list(tags.get(_OGG_KEY, []))
        return [b64encode(data).decode() for data in stored]

    def set(self, texts: list[str]) -> None:
        tags, stored = self._parsed.tags, map(b64decode, texts)
        match self._kind:
            case "ID3":
                tags.setall("APIC", [APIC(data=data) for data in stored])
            case "FLAC":
                self._parsed.clear_pictures()
                for data in stored:
                    self._parsed.add_picture(Picture(data))
            case _:
                key, values = _OGG_KEY, list[Any](texts)
                if self._kind == "MP4":
                    key, values = "covr", [MP4Cover(data[1:], data[0]) for data in stored]
                if values:
                    tags[key] = values
                elif key in tags:
                    del tags[key]

    def with_front(self, jpeg: bytes) -> list[str]:
        """The pictures with this one as the front cover, and the other sides as they are."""
        texts = self.get()
        if self._kind == "MP4":  # its pictures have no types, and the first is the front
            front, others = bytes([MP4Cover.FORMAT_JPEG]) + jpeg, texts[1:]
        else:
            others = [text for text in texts if self._type(b64decode(text)) not in _SHOWN_AS_FRONT]
            picture = Picture()
            picture.type, picture.mime, picture.data = PictureType.COVER_FRONT, "image/jpeg", jpeg
            front = b"\0image/jpeg\0\x03\0" + jpeg if self._kind == "ID3" else picture.write()
        return [b64encode(front).decode(), *others]

    def _type(self, stored: bytes) -> int:
        """In ID3, a picture's type follows its encoding and MIME type. In Vorbis, it is first."""
        return int.from_bytes(
            stored[1:].partition(b"\0")[2][:1] if self._kind == "ID3" else stored[:4]
        )
