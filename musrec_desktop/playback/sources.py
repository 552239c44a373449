"""How a track of the queue should sound: its span, its gain and its crossfade."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.playback.messages import Source, Span
from musrec_desktop.playback.queue import PlayQueue

LONGEST_CROSSFADE = 12  # seconds
_MIN_GAIN_DB = -40.0
_MAX_GAIN_DB = 20.0
_TRACKS_FOR_MEDIAN_GAIN = 1000
_MAX_ALBUM_TRACKS = 200  # thousands of tracks may be on an "Unknown Album"


class QueuedTrack(NamedTuple):
    track: Track
    in_album: bool = False  # it plays beside another track of its album


def span_of(track: Track) -> Span:
    return Span(track.path, track.start, track.end, track.pre_emphasis)


def source_of(catalogue: Catalogue, entry: QueuedTrack, *, levelled: bool) -> Source:
    if not levelled:
        return Source(span_of(entry.track))
    track = entry.track
    gain = 10 ** (playback_gain(catalogue, track, by_album=entry.in_album) / 20)
    is_measured = track.track_gain is None and track.album_gain is None
    # Loudness is measured for one speaker to a channel, and mono plays on two.
    return Source(span_of(track), gain, mono_gain=0.5**0.5 if is_measured else 1.0)


def may_crossfade(first: QueuedTrack, second: QueuedTrack) -> bool:
    """Whether two tracks may overlap: not within an album, nor from one album into the next."""
    return not same_album(first.track, second.track) and not (first.in_album and second.in_album)


def playback_gain(catalogue: Catalogue, track: Track, *, by_album: bool) -> float:
    """The gain in dB to ReplayGain's -18 LUFS. `by_album` gives a whole album one gain."""
    gain = track.album_gain if by_album else track.gain
    if gain is None and by_album:
        gain = _album_gain(album_tracks(catalogue, track))
    return _limited(_typical_gain(catalogue) if gain is None else gain)


def _limited(gain: float) -> float:
    return min(_MAX_GAIN_DB, max(_MIN_GAIN_DB, gain))


def _album_gain(tracks: Sequence[Track]) -> float | None:
    gains, seconds = np.array([(one.gain, one.duration) for one in tracks], float).T
    (gain,) = mean_gains(gains, seconds, np.zeros(len(tracks), np.int64)).tolist()
    return None if math.isnan(gain) else float(gain)


def mean_gains(gains: Floats, seconds: Floats, albums: Ints) -> Floats:
    """Each album's gain in dB for its tracks' mean power, weighted by length. NaN is unknown."""
    weights = np.where(seconds > 0, seconds, 1) * ~np.isnan(gains)
    powers = 10 ** (-np.nan_to_num(gains).clip(_MIN_GAIN_DB, _MAX_GAIN_DB) / 10)
    with np.errstate(invalid="ignore"):
        means = np.bincount(albums, weights * powers) / np.bincount(albums, weights)
    return np.asarray(-10 * np.log10(means))


def _typical_gain(catalogue: Catalogue) -> float:
    """The library's median gain in dB, for a track that has not been analysed yet."""
    gains = catalogue.numbers["gain"]
    known = gains[~np.isnan(gains)]
    return (
        float(np.median(known[:: 1 + len(known) // _TRACKS_FOR_MEDIAN_GAIN])) if len(known) else 0.0
    )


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
    nearest = rows[max(0, at - _MAX_ALBUM_TRACKS // 2) : at + _MAX_ALBUM_TRACKS // 2]
    return [other for other in catalogue.at(nearest) if same_album(other, track)]
