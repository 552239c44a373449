"""A track's cover picture."""

import os
from collections.abc import Iterator

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.covers import cover_candidates


def cover_key(track: Track) -> str:
    """A key for the track's cover, which the tracks of one album in one folder share."""
    return ascii((os.path.dirname(track.path), track.album or track.id, track.cover_id))


def chosen_cover(library: Library, track: Track) -> bytes | None:
    """The JPEG that the owner chose or fetched for the track, if any."""
    query = "SELECT image FROM covers WHERE id = ?"
    return library.value(query, [track.cover_id]) if track.cover_id else None


def cover_pictures(track: Track, library: Library) -> Iterator[bytes]:
    """Encoded pictures, best first. The caller takes the first that it can decode."""
    if chosen := chosen_cover(library, track):
        yield chosen
    yield from cover_candidates(track.path, track.album)
