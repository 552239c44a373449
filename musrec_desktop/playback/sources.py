"""How a track of the queue should sound: its span, its gain and its crossfade."""

from typing import NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.playback.albums import same_album
from musrec_desktop.playback.gain import playback_gain
from musrec_desktop.playback.messages import Source, Span

LONGEST_CROSSFADE = 12  # seconds


class Entry(NamedTuple):
    track: Track
    in_album: bool = False  # it plays beside another track of its album


def span_of(track: Track) -> Span:
    return Span(track.path, track.start, track.end)


def source_of(catalogue: Catalogue, entry: Entry, *, levelled: bool) -> Source:
    if not levelled:
        return Source(span_of(entry.track))
    track = entry.track
    gain = 10 ** (playback_gain(catalogue, track, by_album=entry.in_album) / 20)
    is_measured = track.track_gain is None and track.album_gain is None
    # Loudness is measured for one speaker to a channel, and mono plays on two.
    return Source(span_of(track), gain, mono_gain=0.5**0.5 if is_measured else 1.0)


def may_crossfade(first: Entry, second: Entry) -> bool:
    """Not inside an album, nor from one whole album into the next."""
    return not same_album(first.track, second.track) and not (first.in_album and second.in_album)
