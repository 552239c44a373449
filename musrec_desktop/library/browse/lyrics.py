"""A track's lyrics."""

from typing import NamedTuple

from musrec_desktop.library.fields import Track


class Lyrics(NamedTuple):
    lines: tuple[str, ...] = ()
    starts_ms: tuple[int, ...] = ()  # of each line, from the track's start; empty if not timed


def lyrics_of(track: Track) -> Lyrics:
    """The track's lyrics. One that is part of a file gets only the timed lines in its part."""
    from musrec_desktop.metadata.lyrics import read_lyrics  # mutagen would slow the window's start

    lines = read_lyrics(track.path)
    first, last = round(1000 * track.start), 1000 * (track.end or float("inf"))
    timed = [(ms - first, text) for ms, text in lines if ms is not None and first <= ms < last]
    if timed or track.start or track.end:
        return Lyrics(tuple(text for _, text in timed), tuple(ms for ms, _ in timed))
    return Lyrics(tuple(line.text for line in lines))
