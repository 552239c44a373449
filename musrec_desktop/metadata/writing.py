"""Changing fields in a music file, and nothing else. Only this module writes to music."""

import filecmp
import os
import re
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import mutagen
from mutagen.aiff import AIFF
from mutagen.apev2 import APEBinaryValue, APEExtValue, APEv2File
from mutagen.asf import ASF
from mutagen.dsdiff import DSDIFF
from mutagen.dsf import DSF
from mutagen.flac import FLAC
from mutagen.id3 import Encoding, ID3FileType, TextFrame
from mutagen.mp4 import MP4
from mutagen.wave import WAVE

from musrec_desktop.errors import UserError
from musrec_desktop.files import atomic_write
from musrec_desktop.metadata.containers import Container, read_id3v1, read_layout, size_of
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.metadata.file_parts import read_parts
from musrec_desktop.metadata.pictures import APIC, EmbeddedPictures
from musrec_desktop.metadata.record import KEYS
from musrec_desktop.text import one_line

Values = Mapping[str, list[str]]  # by key of EDITABLE, or PICTURES; empty if the file lacks it

PICTURES = "pictures"  # a field whose values are those of `EmbeddedPictures`

_ID3_HOLDERS: dict[Container, Any] = {
    Container.MPEG: ID3FileType,
    Container.WAVE: WAVE,
    Container.AIFF: AIFF,
    Container.DSF: DSF,
    Container.DSDIFF: DSDIFF,
}
_OTHER_HOLDERS: dict[Container, tuple[str, Any]] = {
    Container.FLAC: ("Vorbis", FLAC),
    Container.OGG: ("Vorbis", mutagen.File),
    Container.APE_TAGGED: ("APE", APEv2File),
    Container.MP4: ("MP4", MP4),
    Container.ASF: ("ASF", ASF),
}
_ENDS_IN_TAGS = (Container.MPEG, Container.APE_TAGGED)


def read_fields(path: bytes, fields: Iterable[str]) -> dict[str, list[str]]:
    """The fields' values exactly as stored, so that `write_fields` can put them back."""
    fields = list(fields)
    with open(path, "rb") as file, _explained("read"):
        tag = _open_tag(file, fields)
        return {field: tag.get(field) for field in fields}


def pictures_with_front(path: bytes, jpeg: bytes) -> list[str]:
    """The value of PICTURES that gives the file this front cover."""
    with open(path, "rb") as file, _explained("read"):
        return _open_tag(file, [PICTURES]).pictures().with_front(jpeg)


def write_fields(path: bytes, values: Values, as_seen: os.stat_result | None = None) -> None:
    """Change a copy, compare it with the original, and only then put it in the original's place.

    Raises UserError, leaving the file alone, if anything else would differ, if a value that
    would be replaced could not be put back, or if the file is no longer `as_seen`.
    """
    target = Path(os.path.realpath(os.fsdecode(path)))
    status = target.stat()
    if not status.st_mode & stat.S_IWUSR or not os.access(target, os.W_OK):
        raise UserError("The file is read-only")
    if status.st_nlink > 1:
        raise UserError("The file has hard links, which changing it would break")
    with TemporaryDirectory(prefix="musrec-") as scratch, atomic_write(target) as draft:
        changed = Path(scratch, "changed")  # on the computer, as gvfs cannot change a file
        shutil.copyfile(target, changed)
        with changed.open("r+b") as file, _explained("written"):
            _write_and_check(file, values)
        shutil.copyfile(changed, draft)
        if not filecmp.cmp(changed, draft, shallow=False):  # gvfs hides errors on closing
            raise UserError("The device did not store the changed file correctly")
        _copy_permissions(target, draft)
        if _version(target.stat()) != _version(as_seen or status):
            raise UserError("Another program changed the file meanwhile")


def _copy_permissions(source: Path, draft: Path) -> None:
    """Copy the owner, mode and extended attributes. FAT, phones and shares may keep none."""
    status = source.stat()
    with suppress(OSError, AttributeError):
        os.chown(draft, status.st_uid, status.st_gid)
    with suppress(OSError):
        shutil.copystat(source, draft)
    with suppress(OSError):
        os.utime(draft)


