"""What a set of tags is about: a song, an album or an artist, whichever files hold it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from musrec_desktop.library.tracks import Track
from musrec_desktop.text import fold

Scope = Literal["song", "album", "artist"]

_GUEST = re.compile(r"\s+[(\[]?(?:feat\.?|ft\.|featuring)\s+(.*?)[)\]]?$", re.IGNORECASE)
_NOBODY = {
    "",
    "unknown",
    "unknown artist",
    "[unknown]",
    "<unknown>",
    "various",
    "various artists",
    "va",
}


class Subject(NamedTuple):
    scope: Scope
    artist: str
    title: str = ""

    @property
    def key(self) -> str:
        """The same for every spelling of the names."""
        return f"{self.scope}\n{fold(self.artist)}\n{fold(self.title)}"


def subjects_of(track: Track) -> list[Subject]:
    """Narrowest first."""
    names = list(dict.fromkeys([track.artist, *credited_artists(track.artist_lines)]))
    subjects = [Subject("song", name, track.title) for name in names]
    if album := album_subject(track):
        subjects.append(album)
    return subjects + [Subject("artist", name) for name in names if name]


def album_subject(track: Track) -> Subject | None:
    return (
        Subject("album", track.album_artist or main_artist(track), track.album)
        if track.album
        else None
    )


def main_artist(track: Track) -> str:
    return first_credit(track.artist_lines)


def first_credit(artist_lines: str) -> str:
    return next(iter(credited_artists(artist_lines)), "")


def artist_key(name: str) -> str:
    return fold(name).removeprefix("the ")


@lru_cache(maxsize=50_000)
def credited_artists(artist_lines: str) -> tuple[str, ...]:
    """Splits at "feat." and ";" only: AC/DC and Earth, Wind & Fire are one artist each."""
    parts = (part for line in re.split(r"[\n;]", artist_lines) for part in _GUEST.split(line))
    return tuple(name for part in parts if (name := part.strip()))


def without_guests(name: str) -> str:
    return _GUEST.sub("", name)


def is_somebody(artist: str) -> bool:
    return fold(artist) not in _NOBODY


@lru_cache(maxsize=50_000)
def sort_key(name: str) -> bytes:
    """The Beatles go under B, and the nameless last."""
    return artist_key(name).encode() if is_somebody(name) else b"\xff"
