"""A track's cover picture."""

import os
from collections.abc import Iterator

from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.covers import cover_candidates


def cover_key(track: Track) -> str:
    """A key for the track's cover, which the tracks of one album in one folder share."""
    return ascii((os.path.dirname(track.path), track.album or track.id))


def cover_pictures(track: Track) -> Iterator[bytes]:
    """Encoded pictures, best first. The caller takes the first that it can decode."""
    return cover_candidates(track.path, track.album)
