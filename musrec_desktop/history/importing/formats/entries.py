"""What another program's file says, in one form for all programs."""

import math
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

from musrec_desktop.errors import UserError
from musrec_desktop.files import path_of_uri

Number = TypeVar("Number", int, float)

MAX_MEGABYTES = 500
MAX_ROWS = 2_000_000
_MAX_COUNT = 1_000_000
_MAX_NAME = 500
# Programs write a day in 1904 or 1970 for "never", and Last.fm counts undated plays up from 0.
_EARLIEST = 365 * 86_400
_CLOCK_SLACK_SECONDS = 86_400
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can hold one, but UTF-8 cannot
_folder_of_uri = lru_cache(maxsize=1000)(path_of_uri)


class Song(NamedTuple):
    """What a track is recognised by. Empty text and zero mean unknown."""

    path: str = ""
    artist: str = ""
    title: str = ""
    album: str = ""
    duration: float = 0.0
    start: float | None = None  # seconds into the file, if a CUE sheet cuts it
    recording_mbid: str = ""

    def __str__(self) -> str:
        names = " - ".join(filter(None, (self.artist, self.title)))
        return names or self.path or self.recording_mbid


class Totals(NamedTuple):
    """A song's history in another program. Zero means unknown; times are seconds since 1970."""

    plays: int = 0
    skips: int = 0
    rating: float = 0.0  # up to 1
    loved: bool = False
    loved_at: int = 0
    added_at: int = 0
    last_played: int = 0


class ForeignPlaylist(NamedTuple):
    name: str
    songs: list[Song]


@dataclass
class History:
    """All that a file holds: players' totals for each track, or services' time of each play."""

    program: str
    totals: list[tuple[Song, Totals]] = field(default_factory=list)
    scrobbles: dict[Song, list[int]] = field(default_factory=dict)  # a time is 0 if unknown
    playlists: list[ForeignPlaylist] = field(default_factory=list)
    smart_playlists: int = 0  # left out, since the file does not list their tracks
    impossible_values: int = 0  # left out
    rows: int = 0

    def parsed(self, parse: Callable[..., Number], *arguments: Any) -> Number:
        """What `parse` returns. An impossible value is counted, and reads as 0 for unknown."""
        try:
            return parse(*arguments)
        except (OverflowError, TypeError, ValueError):
            self.impossible_values += 1
            return 0

    def add_totals(self, song: Song, totals: Totals) -> None:
        self._count(1)
        self.totals.append((song, totals))

    def add_scrobble(self, song: Song, started_at: int) -> None:
        self._count(1)
        self.scrobbles.setdefault(song, []).append(started_at)

    def add_playlist(self, name: str, songs: Iterable[Song]) -> None:
        self.playlists.append(ForeignPlaylist(as_name(name), list(songs)))
        self._count(1 + len(self.playlists[-1].songs))

    def _count(self, rows: int) -> None:
        self.rows += rows
        if self.rows > MAX_ROWS:
            raise UserError(f"it is over the limit of {MAX_ROWS:,} rows")


def as_name(value: object) -> str:
    name = "" if value is None else str(value)[:_MAX_NAME]
    return name if name.isascii() else _HALF_A_CHARACTER.sub("", name)


def as_path(location: str | None) -> str:
    if not location:
        return ""
    if location[:5].lower() != "file:":
        return location
    # Unquoting is slow, but most escapes are spaces, or in a folder that came just before.
    folder, slash, name = location.replace("%20", " ").rpartition("/")
    return _folder_of_uri(folder + slash) + unquote(name, errors="surrogateescape")


def as_count(value: str | float | None) -> int:
    if not value:
        return 0
    if not (count := float(value)) <= _MAX_COUNT:
        raise ValueError(f"{count:.0f} is no count of plays")
    return int(max(0, count))


def as_seconds(value: str | float | None, units_a_second: float = 1) -> float:
    if not math.isfinite(length := float(value or 0)):
        raise ValueError(f"{length} is no length")
    return max(0.0, length) / units_a_second


def as_rating(value: str | float | None, full: int) -> float:
    if not value:
        return 0.0
    if not (rating := float(value)) <= full:
        raise ValueError(f"the rating {rating:g} is above {full}")
    return round(max(0.0, rating) / full, 2)


def as_time(seconds: str | float | None) -> int:
    """A time in whole seconds, or 0 if it cannot be true."""
    moment = float(seconds or 0)
    return int(moment) if _EARLIEST < moment < time.time() + _CLOCK_SLACK_SECONDS else 0
