"""What a copy's tags should say, so that a phone shows and orders it as the window does.

Slow imports are inside the functions, so that the window need not wait for them.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.album_order import discs_of
from musrec_desktop.library.browse.artwork import cover_pictures
from musrec_desktop.library.browse.groups import VARIOUS, TrackGroup, albums_of
from musrec_desktop.library.browse.lyrics import lyrics_of
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.record import Metadata

Tags = dict[str, Any]  # by mediafile's names; None removes one

_PICTURE_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")  # JPEG and PNG, which all players show
_MAX_COVER_BYTES = 1_000_000  # every track of an album holds it
_MAX_COVER_PIXELS = 1200  # on the longer side of a cover that is made smaller
# Tags that describe another, and so are wrong once that has been corrected.
_DEPENDENT_TAGS = {
    "artist": ("artists", "artist_sort"),
    "albumartist": ("albumartists", "albumartist_sort"),
    "composer": ("composer_sort",),
}


class DeviceTrack(NamedTuple):
    track: Track  # with the album, disc and number that its copy gets
    prefix: str  # of its file's name, such as "2-03 ", which sorts as the album plays


def numbered_for_devices(catalogue: Catalogue, tracks: Sequence[Track]) -> list[DeviceTrack]:
    """The tracks, numbered so that any player orders each album as musrec does.

    Sides, missing numbers and discs that only folders tell all become plain numbers.
    """
    albums = albums_of(catalogue, catalogue.rows_of(track.id for track in tracks))
    numbered = {
        one.track.id: one
        for album in {album.ids[0]: album for album in albums if album}.values()
        for one in _numbered_album(album, catalogue.select(album.ids))
    }
    return [
        numbered.get(track.id) or DeviceTrack(track, f"{track.number:02} " if track.number else "")
        for track in tracks
    ]


def _numbered_album(album: TrackGroup, tracks: list[Track]) -> Iterator[DeviceTrack]:
    places = list(_places(tracks))
    last_disc, number_width = places[-1][0], max(2, *(len(str(number)) for _, number in places))
    has_owner = album.artist == VARIOUS or any(track.album_artist for track in tracks)
    for track, (disc, number) in zip(tracks, places, strict=True):
        prefix = f"{disc:0{len(str(last_disc))}}-" if last_disc > 1 else ""
        prefix += f"{number:0{number_width}} " if number or len(tracks) > 1 else ""
        changed = track._replace(
            album=album.name,
            album_artist=album.artist if has_owner else "",
            disc=disc,
            disc_subtitle=track.disc_subtitle or (track.side and f"Side {track.side}"),
            side="",
            number=number,
        )
        yield DeviceTrack(changed, prefix)


def _places(album: Sequence[Track]) -> Iterator[tuple[int, int]]:
    """A rising disc and number for each track, in playing order: its own, where they rise."""
    discs = discs_of(album)
    disc, number, before = min(filter(None, discs), default=0), -1, None
    for track, own_disc in zip(album, discs, strict=True):
        if own_disc > disc:
            disc, number = own_disc, -1
        is_duplicate = before == (before := (own_disc, track.side, track.number, track.title))
        if not is_duplicate:
            least = int(not track.is_track_zero and len(album) > 1)
            number = max(track.number, number + 1, least)
        yield disc, number


def library_tags(track: Track | Metadata) -> Tags:
    """The names and numbers that the library shows, corrections included."""
    is_reissue = track.release_year and track.release_year != track.year
    tags = {
        "title": track.title,
        "artist": track.artist_lines.replace("\n", ", "),
        "album": track.album,
        "albumartist": track.album_artist,
        "composer": track.composer,
        "genres": track.genre_lines.splitlines(),
        "year": track.release_year or track.year,
        "original_year": is_reissue and track.year,
        "track": track.number,
        "disc": track.disc,
        "disctitle": track.disc_subtitle,
    }
    return {name: value or None for name, value in tags.items()}


def changed_tags(track: Track, *, is_whole_file: bool) -> Tags:
    """The tags, with the lyrics, that differ from those which a copy would take from its file."""
    from musrec_desktop.metadata.lyrics import LyricLine, lrc_text, parse_lyrics
    from musrec_desktop.metadata.reading import read_metadata

    own = read_metadata(track.path, b"") if is_whole_file else Metadata("")
    stored = library_tags(Metadata("") if own.guessed else own)
    changes = {name: value for name, value in library_tags(track).items() if value != stored[name]}
    if own.side:  # players read "B1" as no number
        changes["track"] = track.number
    for name in changes.keys() & _DEPENDENT_TAGS.keys():
        changes |= dict.fromkeys(_DEPENDENT_TAGS[name] if stored[name] else ())
    with suppress(UserError):  # the window cannot show them either
        texts, starts = lyrics_of(track)
        lines = list(map(LyricLine, starts or [None] * len(texts), texts))
        media = media_file(track.path) if lines and is_whole_file else None
        if lines and parse_lyrics((media and media.lyrics) or "") != lines:
            changes["lyrics"] = lrc_text(lines)
    return changes


def media_file(path: bytes) -> Any:
    """The file's tags as mediafile reads them; None for a format that it does not know."""
    from mediafile import MediaFile, UnreadableFileError

    with suppress(UnreadableFileError):
        return MediaFile(os.fsdecode(path), id3v23=True)  # cars often know no later ID3
    return None


def device_cover(library: Library, track: Track) -> bytes | None:
    """The track's cover as JPEG or PNG, made smaller if it is huge."""
    for data in cover_pictures(track, library):
        if data.startswith(_PICTURE_SIGNATURES) and len(data) <= _MAX_COVER_BYTES:
            return data
        from musrec_desktop.metadata.ffmpeg import as_jpeg

        if jpeg := as_jpeg(data, _MAX_COVER_PIXELS):
            return jpeg
    return None
