"""ReplayGain."""

from collections.abc import Sequence

from musrec_desktop.library.fields import Track

_LEAST_DB, _MOST_DB = -40.0, 20.0


def replay_gain(track: Track, around: Sequence[Track]) -> float:
    """A factor: the album's while its tracks play together, or else the track's own."""
    in_album = track.album and any(
        other.album == track.album and other.id != track.id for other in around
    )
    gains = (
        (track.album_gain, track.track_gain) if in_album else (track.track_gain, track.album_gain)
    )
    decibels = next((gain for gain in gains if gain is not None), 0.0)
    return float(10 ** (min(_MOST_DB, max(_LEAST_DB, decibels)) / 20))
