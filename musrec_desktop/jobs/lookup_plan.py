"""What to ask a tag service, in which order, and under which spellings."""

from collections.abc import Iterable
from typing import NamedTuple

from musrec_desktop.library.kinds import plain_title
from musrec_desktop.library.metadata import without_disc
from musrec_desktop.library.subjects import Subject, album_subject, is_somebody, main_artist
from musrec_desktop.library.tracks import Track

_WIDEST_FIRST = ("artist", "album", "song")
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2010", "''\"\"-")


class Lookup(NamedTuple):
    subject: Subject
    track: Track  # one that it is about


def lookups_for(tracks: Iterable[Track], done: set[str]) -> list[Lookup]:
    """Artists first, since a few of them tag the whole library. `done` holds subjects' keys."""
    found: dict[str, Lookup] = {}
    for track in tracks:
        artist = main_artist(track)
        for subject in (
            Subject("artist", artist),
            album_subject(track),
            Subject("song", artist, track.title),
        ):
            if subject and track.status != "failed" and is_somebody(subject.artist):
                found.setdefault(subject.key, Lookup(subject, track))
    wanted = (lookup for key, lookup in found.items() if key not in done)
    return sorted(wanted, key=lambda lookup: _WIDEST_FIRST.index(lookup.subject.scope))


def spellings(subject: Subject) -> list[tuple[str, str]]:
    """(artist, title) as written, then as a service is likelier to know them."""
    _, artist, title = subject
    straight = artist.translate(_STRAIGHT), title.translate(_STRAIGHT)
    plain = straight[0], plain_title(without_disc(straight[1]))
    curly = plain[0].replace("'", "\u2019"), plain[1].replace("'", "\u2019")
    return list(dict.fromkeys([(artist, title), straight, plain, curly]))
