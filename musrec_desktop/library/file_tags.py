"""What a music file says about itself."""

import os

from mediafile import MediaFile
from mutagen.id3 import TCON

from musrec_desktop.library.metadata import Metadata, metadata_from_names
from musrec_desktop.text import one_line

_MAX_TEXT = 500
# R128 gains aim at -23 LUFS and ReplayGain at -18.
_R128_TO_REPLAYGAIN = 5.0


def read_metadata(root: bytes, relative: bytes) -> Metadata:
    """The file's own fields; its name and folders stand in for a missing title."""
    named = metadata_from_names(relative or os.path.basename(root))
    try:
        with open(root + relative, "rb") as file:
            stored = _stored_metadata(MediaFile(file))
    except Exception:  # whether the file is usable is for the decoder to say
        return named
    if stored.title:
        return stored
    return Metadata._make(own or guess for own, guess in zip(stored, named, strict=True))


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
