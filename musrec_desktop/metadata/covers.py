"""Finding a track's cover picture."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from musrec_desktop.metadata.record import album_folder

MAX_COVER_MEGABYTES = 30
_NAMES = ("cover", "folder", "front", "albumart", "album")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def cover_candidates(path: bytes) -> Iterator[bytes]:
    """Pictures in the file, then in its folder. The caller takes the first that it can decode."""
    yield from (data for data in _embedded(path) if len(data) <= MAX_COVER_MEGABYTES * 1e6)
    for folder in dict.fromkeys([os.path.dirname(path), album_folder(path)]):
        with suppress(OSError):
            for picture in _pictures(Path(os.fsdecode(folder))):
                if picture.is_file() and picture.stat().st_size <= MAX_COVER_MEGABYTES * 1e6:
                    yield picture.read_bytes()


def _embedded(path: bytes) -> list[bytes]:
    from mediafile import ImageType, MediaFile

    try:
        with open(path, "rb") as file:
            images = MediaFile(file).images or []
    except Exception:  # a broken tag only means that there is no cover
        return []
    return [image.data for image in sorted(images, key=lambda image: image.type != ImageType.front)]


def _pictures(folder: Path) -> list[Path]:
    pictures = sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES)
    named = [path for name in _NAMES for path in pictures if name in path.stem.lower()]
    return named or (pictures if len(pictures) == 1 else [])
