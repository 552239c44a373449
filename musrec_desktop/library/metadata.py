"""What a music file says about itself."""

import os
import re
from typing import NamedTuple

from mediafile import MediaFile
from mutagen.id3 import TCON

from musrec_desktop.text import one_line, shown_path

_MAX_TEXT = 500
_NUMBERED = re.compile(r"(\d{1,3})(?:\s*[-.]\s+|\s+|\.(?=\D))(.+)")
_DISC_FOLDER = re.compile(r"(?:cd|dis[ck])\s*(\d{1,2})", re.IGNORECASE)
# R128 gains aim at -23 LUFS and ReplayGain at -18.
_R128_TO_REPLAYGAIN = 5.0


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


def read_metadata(root: bytes, relative: bytes) -> Metadata:
    """The file's own fields; its name and folders stand in for a missing title."""
    named = metadata_from_names(relative or os.path.basename(root))
    try:
        # Opened here, because mediafile would otherwise choose the mode.
        with open(root + relative, "rb") as file:
            stored = _stored_metadata(MediaFile(file))
    except Exception:  # whether the file is usable is for the decoder to say
        return named
    if stored.title:
        return stored
    return Metadata._make(own or guess for own, guess in zip(stored, named, strict=True))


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
    return Metadata(title or name, artist, album, disc=disc, number=number)


def _stored_metadata(media: MediaFile) -> Metadata:
    return Metadata(
        title=_text(media.title),
        artist_lines=_lines(_artists(media)),
        album=_text(media.album),
        album_artist=_text(media.albumartist) or ("Various Artists" if media.comp else ""),
        genre_lines=_lines(TCON(text=media.genres or []).genres),
        disc=_number(media.disc),
        number=_number(media.track),
        year=_number(media.year),
        duration=media.length or 0.0,
        track_gain=_gain(media.rg_track_gain, media.r128_track_gain),
        album_gain=_gain(media.rg_album_gain, media.r128_album_gain),
        recording_mbid=_text(media.mb_trackid),
        artist_mbid=_text(media.mb_artistid),
    )


def _artists(media: MediaFile) -> list[str]:
    """Every value of the artist field; mediafile gives only the first."""
    for style in MediaFile.__dict__["artist"].styles(media.mgfile):
        if values := media.mgfile.get(style.key):
            return [str(value) for value in values]
    return []


def _gain(replaygain: float | None, r128: float | None) -> float | None:
    return replaygain if r128 is None else r128 + _R128_TO_REPLAYGAIN


def _number(value: int | None) -> int:
    return value if value and 0 < value < 10_000 else 0


def _text(value: str | None) -> str:
    return one_line((value or "")[:_MAX_TEXT])


def _lines(values: list[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(_text, values))))
