"""What is known of a track apart from its sound, and how much of it a path gives away."""

import os
import re
from typing import NamedTuple

from musrec_desktop.text import one_line, shown_path

_NUMBERED = re.compile(r"(\d{1,3})(?:\s*[-.]\s+|\s+|\.(?=\D))(.+)")
_DISC_FOLDER = re.compile(r"(?:cd|dis[ck])\s*(\d{1,2})", re.IGNORECASE)
_DISC_ENDING = re.compile(r"[\s/\\,_-]*[(\[]?\b(?:cd|dis[ck])\s*\d{1,2}[)\]]?$", re.IGNORECASE)


class Metadata(NamedTuple):
    """Empty text and zero mean unknown. A field with several values has one on each line."""

    title: str
    artist_lines: str = ""
    album: str = ""
    album_artist: str = ""
    genre_lines: str = ""
    disc: int = 0
    number: int = 0
    year: int = 0
    duration: float = 0.0
    track_gain: float | None = None
    album_gain: float | None = None
    recording_mbid: str = ""
    artist_mbid: str = ""
    rating: float = 0.0  # up to 1
    guessed: bool = False  # the file has no title, so its path stands in for the names


def metadata_from_names(relative: bytes) -> Metadata:
    """Read "Artist/Album/CD 1/03 Artist - Title.mp3", or as much of it as there is."""
    *folders, name = shown_path(relative).split(os.sep)
    title = one_line(os.path.splitext(name)[0].replace("_", " "))
    number = disc = 0
    if numbered := _NUMBERED.fullmatch(title):
        number, title = int(numbered[1]), numbered[2]
    if folders and (disc_folder := _DISC_FOLDER.fullmatch(folders[-1])):
        disc, folders = int(disc_folder[1]), folders[:-1]
    artist, album = ["", "", *folders][-2:]
    if not artist and " - " in album:
        artist, album = album.split(" - ", 1)
    if " - " in title:
        artist, title = title.split(" - ", 1)
    return Metadata(title or name, artist, album, disc=disc, number=number, guessed=True)


def without_disc(name: str) -> str:
    """An album's name or folder, less an ending like " (Disc 2)" or "/CD1"."""
    return _DISC_ENDING.sub("", name) or name


def album_folder(path: bytes) -> bytes:
    return os.fsencode(without_disc(os.fsdecode(os.path.dirname(path))))
