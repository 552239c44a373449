"""A track's metadata, each field's keys in each kind of tag, and guessing fields from a path."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, get_type_hints

from musrec_desktop.text import one_line, shown_path

_NUMBERED = re.compile(r"(\d{1,3})(?:\s*[-.]\s+|\s+|\.(?=\D))(.+)")
_DISC_WORDS = r"cd|dis[ck]|disque|disco|диск"
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DISC_NUMBER = rf"[\s._#-]*(\d{{1,3}}(?!\d)|(?a:{'|'.join(_NUMBER_WORDS)})\b)"
# As in "disc_01", "CD 2 of 3" and "CD 1 - Dawn".
_DISC_FOLDER = re.compile(rf"[(\[]?(?:{_DISC_WORDS}){_DISC_NUMBER}.*", re.IGNORECASE)
_DISC_ANYWHERE = re.compile(
    rf"(?<![^\W_])(?:{_DISC_WORDS})[\s._#-]*(\d{{1,2}}(?!\d)|(?a:{'|'.join(_NUMBER_WORDS)})\b)",
    re.IGNORECASE,
)
_DISC_AND_NUMBER = re.compile(rb"[1-9]-\d\d(?!\d)")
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


class Keys(NamedTuple):
    """A field's keys in each kind of tag, split by "|". A new field gets the first."""

    id3: str = ""
    vorbis: str = ""
    ape: str = ""
    mp4: str = ""
    asf: str = ""
    other: str = ""  # only read


class Metadata(NamedTuple):
    """What a file says of a track. Empty text and 0 mean unknown; `_lines` have a value a line."""

    # fmt: off
    title: Annotated[str, Keys("TIT2", "TITLE", "Title", "©nam", "Title|title")]
    artist_lines: Annotated[str, Keys("TPE1", "ARTIST", "Artist", "©ART", "Author")] = ""
    album: Annotated[str, Keys("TALB", "ALBUM", "Album", "©alb", "WM/AlbumTitle")] = ""
    album_artist: Annotated[str, Keys(
        "TPE2", "ALBUMARTIST|ALBUM ARTIST|ALBUM_ARTIST", "Album Artist|AlbumArtist|Album_Artist",
        "aART", "WM/AlbumArtist")] = ""
    genre_lines: Annotated[str, Keys("TCON", "GENRE", "Genre", "©gen", "WM/Genre")] = ""
    disc: Annotated[int, Keys(
        "TPOS", "DISCNUMBER|DISC", "Disc|DiscNumber", "disk", "WM/PartOfSet")] = 0
    number: Annotated[int, Keys(
        "TRCK", "TRACKNUMBER|TRACK", "Track|TrackNumber", "trkn", "WM/TrackNumber")] = 0
    year: Annotated[int, Keys(  # of the first release, if the file has an original date too
        "TDRC|TYER", "DATE|YEAR", "Year|Date", "©day", "WM/Year|date", "TDRL")] = 0
    duration: float = 0.0
    track_gain: float | None = None
    album_gain: float | None = None
    recording_mbid: Annotated[str, Keys(
        "UFID:http://musicbrainz.org", "MUSICBRAINZ_TRACKID", mp4="MusicBrainz Track Id",
        asf="MusicBrainz/Track Id")] = ""
    artist_mbid: Annotated[str, Keys(  # a line for each artist
        "", "MUSICBRAINZ_ARTISTID", "", "MusicBrainz Artist Id", "MusicBrainz/Artist Id")] = ""
    rating: float = 0.0  # up to 1
    guessed: bool = False  # the file has no title, so names that it lacks come from its path
    # Each artist of a joint credit like "A & B", if the file lists them.
    artist_names: Annotated[str, Keys(vorbis="ARTISTS", asf="WM/ARTISTS")] = ""
    artist_sort: Annotated[str, Keys(
        "TSOP", "ARTISTSORT", "", "soar", "WM/ArtistSortOrder", "artist-sort|sort_artist")] = ""
    album_artist_sort: Annotated[str, Keys(
        "TSO2", "ALBUMARTISTSORT", "", "soaa", "WM/AlbumArtistSortOrder")] = ""
    composer: Annotated[str, Keys("TCOM", "COMPOSER", "Composer", "©wrt", "WM/Composer")] = ""
    composer_sort: Annotated[str, Keys(
        "TSOC", "COMPOSERSORT", "", "soco", "WM/ComposerSortOrder|WM/ComposerSort")] = ""
    work: Annotated[str, Keys("", "WORK", "", "©wrk", "WM/Work")] = ""
    disc_subtitle: Annotated[str, Keys(
        "TSST", "DISCSUBTITLE|SETSUBTITLE", asf="WM/SetSubTitle")] = ""
    side: str = ""  # of a record, as in "B"
    release_year: int = 0  # of this edition
    bpm: Annotated[float | None, Keys("TBPM", "BPM", "BPM", "tmpo", "WM/BeatsPerMinute")] = None
    album_mbid: Annotated[str, Keys(
        vorbis="MUSICBRAINZ_ALBUMID", mp4="MusicBrainz Album Id", asf="MusicBrainz/Album Id")] = ""
    file_plays: int = 0  # as another player counted them
    # Each of several album artists, if the file lists them apart from the credit.
    album_artist_names: Annotated[str, Keys(vorbis="ALBUMARTISTS", asf="WM/AlbumArtists")] = ""
    album_sort: Annotated[str, Keys(
        "TSOA", "ALBUMSORT", "", "soal", "WM/AlbumSortOrder", "album-sort|sort_album")] = ""
    title_sort: Annotated[str, Keys(
        "TSOT", "TITLESORT", "", "sonm", "WM/TitleSortOrder", "title-sort|sort_name")] = ""
    is_track_zero: bool = False  # `number` is a stated 0, as for a hidden track, and not unknown
    pre_emphasis: Annotated[bool, Keys(vorbis="PRE_EMPHASIS|PRE-EMPHASIS|PREEMPHASIS")] = False
    # fmt: on

    def changed(self, **values: Any) -> "Metadata":
        """A copy with these values, and with the fields that depend on a changed one cleared."""
        stale = {
            name: self._field_defaults[name]
            for field, value in values.items()
            if value != getattr(self, field)
            for name in _DEPENDENT_FIELDS.get(field, ())
        }
        return self._replace(**stale | values)


