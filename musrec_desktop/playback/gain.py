"""Bringing every track to ReplayGain's reference loudness of -18 LUFS."""

import math
from collections.abc import Sequence

from musrec_desktop.library.fields import Track

_LEAST_DB, _MOST_DB = -40.0, 20.0


def gain_db(track: Track, album: Sequence[Track] = ()) -> float:
    """With the tracks of its `album`, they all get one gain and keep their differences."""
    own = _own_gain(track)
    gains = [track.album_gain, _album_gain(album), own] if album else [own, track.album_gain]
    return min(_MOST_DB, max(_LEAST_DB, next((one for one in gains if one is not None), 0.0)))


def _own_gain(track: Track) -> float | None:
    return track.track_gain


def _album_gain(tracks: Sequence[Track]) -> float | None:
    """For the album's mean power, in which each track counts by its length."""
    known = [
        (min(_MOST_DB, max(_LEAST_DB, gain)), track.duration or 1)
        for track in tracks
        if (gain := _own_gain(track)) is not None
    ]
    if not known:
        return None
    energy = sum(seconds * 10 ** (-gain / 10) for gain, seconds in known)
    return -10 * math.log10(energy / sum(seconds for _, seconds in known))
