"""What is known of a track apart from its sound, and how much of it a path gives away."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from musrec_desktop.text import one_line, shown_path

_NUMBERED = re.compile(r"(\d{1,3})(?:\s*[-.]\s+|\s+|\.(?=\D))(.+)")
_DISC_WORDS = r"cd|dis[ck]|disque|disco|диск"
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DISC_NUMBER = rf"[\s._#-]*(\d{{1,3}}(?!\d)|(?a:{'|'.join(_NUMBER_WORDS)})\b)"
# As in "disc_01", "CD 2 of 3" and "CD 1 - Dawn".
_DISC_FOLDER = re.compile(rf"[(\[]?(?:{_DISC_WORDS}){_DISC_NUMBER}.*", re.IGNORECASE)
_OTHER_PART_FOLDER = re.compile(
    rf"(?:side|lp|vinyl|tape|dvd|sacd|part|vol(?:ume)?)(?:{_DISC_NUMBER}|[\s._-]+[a-h]\b).*"
    r"|bonus[\s_-]*(?:cd|dis[ck]).*|\d{1,2}",
    re.IGNORECASE,
)
_DISC_ENDING = re.compile(
    rf"(?<![^\W_])[(\[]?(?:cd|dis[ck]){_DISC_NUMBER}"
    r"(?:\s*(?:of|/)\s*\d+)?(?:(?::| -) [^)\]]*)?[)\]]?$",
    re.IGNORECASE,
)


class Metadata(NamedTuple):
    """Empty text and zero mean unknown. A field with several values has one on each line."""

    title: str
    artist_lines: str = ""
    album: str = ""
    album_artist: str = ""
    genre_lines: str = ""
    disc: int = 0
    number: int = 0
    year: int = 0  # of the first release
    duration: float = 0.0
    track_gain: float | None = None
    album_gain: float | None = None
    recording_mbid: str = ""
    artist_mbid: str = ""  # one for each artist
    rating: float = 0.0  # up to 1
    guessed: bool = False  # the file has no title, so its path stands in for the names
    artist_names: str = ""  # each artist of a joint credit like "A & B", if the file lists them
    artist_sort: str = ""
    album_artist_sort: str = ""
    composer: str = ""
    composer_sort: str = ""
    work: str = ""
    disc_subtitle: str = ""
    side: str = ""  # of a record, as in "B"
    release_year: int = 0  # of this edition
    bpm: float | None = None
    album_mbid: str = ""
    file_plays: int = 0  # as another player counted them

    def changed(self, **values: Any) -> "Metadata":
        """With these values, and without what was true only of those that they replace."""
        stale = {
            name: self._field_defaults[name]
            for field, value in values.items()
            if value != getattr(self, field)
            for name in _GOES_WITH.get(field, ())
        }
        return self._replace(**stale | values)


_GOES_WITH = {
    "title": ("guessed",),
    "artist_lines": ("guessed", "artist_names", "artist_sort", "artist_mbid"),
    "album": ("album_mbid",),
    "composer": ("composer_sort",),
    "year": ("release_year",),
    "album_artist": ("album_artist_sort",),
}


class FileTrack(NamedTuple):
    """A track, and where it is in its file."""

    metadata: Metadata
    start: float = 0.0  # seconds
    end: float | None = None  # None for the end of the file
    cue_track: str = ""  # its number in a CUE sheet; empty for a whole file


class Contents(NamedTuple):
    """What a file holds."""

    metadata: Metadata  # the file's own
    cut: Sequence[FileTrack] = ()  # if a CUE sheet describes it
    sheet: bytes | None = None  # that sheet's name; empty if it is embedded
    sheet_problems: Sequence[tuple[str, str]] = ()  # a name in the file's folder, and the reason

    @property
    def spans(self) -> Sequence[FileTrack]:
        return self.cut or [FileTrack(self.metadata)]


def metadata_from_names(relative: bytes) -> Metadata:
    """Read "Artist/Album/CD 1/03 Artist - Title.mp3", or as much of it as there is."""
    *folders, name = shown_path(relative).split(os.sep)
    title = one_line(os.path.splitext(name)[0].replace("_", " "))
    number = disc = 0
    if numbered := _NUMBERED.fullmatch(title):
        number, title = int(numbered[1]), numbered[2]
    if folders and (disc := _folder_disc(folders[-1])):
        folders.pop()
    artist, album = ["", "", *folders][-2:]
    if not artist and " - " in album:
        artist, album = album.split(" - ", 1)
    if " - " in title:
        artist, title = title.split(" - ", 1)
    return Metadata(title or name, artist, album, disc=disc, number=number, guessed=True)


def without_disc(name: str) -> str:
    """An album's name or folder, less an ending like " (Disc 2)" or "/CD1"."""
    found = _DISC_ENDING.search(name)
    return (found and name[: found.start()].rstrip(" /\\,_-([")) or name


def is_disc_folder(name: str) -> bool:
    """Whether a folder of this name holds only a part of an album."""
    patterns = _DISC_FOLDER.fullmatch, _OTHER_PART_FOLDER.fullmatch, _DISC_ENDING.search
    return any(matches(name) for matches in patterns)


def album_folder(path: bytes) -> bytes:
    """The same for all the discs of an album."""
    above, name = os.path.split(os.fsdecode(os.path.dirname(path)))
    return os.fsencode(above if _folder_disc(name) else os.path.join(above, without_disc(name)))


def disc_in_names(album: str, path: bytes) -> int:
    """The disc that an album's name or a track's folder gives away, or 0."""
    folder = os.fsdecode(os.path.basename(os.path.dirname(path)))
    return _disc(_DISC_ENDING.search(album) or _DISC_ENDING.search(folder)) or _folder_disc(folder)


def _folder_disc(name: str) -> int:
    return _disc(_DISC_FOLDER.fullmatch(name))


def _disc(found: re.Match[str] | None) -> int:
    number = found[1].lower() if found else "0"
    return _NUMBER_WORDS.index(number) + 1 if number in _NUMBER_WORDS else int(number)
