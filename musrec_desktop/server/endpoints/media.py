"""Audio, covers and lyrics."""

from contextlib import suppress
from functools import partial
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from musrec_desktop.library.browse.artwork import cover_pictures
from musrec_desktop.library.browse.lyrics import lyrics_of
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.server import entries, formats
from musrec_desktop.server.call import Audio, Call, Endpoint, FromFiles, Picture
from musrec_desktop.server.playlists import served_playlist
from musrec_desktop.server.protocol import Reply, not_found
from musrec_desktop.text import fold, fold_for_search

_MAX_COVER_PIXELS = 50_000_000
_FORMATS_READ = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
_FORMATS_SENT_AS_THEY_ARE = ("JPEG", "PNG")
_JPEG_QUALITY = 85
_ALBUMS_TRIED = 4  # for the cover of an artist or a playlist
_LAST_SECONDS = 0.1  # of a track, which is all that an offset past its end gets


def stream(call: Call) -> Audio:
    parameters, track = call.parameters, call.track(call.parameters.text("id"))
    stored = entries.stored_facts(call.library, [track.id]).get(track.id)
    conversion = formats.conversion_for(
        track,
        stored.kilobits if stored else 0,
        wanted=parameters.text("format", "").lower(),
        max_kilobits=parameters.integer("maxBitRate", 0),
        offset=min(parameters.number("timeOffset", 0), max(0, track.duration - _LAST_SECONDS)),
    )
    return Audio(track, conversion)


def download(call: Call) -> Audio:
    """The file itself, unless the track is only a part of it."""
    track = call.track(call.parameters.text("id"))
    is_part = formats.is_part_of_file(track.start, track.end)
    conversion = formats.conversion_to() if is_part else None
    suffix = conversion.suffix if conversion else formats.suffix_of(track.path)
    return Audio(track, conversion, f"{entries.file_name(track.headline)}.{suffix}")


def get_cover_art(call: Call) -> FromFiles:
    any_id = call.parameters.text("id")
    if any_id.startswith(("al-", "ar-")) or any_id.isdecimal():
        rows = call.rows_of(any_id)
    else:
        rows = served_playlist(call, any_id).rows()
    firsts = np.sort(np.unique(call.index.album_of_row[rows], return_index=True)[1])
    tracks = list(call.catalogue.at(rows[firsts[:_ALBUMS_TRIED]]))
    return FromFiles(partial(_cover, call.library, tracks, call.parameters.integer("size", 0)))


def _cover(library: Library, tracks: list[Track], side: int) -> Picture:
    for track in tracks:
        for data in cover_pictures(track, library):
            with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                return _fitted(data, side)
    raise not_found("cover")


def _fitted(data: bytes, side: int) -> Picture:
    """The picture, shrunk to at most `side` pixels a side unless that is 0."""
    with Image.open(BytesIO(data), formats=_FORMATS_READ) as image:
        if image.width * image.height > _MAX_COVER_PIXELS:
            raise ValueError("The picture is too large")
        side = min(side or max(image.size), max(image.size))
        if side == max(image.size) and image.format in _FORMATS_SENT_AS_THEY_ARE:
            return Picture(data, Image.MIME[image.format])
        image.draft("RGB", (side, side))  # a JPEG decodes faster at a smaller size
        small, output = ImageOps.exif_transpose(image).convert("RGB"), BytesIO()
    small.thumbnail((side, side))
    small.save(output, "JPEG", quality=_JPEG_QUALITY)
    return Picture(output.getvalue(), "image/jpeg")


def get_lyrics_by_song_id(call: Call) -> FromFiles:
    return FromFiles(partial(_structured_lyrics, call.track(call.parameters.text("id"))))


def _structured_lyrics(track: Track) -> Reply:
    texts, starts_ms = lyrics_of(track)
    lines: list[Reply] = [{"value": text} for text in texts]
    for line, start_ms in zip(lines, starts_ms, strict=False):
        line["start"] = start_ms
    lyrics = {
        "displayArtist": track.artist,
        "displayTitle": track.title,
        "lang": "und",
        "synced": bool(starts_ms),
        "line": lines,
    }
    return {"lyricsList": {"structuredLyrics": [lyrics] if lines else []}}


def get_lyrics(call: Call) -> FromFiles:
    artist, title = (fold(call.parameters.text(name, "")) for name in ("artist", "title"))
    searched = fold_for_search(title)
    rows = np.flatnonzero(call.catalogue.texts["title"].containing(searched) if searched else [])
    titles = call.catalogue.values("title", rows)
    named = call.catalogue.at(rows[np.array([fold(one) == title for one in titles], bool)])
    track = next((one for one in named if artist in fold(one.artist)), None)
    return FromFiles(partial(_plain_lyrics, track))


def _plain_lyrics(track: Track | None) -> Reply:
    if not (track and (lines := lyrics_of(track).lines)):
        return {"lyrics": {"value": ""}}
    return {"lyrics": {"artist": track.artist, "title": track.title, "value": "\n".join(lines)}}


ENDPOINTS: dict[str, Endpoint] = {
    "stream": stream,
    "download": download,
    "getCoverArt": get_cover_art,
    "getLyricsBySongId": get_lyrics_by_song_id,
    "getLyrics": get_lyrics,
}
