"""Telling when tracks play as an album, which keeps its own levels and joins."""

import numpy as np

from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.playback.queue import PlayQueue

_MOST_NAMESAKES = 200  # thousands of tracks may be on an "Unknown Album"


def same_album(one: Track, other: Track) -> bool:
    if one.path == other.path:
        return True
    if not one.album or without_disc(one.album) != without_disc(other.album):
        return False
    owner, other_owner = (track.album_artist or track.artist_lines for track in (one, other))
    return owner == other_owner or album_folder(one.path) == album_folder(other.path)


def plays_in_album(catalogue: Catalogue, queue: PlayQueue, row: int) -> bool:
    """Whether the track before or after this row of the queue is another of its album."""
    track = catalogue.get(queue.ids[row])
    around = map(catalogue.get, queue.ids[max(0, row - 1) : row + 2])
    return bool(track and any(one and one != track and same_album(one, track) for one in around))


def album_tracks(catalogue: Catalogue, track: Track) -> list[Track]:
    row, names = catalogue.rows_of([track.id])[0], catalogue.texts["album"].codes
    rows = np.flatnonzero(names == names[row])
    at = int(rows.searchsorted(row))
    nearest = rows[max(0, at - _MOST_NAMESAKES // 2) : at + _MOST_NAMESAKES // 2]
    return [other for other in catalogue.at(nearest) if same_album(other, track)]
