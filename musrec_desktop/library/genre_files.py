"""Changing the genre in a music file, and nothing else. Only this module writes to music."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from mediafile import MediaFile, UnreadableFileError
from mutagen import MutagenError
from mutagen.id3 import ID3, TCON, Encoding

from musrec_desktop.errors import UserError
from musrec_desktop.files import replacing

_ID3V1_BYTES = 128


def read_genres(path: bytes) -> list[str]:
    """Exactly as stored, so that they can be put back."""
    with open(path, "rb") as file:
        media = _open(file)
        tags = _own_id3(media, file) if isinstance(media.mgfile.tags, ID3) else None
        return list(media.genres or []) if tags is None else list(tags.get("TCON", []))


def write_genres(path: bytes, genres: list[str]) -> None:
    """A copy is changed and then takes the file's place, so the original is whole until then."""
    target = Path(os.fsdecode(path)).resolve()
    status = target.stat()
    if not status.st_mode & stat.S_IWUSR or not os.access(target, os.W_OK):
        raise UserError("The file is read-only")
    if status.st_nlink > 1:
        raise UserError("The file has hard links, which changing it would break")
    with replacing(target) as draft:
        shutil.copyfile(target, draft)
        with draft.open("r+b") as file:
            _set_genres(file, genres)
        with suppress(PermissionError, AttributeError):
            os.chown(draft, status.st_uid, status.st_gid)
        shutil.copystat(target, draft)
        os.utime(draft)


def _set_genres(file: BinaryIO, genres: list[str]) -> None:
    media = _open(file)
    try:
        if isinstance(media.mgfile.tags, ID3):
            _set_id3_genres(media, file, genres)
        else:
            media.genres = genres or None
            file.seek(0)
            media.mgfile.save(file)
    except MutagenError as error:
        raise UserError(f"Its tags could not be written ({error})") from error


def _set_id3_genres(media: MediaFile, file: BinaryIO, genres: list[str]) -> None:
    """mediafile would upgrade every frame to ID3v2.4, and rewrite the ID3v1 tag."""
    tags = _own_id3(media, file)
    if tags.version[:2] == (2, 2):
        raise UserError("Its tags are ID3v2.2, which cannot be written")
    version = 4 if tags.version[:2] == (2, 4) and tags else 3
    tags.setall("TCON", [TCON(encoding=Encoding.UTF16, text=genres)] if genres else [])
    file.seek(-_ID3V1_BYTES, os.SEEK_END)
    id3v1 = file.read()
    file.seek(0)
    tags.save(file, v2_version=version, v23_sep=None)
    if id3v1.startswith(b"TAG"):
        file.seek(-_ID3V1_BYTES, os.SEEK_END)
        file.write(id3v1)


def _own_id3(media: MediaFile, file: BinaryIO) -> Any:
    """The ID3v2 tag as it is stored; or else the ID3v1 tag's fields, which a new tag would hide."""
    for options in ({"load_v1": False}, {"v2_version": 3}):
        file.seek(0)
        if (tags := type(media.mgfile)(file, translate=False, **options).tags) is not None:
            return tags
    return media.mgfile.tags


def _open(file: BinaryIO) -> MediaFile:
    try:
        return MediaFile(file)
    except UnreadableFileError as error:
        raise UserError("Its tags cannot be read") from error
