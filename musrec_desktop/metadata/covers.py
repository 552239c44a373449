"""Finding a track's cover picture."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from musrec_desktop.files import is_online_only
from musrec_desktop.metadata.record import is_disc_folder
from musrec_desktop.text import fold

MAX_COVER_MEGABYTES = 30
_COVER_NAMES = ("front", "cover", "folder", "albumart", "album")  # the likeliest first
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")
_ARTWORK_FOLDERS = ("artwork", "art", "covers", "cover", "scans", "images")
_NOT_THE_FRONT = re.compile(
    r"(?<![a-z])(cover)?(back|rear|inlay|inside|inner|tray|spine|booklet|leaflet|media|obi|matrix"
    r"|artist|performer|icon|logo|cd|dis[ck])(cover|art)?(?![a-z])"
)


def cover_candidates(path: bytes, album: str = "") -> Iterator[bytes]:
    """Yield pictures, best first: embedded fronts, files near the track, then other sides."""
    embedded = [picture for picture in _embedded(path) if _is_small(len(picture[1]))]
    embedded.sort(key=lambda picture: "front" not in picture[0].lower())
    yield from (data for label, data in embedded if not _is_other_side(label, album))
    for file in cover_files(path, album):
        with suppress(OSError):
            if (
                file.is_file()
                and _is_small(file.stat().st_size)
                and not is_online_only(file.stat())
            ):
                yield file.read_bytes()
    yield from (data for label, data in embedded if _is_other_side(label, album))


def cover_files(path: bytes, album: str) -> list[Path]:
    """The pictures near a track that may be its cover, fronts first."""
    near = [file for folder in _folders(path, album) for file in _named_like_covers(folder, album)]
    return sorted(near, key=lambda file: _is_other_side(file.stem, album))


def _embedded(path: bytes) -> list[tuple[str, bytes]]:
    """The label and data of each picture in the file."""
    from musrec_desktop.metadata.ffmpeg import embedded_pictures  # 0.1 s of the window's start

    with suppress(OSError):
        return [] if is_online_only(os.stat(path)) else list(embedded_pictures(path))
    return []


def _is_small(size: int) -> bool:
    return size <= MAX_COVER_MEGABYTES * 1e6


def _is_other_side(label: str, album: str) -> bool:
    words = fold(label).replace(fold(album), " ") if album else fold(label)
    return "front" not in words and bool(_NOT_THE_FRONT.search(words))


def _folders(path: bytes, album: str) -> Iterator[Path]:
    """The track's folder, the album's if the track's is one disc's, and their artwork folders."""
    folders = [Path(os.fsdecode(path)).parent]
    own, above, name = fold(folders[0].name), fold(folders[0].parent.name), fold(album)
    if is_disc_folder(own) or (name and name in above and name not in own):
        folders.append(folders[0].parent)
    yield from folders
    for folder in folders:
        yield from (folder / one for one in _names_in(folder) if one.lower() in _ARTWORK_FOLDERS)


def _named_like_covers(folder: Path, album: str) -> list[Path]:
    """The folder's pictures that are named like a cover, best first, or else its only picture."""
    files = [
        folder / name
        for name in _names_in(folder)
        if name.lower().endswith(PICTURE_SUFFIXES) and not name.startswith("._")
    ]
    names = [*_COVER_NAMES, fold(album)] if album else _COVER_NAMES
    named = [file for name in names for file in files if name in fold(file.stem)]
    fronts = [file for file in files if not _is_other_side(file.stem, album)]
    only = fronts if len(fronts) == 1 else files if len(files) == 1 else []
    return list(dict.fromkeys(named + only))


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
