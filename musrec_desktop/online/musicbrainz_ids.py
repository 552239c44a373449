"""The MusicBrainz ids that a track's file has."""

import re
from typing import NamedTuple

from musrec_desktop.library.database import Library

_MBID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class MusicBrainzIds(NamedTuple):
    recording: str
    artist: str


def musicbrainz_ids(library: Library, track_id: int) -> MusicBrainzIds:
    """The file's ids. A malformed one, which would spoil a whole request, is empty."""
    query = "SELECT recording_mbid, artist_mbid FROM tracks WHERE id = ?"
    texts = library.rows(query, [track_id]).fetchone() or ("", "")
    return MusicBrainzIds._make(map(valid_mbid, texts))


def valid_mbid(text: str) -> str:
    """The id that the text starts with, or ""."""
    return found[0] if (found := _MBID.match(text.lower())) else ""
