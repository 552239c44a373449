"""What a music file says about itself, under whichever names its format uses."""

import os
import re
from bisect import bisect

from mutagen.id3 import TCON

from musrec_desktop.metadata.record import Metadata, metadata_from_names
from musrec_desktop.metadata.stored import Fields, FileTags, leading_number, read_stored

# Each field's names in ID3, Vorbis comments, APE, MP4, ASF and FFmpeg.
_TITLE = "tit2", "title", "©nam"
_ARTIST = "tpe1", "artist", "©art", "author"
_ARTISTS = "artists", "wm/artists"
_ARTIST_SORT = "tsop", "artistsort", "soar", "wm/artistsortorder", "artist-sort", "sort_artist"
_ALBUM = "talb", "album", "©alb", "wm/albumtitle"
_ALBUM_ARTIST = "tpe2", "albumartist", "album artist", "album_artist", "aart", "wm/albumartist"
_ALBUM_ARTIST_SORT = "tso2", "albumartistsort", "soaa", "wm/albumartistsortorder"
_COMPILATION = "tcmp", "compilation", "cpil", "wm/iscompilation"
_COMPOSER = "tcom", "composer", "©wrt", "wm/composer"
_COMPOSER_SORT = "tsoc", "composersort", "soco", "wm/composersortorder", "wm/composersort"
_WORK = "work", "©wrk", "wm/work"
_GENRE = "tcon", "genre", "©gen", "wm/genre"
_DISC = "tpos", "discnumber", "disc", "disk", "wm/partofset"
_DISC_SUBTITLE = "tsst", "discsubtitle", "setsubtitle", "wm/setsubtitle"
_NUMBER = "trck", "tracknumber", "track", "trkn", "wm/tracknumber"
_DATE = "tdrc", "tyer", "date", "year", "©day", "wm/year", "tdrl"
_ORIGINAL_DATE = (
    "tdor", "tory", "originaldate", "originalyear", "original date", "original year", "origyear",
    "wm/originalreleasetime", "wm/originalreleaseyear",
)  # fmt: skip
_BPM = "tbpm", "bpm", "tmpo", "wm/beatsperminute"
_RECORDING_ID = (
    "ufid:http://musicbrainz.org", "musicbrainz_trackid", "musicbrainz track id",
    "musicbrainz/track id",
)  # fmt: skip
_ARTIST_ID = "musicbrainz_artistid", "musicbrainz artist id", "musicbrainz/artist id"
_ALBUM_ID = "musicbrainz_albumid", "musicbrainz album id", "musicbrainz/album id"

_FOUR_DIGITS = re.compile(r"[12][0-9]{3}")  # in "2001-09-03", "20010903" or "3/9/2001"
_VINYL_POSITION = re.compile(r"([A-Z]|AA)[-. ]?([0-9]{0,2})(?:/[0-9]+)?", re.IGNORECASE | re.ASCII)
_SLOWEST_BPM, _FASTEST_BPM = 20, 500
_R128_STEP, _R128_TO_REPLAYGAIN = 1 / 256, 5.0  # dB; R128 aims at -23 LUFS and ReplayGain at -18
_MOST_PLAYS = 1_000_000
# The writers of ID3's POPM byte that spread stars evenly over it, by a part of the frame's email.
_LINEAR_WRITERS = ("musicbrainz", "quodlibet", "traktor", "exaile")
_HALF_STARS = {13: 0.5, 54: 1.5, 118: 2.5, 186: 3.5, 242: 4.5}  # MusicBee's and MediaMonkey's
_WINDOWS_STARS_FROM = (1, 32, 96, 160, 224)
_ASF_STARS_FROM = (1, 13, 38, 63, 88)


def read_metadata(root: bytes, relative: bytes, encoding: str = "") -> Metadata:
    """`encoding` is what text that was read as Latin-1 really is. Raises OSError."""
    return metadata_of(read_file(root + relative), relative or os.path.basename(root), encoding)


def read_file(path: bytes) -> FileTags:
    with open(path, "rb") as file:
        return read_stored(file, path)


def metadata_of(file: FileTags, relative: bytes, encoding: str) -> Metadata:
    """The file's own fields; its name and folders stand in for a missing title."""
    stored = _metadata(Fields(file.tags, encoding), file.duration)
    if stored.title:
        return stored
    named = metadata_from_names(relative)
    return Metadata._make(own or guess or own for own, guess in zip(stored, named, strict=True))


