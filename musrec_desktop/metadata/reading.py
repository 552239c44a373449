"""What a music file says about itself. mediafile would take half as long again to read it."""

import errno
import os
import re
from typing import Any, BinaryIO

import mutagen
from mutagen.id3 import TCON

from musrec_desktop.metadata.mp3 import open_mp3
from musrec_desktop.metadata.raw_fields import Fields
from musrec_desktop.metadata.record import Metadata, metadata_from_names

# Each field's names in ID3, Vorbis comments, APE, MP4 and ASF.
_TITLE = "tit2", "title", "©nam"
_ARTIST = "tpe1", "artist", "©art", "author"
_ALBUM = "talb", "album", "©alb", "wm/albumtitle"
_ALBUM_ARTIST = "tpe2", "albumartist", "album artist", "album_artist", "aart", "wm/albumartist"
_COMPILATION = "tcmp", "compilation", "cpil", "wm/iscompilation"
_GENRE = "tcon", "genre", "©gen", "wm/genre"
_DISC = "tpos", "discnumber", "disc", "disk", "wm/partofset"
_NUMBER = "trck", "tracknumber", "track", "trkn", "wm/tracknumber"
_YEAR = "tdrc", "tyer", "date", "year", "©day", "wm/year"
_RECORDING_ID = (
    "//musicbrainz.org", "musicbrainz_trackid", "musicbrainz track id", "musicbrainz/track id",
)  # fmt: skip
_ARTIST_ID = "musicbrainz_artistid", "musicbrainz artist id", "musicbrainz/artist id"

_FOUR_DIGITS = re.compile(r"[12][0-9]{3}")  # in "2001-09-03", "20010903" or "3/9/2001"
_R128_STEP, _R128_TO_REPLAYGAIN = 1 / 256, 5.0  # dB; R128 aims at -23 LUFS and ReplayGain at -18


def read_metadata(root: bytes, relative: bytes, encoding: str = "") -> Metadata:
    """The file's own fields; its name and folders stand in for a missing title.

    `encoding` is what text that was read as Latin-1 really is. Raises OSError if the file could
    not be read, which says nothing of its fields.
    """
    try:
        with open(root + relative, "rb") as file:
            stored = _stored_metadata(_parse(file), encoding)
    except Exception as error:
        # mutagen wraps the system's errors, and makes up some without a number for short files.
        for cause in (error, error.__context__):
            if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
                raise cause from None
        stored = Metadata("")  # whether the file is usable is for the decoder to say
    if stored.title:
        return stored
    named = metadata_from_names(relative or os.path.basename(root))
    return Metadata._make(own or guess for own, guess in zip(stored, named, strict=True))


def _parse(file: BinaryIO) -> Any:
    is_tagged_mp3 = file.read(3) == b"ID3" and os.fsencode(file.name).lower().endswith(b".mp3")
    file.seek(0)
    return open_mp3(file) if is_tagged_mp3 else mutagen.File(file)


def _stored_metadata(parsed: Any, encoding: str) -> Metadata:
    fields = Fields(parsed.tags or {}, encoding)
    is_compilation = fields.text(*_COMPILATION).lower() in ("1", "true")
    return Metadata(
        title=fields.text(*_TITLE),
        artist_lines="\n".join(fields.texts(*_ARTIST)),
        album=fields.text(*_ALBUM),
        album_artist=fields.text(*_ALBUM_ARTIST) or ("Various Artists" if is_compilation else ""),
        genre_lines="\n".join(dict.fromkeys(TCON(text=fields.texts(*_GENRE)).genres)),
        disc=fields.count(*_DISC),
        number=fields.count(*_NUMBER),
        year=int(year[0]) if (year := _FOUR_DIGITS.search(fields.text(*_YEAR))) else 0,
        duration=parsed.info.length or 0.0,
        track_gain=_gain(fields, "track"),
        album_gain=_gain(fields, "album"),
        recording_mbid=fields.text(*_RECORDING_ID),
        artist_mbid=fields.text(*_ARTIST_ID),
        rating=_rating(fields),
    )


def _gain(fields: Fields, scope: str) -> float | None:
    if (steps := fields.decimal(f"r128_{scope}_gain")) is not None:
        return steps * _R128_STEP + _R128_TO_REPLAYGAIN
    return fields.decimal(f"replaygain_{scope}_gain")


def _rating(fields: Fields) -> float:
    """From 0 to 1. Players write it as a byte, a fraction, stars or a percentage."""
    if byte := max(fields.id3_ratings, default=0):
        return (round(byte / 64) + 1) / 5
    for name in ("fmps_rating", "rating", "rate"):
        if (value := fields.decimal(name)) is not None:
            full = 1 if name == "fmps_rating" or value < 1 else 5 if value <= 5 else 100
            return value / full if 0 <= value <= full else 0.0
    return 0.0