KEYS: dict[str, Keys] = {
    field: hint.__metadata__[0]
    for field, hint in get_type_hints(Metadata, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}
_DEPENDENT_FIELDS = {
    "title": ("guessed", "title_sort"),
    "artist_lines": ("guessed", "artist_names", "artist_sort", "artist_mbid"),
    "album": ("album_mbid", "album_sort"),
    "number": ("is_track_zero",),
    "composer": ("composer_sort",),
    "year": ("release_year",),
    "album_artist": ("album_artist_sort", "album_artist_names"),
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
    """Guess the fields from a path like "Artist/Album/CD 1/03 Artist - Title.mp3"."""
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
    guess = Metadata(title or name, artist, album, disc=disc, number=number, guessed=True)
    return guess._replace(is_track_zero=bool(numbered) and not number)


def without_disc(name: str) -> str:
    """An album's name or folder, less an ending like " (Disc 2)" or "/CD1"."""
    found = _DISC_ENDING.search(name)
    return (found and name[: found.start()].rstrip(" /\\,_-([")) or name


def is_disc_folder(name: str) -> bool:
    """Whether a folder of this name holds only a part of an album."""
    patterns = _DISC_FOLDER.fullmatch, _OTHER_PART_FOLDER.fullmatch, _DISC_ENDING.search
    return any(matches(name) for matches in patterns)


def album_folder(path: bytes) -> bytes:
    """The folder of a track's album: its own folder, less any part that names a disc."""
    above, name = os.path.split(os.fsdecode(os.path.dirname(path)))
    return os.fsencode(above if _folder_disc(name) else os.path.join(above, without_disc(name)))


def disc_in_names(album: str, path: bytes) -> int:
    """The disc number in an album's name, a track's folder or a file name like "2-01", or 0."""
    folder, _, name = path.rpartition(os.sep.encode())
    return _disc_of_part(album, folder) or (int(name[:1]) if _DISC_AND_NUMBER.match(name) else 0)


def disc_in_file_name(name: bytes) -> int:
    """The disc number anywhere in the name of an image, as in "Low Tide (CD 2) [FLAC]", or 0."""
    return _disc(_DISC_ANYWHERE.search(os.fsdecode(name)))


@lru_cache(maxsize=100)
def _disc_of_part(album: str, folder: bytes) -> int:
    name = os.fsdecode(os.path.basename(folder))
    return _disc(_DISC_ENDING.search(album) or _DISC_ENDING.search(name)) or _folder_disc(name)


def _folder_disc(name: str) -> int:
    return _disc(_DISC_FOLDER.fullmatch(name))


def _disc(found: re.Match[str] | None) -> int:
    number = found[1].lower() if found else "0"
    return _NUMBER_WORDS.index(number) + 1 if number in _NUMBER_WORDS else int(number)