def _metadata(fields: Fields, duration: float) -> Metadata:
    is_compilation = fields.text(*_COMPILATION).lower() in ("1", "true")
    artist_lines, release_year = fields.lines(*_ARTIST), year_in(fields.text(*_DATE))
    years = [release_year, year_in(fields.text(*_ORIGINAL_DATE))]
    side, number = _position(fields.text(*_NUMBER))
    bpm = fields.decimal(*_BPM) or 0
    return Metadata(
        title=fields.text(*_TITLE),
        artist_lines=artist_lines or fields.lines(*_ARTISTS),
        artist_names=_artist_names(fields.texts(*_ARTISTS), artist_lines),
        artist_sort=fields.text(*_ARTIST_SORT),
        album=fields.text(*_ALBUM),
        album_artist=fields.text(*_ALBUM_ARTIST) or ("Various Artists" if is_compilation else ""),
        album_artist_sort=fields.text(*_ALBUM_ARTIST_SORT),
        composer="; ".join(fields.texts(*_COMPOSER)),
        composer_sort=fields.text(*_COMPOSER_SORT),
        work=fields.text(*_WORK),
        genre_lines="\n".join(dict.fromkeys(TCON(text=fields.texts(*_GENRE)).genres)),
        disc=count_in(fields.text(*_DISC)),
        disc_subtitle=fields.text(*_DISC_SUBTITLE),
        side=side,
        number=number,
        year=min(filter(None, years), default=0),
        release_year=release_year,
        bpm=bpm if _SLOWEST_BPM <= bpm <= _FASTEST_BPM else None,
        duration=duration,
        track_gain=_gain(fields, "track"),
        album_gain=_gain(fields, "album"),
        recording_mbid=fields.text(*_RECORDING_ID),
        artist_mbid="\n".join(re.findall(r"[^\s/;,]+", fields.lines(*_ARTIST_ID))),
        album_mbid=fields.text(*_ALBUM_ID),
        rating=read_rating(fields),
        file_plays=read_plays(fields),
    )


def _artist_names(names: list[str], artist_lines: str) -> str:
    """ID3v2.3 has no lists, so taggers join the names with a slash."""
    if len(names) == 1 and names[0] not in artist_lines:
        names = [name.strip() for name in re.split("[/;]", names[0])]
    return "\n".join(names) if names != [artist_lines] or len(names) > 1 else ""


def year_in(date: str) -> int:
    return int(year[0]) if (year := _FOUR_DIGITS.search(date)) else 0


def _position(text: str) -> tuple[str, int]:
    """The side of a record, as in "B2", and the track's number."""
    if vinyl := _VINYL_POSITION.fullmatch(text):
        return vinyl[1].upper(), int(vinyl[2] or 1)
    return "", count_in(text)


def count_in(text: str) -> int:
    number = int(leading_number(text) or 0)
    return number if 0 < number < 10_000 else 0


def _gain(fields: Fields, scope: str) -> float | None:
    if (steps := fields.decimal(f"r128_{scope}_gain")) is not None:
        return steps * _R128_STEP + _R128_TO_REPLAYGAIN
    gain = fields.decimal(f"replaygain_{scope}_gain")
    return fields.decimal(f"rva2:{scope}") if gain is None else gain


def read_rating(fields: Fields) -> float:
    """From 0 to 1, where 0 is unrated. Where writers disagree, the highest counts."""
    found = [
        _popm_stars(name, fields.decimal(name) or 0) / 5 for name in fields.names_starting("popm:")
    ]
    fractions = ["fmps_rating", "fmps/rating", *fields.names_starting("rating:")]
    found += [fields.decimal(name) or 0 for name in fractions]
    found.append(bisect(_ASF_STARS_FROM, fields.decimal("wm/shareduserrating") or 0) / 5)
    if not any(found) and (value := fields.decimal("rating", "rate", "rating wmp")):
        found.append(value / (1 if value < 1 else 5 if value <= 5 else 100))
    return round(max((rating for rating in found if 0 < rating <= 1), default=0.0), 1)


def read_plays(fields: Fields) -> int:
    names = ["pcnt", "fmps_playcount", "fmps/playcount", "playcount", "play_count", "play_counter"]
    names += fields.names_starting("playcount:")
    counts = (int(leading_number(text) or 0) for name in names for text in fields.texts(name))
    return max((count for count in counts if 0 <= count <= _MOST_PLAYS), default=0)


def _popm_stars(name: str, byte: float) -> float:
    if any(writer in name for writer in _LINEAR_WRITERS):
        return byte / 51
    return _HALF_STARS.get(int(byte)) or bisect(_WINDOWS_STARS_FROM, byte)