def _version(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except (mutagen.MutagenError, ValueError) as error:
        if isinstance(error.__context__, OSError) and error.__context__.errno:
            raise error.__context__ from None
        raise UserError(f"Its metadata cannot be {action} ({one_line(str(error))})") from error


def _write_and_check(file: BinaryIO, values: Values) -> None:
    before, tag = read_parts(file), _open_tag(file, values)
    for field, texts in values.items():
        stored = [part for name in tag.part_names(field) for part in before.pop(name, [])]
        text = "".join(tag.get(field))
        lacks_some = field == PICTURES and len(stored) != len(tag.get(field))
        if lacks_some or "\ufffd" in text or (not text and tag.has_text(stored)):
            raise UserError(f"Its {field} cannot be read, so it could not be put back")
        tag.set(field, texts)
    # mutagen would rewrite or remove an ID3v1 tag.
    id3v1 = read_id3v1(file) if read_layout(file).container in _ENDS_IN_TAGS else b""
    file.truncate(size_of(file) - len(id3v1))
    tag.save(file)
    file.seek(0, os.SEEK_END)
    file.write(id3v1)
    after = read_parts(file)
    if changed := [name for name, data in before.items() if after.get(name) != data]:
        raise UserError(f"Writing would also change its {one_line(', '.join(changed[:3]))}")


class _Tag:
    """The tag that a file's fields are written to."""

    def __init__(self, kind: str, parsed: Any) -> None:
        if parsed.tags is None:
            parsed.add_tags()
        self._kind, self._parsed, self._tags = kind, parsed, parsed.tags

    def pictures(self) -> EmbeddedPictures:
        return EmbeddedPictures(self._kind, self._parsed)

    def get(self, field: str) -> list[str]:
        if field == PICTURES:
            return self.pictures().get()
        stored = self._tags.get(self._key(field), [])
        if isinstance(stored, APEBinaryValue | APEExtValue):
            return []
        return [
            f"{value[0]}/{value[1]}".removesuffix("/0") if isinstance(value, tuple) else str(value)
            for value in stored
        ]

    def set(self, field: str, texts: list[str]) -> None:
        if field == PICTURES:
            self.pictures().set(texts)
            return
        for key in self._copies(field):
            if texts:
                self._tags[key] = self._stored_form(key, texts)
            elif key in self._tags:
                del self._tags[key]

    def save(self, file: BinaryIO) -> None:
        file.seek(0)
        self._parsed.save(file)

    def part_names(self, field: str) -> list[str]:
        if field == PICTURES:
            return [self.pictures().part_name]
        return [f"{self._kind} {key.lower()}" for key in self._copies(field)]

    def has_text(self, parts: list[bytes]) -> bool:
        """Whether the raw parts hold text. Never for ASF, whose parts mutagen has decoded."""
        return self._kind != "ASF" and any(re.search(rb"\w", part) for part in parts)

    def _key(self, field: str) -> str:
        return next(iter(self._present(field)), _keys(self._kind, field)[0])

    def _present(self, field: str) -> list[str]:
        """The field's keys that the file has, in its own spelling."""
        spelling = {key.lower(): key for key in self._tags.keys()}  # noqa: SIM118 (some are lists)
        keys = [key for key in _keys(self._kind, field) if key in self._tags]
        return [spelling[key.lower()] for key in keys] if self._kind == "APE" else keys

    def _copies(self, field: str) -> list[str]:
        """The keys to write: the main one, and any other that holds the same value."""
        main, tags, keys = self._key(field), self._tags, self._present(field)
        return [key for key in keys if str(tags[key]) == str(tags[main])] or [main]

    def _stored_form(self, key: str, texts: list[str]) -> Any:
        if key in ("trkn", "disk"):
            return [tuple(map(int, f"{text}/0".split("/")[:2])) for text in texts]
        return [round(float(text)) for text in texts] if key == "tmpo" else texts


class _Id3Tag(_Tag):
    """An ID3 tag, in which only the frames to be written are parsed. Others keep their bytes."""

    def __init__(self, file: BinaryIO, holder: Any, fields: Collection[str]) -> None:
        keys = [key for field in fields if field != PICTURES for key in _keys("ID3", field)]
        self._frames = {key: type(key, (TextFrame,), {}) for key in keys}
        self._frames |= {"APIC": APIC} if PICTURES in fields else {}
        file.seek(0)
        parsed = holder(file, translate=False, load_v1=False, known_frames=self._frames)
        self._version = 3 if parsed.tags is None else parsed.tags.version[1]
        if self._version == 2:
            raise UserError("Its metadata is ID3v2.2, which cannot be written")
        if parsed.tags is None and holder is ID3FileType and read_id3v1(file):
            file.seek(0)  # start from the ID3v1 tag's fields, which a new tag would hide
            parsed = holder(file, translate=False, v2_version=3)
        super().__init__("ID3", parsed)

    def save(self, file: BinaryIO) -> None:
        file.seek(0)
        self._tags.save(file, v2_version=self._version, v23_sep=None)

    def _key(self, field: str) -> str:
        key = super()._key(field)
        return "TYER" if key == "TDRC" and key not in self._tags and self._version == 3 else key

    def _stored_form(self, key: str, texts: list[str]) -> Any:
        # Latin-1 where it fits, so that text in a legacy encoding is put back as the same bytes.
        is_latin1 = max("".join(texts), default="") <= "\xff"
        return self._frames[key](Encoding.LATIN1 if is_latin1 else Encoding.UTF16, texts)


def _keys(kind: str, field: str) -> list[str]:
    return str(getattr(KEYS[EDITABLE[field].stored_as], kind.lower())).split("|")


def _open_tag(file: BinaryIO, fields: Collection[str]) -> _Tag:
    container, id3v2_starts, _ = read_layout(file)
    file.seek(0)
    if container is Container.MPEG and not id3v2_starts:
        ape = APEv2File(file)
        if ape.tags and "Title" in ape.tags:  # a new ID3 tag would hide it
            return _Tag("APE", ape)
    if container in _ID3_HOLDERS:
        return _Id3Tag(file, _ID3_HOLDERS[container], fields)
    if container in _OTHER_HOLDERS:
        kind, holder = _OTHER_HOLDERS[container]
        if (parsed := holder(file)) is not None:
            return _Tag(kind, parsed)
    raise UserError("Metadata cannot be written to this format")
