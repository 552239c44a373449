"""Converting or cutting out one track. Slow imports are inside, so the window need not wait."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.covers import cover_candidates

_PICTURE_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")  # JPEG and PNG, which all players show
_MAX_COVER_BYTES = 16_000_000  # FLAC's limit
_R128_FROM_REPLAYGAIN = -5.0  # dB


class Conversion(NamedTuple):
    track: Track
    target: Path


def _is_span(track: Track) -> bool:
    return bool(track.start) or track.end is not None


def encoding_for(track: Track, lossy: str) -> str:
    """The format to convert a track to, or "" to copy it. Lossless files become `lossy`."""
    if not lossy and not _is_span(track):
        return ""
    from musrec_desktop.audio.encode import is_lossless

    if is_lossless(track.path):
        return lossy or "flac"
    return (lossy or "mp3") if _is_span(track) else ""


def library_metadata(track: Track) -> dict[str, Any]:
    """The track's fields as the owner has corrected them, by mediafile's names."""
    fields = {
        "title": track.title,
        "artist": track.artist,
        "album": track.album,
        "albumartist": track.album_artist,
        "composer": track.composer,
        "genres": track.genre_lines.splitlines(),
        "year": track.release_year or track.year,
        "original_year": track.release_year != track.year and track.release_year and track.year,
        "track": track.number,
        "disc": track.disc,
    }
    return {name: value for name, value in fields.items() if value}


def convert(conversion: Conversion) -> None:
    """Convert a track, with its metadata and cover. It runs in a worker."""
    from mediafile import Image, ImageType, MediaFile

    from musrec_desktop.audio.encode import encode

    track, target = conversion
    encode(track.path, target, start=track.start, end=track.end)
    media = MediaFile(os.fspath(target), id3v23=True)  # cars often know no later ID3
    if not _is_span(track):
        media.update(_file_metadata(track.path))
    media.update(library_metadata(track))
    for scope, gain in (("track", track.track_gain), ("album", track.album_gain)):
        if gain is not None and target.suffix == ".opus":
            media.update({f"r128_{scope}_gain": gain + _R128_FROM_REPLAYGAIN})
        elif gain is not None:
            media.update({f"rg_{scope}_gain": gain})
    for data in cover_candidates(track.path, track.album):
        if data.startswith(_PICTURE_SIGNATURES) and len(data) < _MAX_COVER_BYTES:
            media.images = [Image(data, type=ImageType.front)]
            break
    media.save()


def _file_metadata(path: bytes) -> dict[str, Any]:
    from mediafile import MediaFile, UnreadableFileError

    with suppress(UnreadableFileError), open(path, "rb") as file:
        media = MediaFile(file)
        carried = (name for name in MediaFile.fields() if not _is_left_behind(name))
        return {name: value for name in carried if (value := getattr(media, name))}
    return {}


def _is_left_behind(name: str) -> bool:
    return name in ("art", "images", "encoder") or name.startswith(("r128_", "rg_"))
