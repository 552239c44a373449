"""What a music file says about itself."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from mediafile import MediaFile
from mutagen.id3 import ID3, TCON

from musrec_desktop.library.metadata import Metadata, metadata_from_names
from musrec_desktop.text import one_line

_MAX_TEXT = 500
# R128 gains aim at -23 LUFS and ReplayGain at -18.
_R128_TO_REPLAYGAIN = 5.0


def read_metadata(root: bytes, relative: bytes, encoding: str = "") -> Metadata:
    """The file's own fields; its name and folders stand in for a missing title.

    `encoding` is what text that was read as Latin-1 really is.
    """
    named = metadata_from_names(relative or os.path.basename(root))
    try:
        with open(root + relative, "rb") as file:
            stored = _stored_metadata(MediaFile(file), partial(_text, encoding=encoding))
    except Exception:  # whether the file is usable is for the decoder to say
        return named
    if stored.title:
        return stored
    return Metadata._make(own or guess for own, guess in zip(stored, named, strict=True))


def _stored_metadata(media: MediaFile, text: Callable[[str | None], str]) -> Metadata:
    return Metadata(
        title=text(media.title),
        artist_lines=_lines(map(text, _artists(media))),
        album=text(media.album),
        album_artist=text(media.albumartist) or ("Various Artists" if media.comp else ""),
        genre_lines=_lines(map(text, TCON(text=media.genres or []).genres)),
        disc=_number(media.disc),
        number=_number(media.track),
        year=_number(media.year),
        duration=media.length or 0.0,
        track_gain=_gain(media.rg_track_gain, media.r128_track_gain),
        album_gain=_gain(media.rg_album_gain, media.r128_album_gain),
        recording_mbid=text(media.mb_trackid),
        artist_mbid=text(media.mb_artistid),
        rating=_rating(media.mgfile.tags),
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


def _rating(tags: Any) -> float:
    """From 0 to 1. Players write it as a byte, a fraction, stars or a percentage."""
    if isinstance(tags, ID3):
        return (
            max(
                (round(frame.rating / 64) + 1 for frame in tags.getall("POPM") if frame.rating),
                default=0,
            )
            / 5
        )
    for name in ("FMPS_RATING", "RATING", "rate"):
        with suppress(LookupError, ValueError, TypeError):
            value = float(str(tags[name][0]))
            full = 1 if name == "FMPS_RATING" or value < 1 else 5 if value <= 5 else 100
            return value / full if 0 <= value <= full else 0.0
    return 0.0


def _text(value: str | None, *, encoding: str) -> str:
    text = value or ""
    if encoding:
        with suppress(UnicodeError):
            text = text.encode("latin-1").decode(encoding)
    return one_line(text[:_MAX_TEXT])


def _lines(values: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, values)))
