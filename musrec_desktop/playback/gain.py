"""Bringing every track to ReplayGain's reference loudness of -18 LUFS. Gains are in dB."""

import math
from collections.abc import Sequence

import numpy as np

from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.playback.albums import album_tracks

_LEAST, _MOST = -40.0, 20.0
_TRACKS_SAMPLED = 1000


def playback_gain(catalogue: Catalogue, track: Track, *, by_album: bool) -> float:
    """By album, all its tracks get one gain and so keep their differences."""
    gain = track.album_gain if by_album else track.gain
    if gain is None and by_album:
        gain = _album_gain(album_tracks(catalogue, track))
    return _limited(_typical_gain(catalogue) if gain is None else gain)


def _limited(gain: float) -> float:
    return min(_MOST, max(_LEAST, gain))


def _album_gain(tracks: Sequence[Track]) -> float | None:
    """For the album's mean power, in which each track counts by its length."""
    known = [(_limited(one.gain), one.duration or 1) for one in tracks if one.gain is not None]
    if not known:
        return None
    energy = sum(seconds * 10 ** (-gain / 10) for gain, seconds in known)
    return -10 * math.log10(energy / sum(seconds for _, seconds in known))


def _typical_gain(catalogue: Catalogue) -> float:
    """For a track that is not analysed yet, which at no gain would be far louder than the rest."""
    gains = catalogue.numbers["gain"]
    known = gains[~np.isnan(gains)]
    return float(np.median(known[:: 1 + len(known) // _TRACKS_SAMPLED])) if len(known) else 0.0
