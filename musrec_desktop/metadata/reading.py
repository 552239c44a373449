"""What a music file says about itself, under whichever names its format uses."""

import os
import re
from bisect import bisect
from typing import Any

from mutagen.id3 import TCON

from musrec_desktop.metadata.record import KEYS, Metadata, metadata_from_names
from musrec_desktop.metadata.stored import Fields, FileTags, leading_number, read_stored

# Each field's keys in every kind of tag, as Fields looks them up.
_KEYS = {
    field: tuple(dict.fromkeys(key.lower() for kind in keys if kind for key in kind.split("|")))
    for field, keys in KEYS.items()
}
_COMPILATION = "tcmp", "compilation", "cpil", "wm/iscompilation"
_ORIGINAL_DATE = (
    "tdor", "tory", "originaldate", "originalyear", "original date", "original year", "origyear",
    "wm/originalreleasetime", "wm/originalreleaseyear",
)  # fmt: skip
_FOUR_DIGITS = re.compile(r"[12][0-9]{3}")  # in "2001-09-03", "20010903" or "3/9/2001"
_VINYL_POSITION = re.compile(r"([A-Z]|AA)[-. ]?([0-9]{0,2})(?:/[0-9]+)?", re.IGNORECASE | re.ASCII)
_MIN_BPM = 20
_MAX_BPM = 500
_R128_STEP_DB = 1 / 256
_R128_TO_REPLAYGAIN_DB = 5.0  # R128 aims at -23 LUFS and ReplayGain at -18
_MAX_PLAYS = 1_000_000
# The writers of ID3's POPM byte that spread stars evenly over it, by a part of the frame's email.
_LINEAR_WRITERS = ("musicbrainz", "quodlibet", "traktor", "exaile")
_HALF_STARS = {13: 0.5, 54: 1.5, 118: 2.5, 186: 3.5, 242: 4.5}  # MusicBee's and MediaMonkey's
_WINDOWS_STARS_FROM = (1, 32, 96, 160, 224)  # the lowest POPM byte for 1 to 5 stars
_ASF_STARS_FROM = (1, 13, 38, 63, 88)


def read_metadata(root: bytes, relative: bytes, encoding: str = "") -> Metadata:
    """A file's metadata. `encoding` is the true one of its Latin-1 text. Raises OSError."""
    return metadata_of(read_file(root + relative), relative or os.path.basename(root), encoding)


def read_file(path: bytes) -> FileTags:
    with open(path, "rb") as file:
        return read_stored(file, path)


def metadata_of(file: FileTags, relative: bytes, encoding: str) -> Metadata:
    """The file's fields. If it has no title, empty fields are guessed from its path."""
    stored = _metadata(Fields(file.tags, encoding), file.duration)
    if stored.title:
        return stored
    named = metadata_from_names(relative)
    return Metadata._make(own or guess or own for own, guess in zip(stored, named, strict=True))


def _metadata(fields: Fields, duration: float) -> Metadata:
    """A field with keys is the first text under them, unless it is converted here."""
    texts = {field: fields.texts(*keys) for field, keys in _KEYS.items()}
    first: dict[str, Any] = {field: found[0] if found else "" for field, found in texts.items()}
    is_compilation = fields.text(*_COMPILATION).lower() in ("1", "true")
    artist_lines, release_year = "\n".join(texts["artist_lines"]), year_in(first["year"])
    years = [release_year, year_in(fields.text(*_ORIGINAL_DATE))]
    side, number = _position(first["number"])
    album_artist = "; ".join(texts["album_artist"] or texts["album_artist_names"])
    bpm = leading_number(first["bpm"]) or 0
    return Metadata(**first)._replace(
        artist_lines=artist_lines or "\n".join(texts["artist_names"]),
        artist_names=_artist_names(texts["artist_names"], artist_lines),
        album_artist=album_artist or ("Various Artists" if is_compilation else ""),
        album_artist_names=_artist_names(texts["album_artist_names"], album_artist),
        composer="; ".join(texts["composer"]),
        genre_lines="\n".join(dict.fromkeys(TCON(text=texts["genre_lines"]).genres)),
        disc=count_in(first["disc"]),
        side=side,
        number=number,
        is_track_zero=leading_number(first["number"]) == 0,
        pre_emphasis=first["pre_emphasis"].lower() in ("1", "true", "yes", "on"),
        year=min(filter(None, years), default=0),
        release_year=release_year,
        bpm=bpm if _MIN_BPM <= bpm <= _MAX_BPM else None,
        duration=duration,
        track_gain=_gain(fields, "track"),
        album_gain=_gain(fields, "album"),
        artist_mbid="\n".join(re.findall(r"[^\s/;,]+", " ".join(texts["artist_mbid"]))),
        rating=read_rating(fields),
        file_plays=read_plays(fields),
    )


def _artist_names(names: list[str], artist_lines: str) -> str:
    """The listed artists, one a line. ID3v2.3 has no lists, so taggers join them with "/"."""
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
        return steps * _R128_STEP_DB + _R128_TO_REPLAYGAIN_DB
    gain = fields.decimal(f"replaygain_{scope}_gain")
    return fields.decimal(f"rva2:{scope}") if gain is None else gain


def read_rating(fields: Fields) -> float:
    """The rating that other players stored, up to 1; 0 if unrated. The highest counts."""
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
    return max((count for count in counts if 0 <= count <= _MAX_PLAYS), default=0)


def _popm_stars(name: str, byte: float) -> float:
    if any(writer in name for writer in _LINEAR_WRITERS):
        return byte / 51
    return _HALF_STARS.get(int(byte)) or bisect(_WINDOWS_STARS_FROM, byte)
