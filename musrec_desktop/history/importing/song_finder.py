"""Finding the track that another program means: by path, by the path's end, or by names."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from musrec_desktop.history.importing.formats.entries import Song
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.paths import PathEndings
from musrec_desktop.library.spellings import all_spellings, respelt_credit
from musrec_desktop.library.stand_ins import IS_LISTED
from musrec_desktop.metadata.names import (
    artist_key,
    first_credit,
    is_somebody,
    song_name,
    without_guests,
)
from musrec_desktop.text import fold_uncached

_SAME_LENGTH_SECONDS = 5
_SAME_START_SECONDS = 1
# Shops add these to the title of the same recording. "Live" and "Remix" name another.
_SAME_RECORDING = r"remaster|deluxe|bonus|explicit|album version"
_EDITION = re.compile(
    rf"\s*[(\[][^()\[\]]*(?:{_SAME_RECORDING})[^()\[\]]*[)\]]| - [^-]*(?:{_SAME_RECORDING})[^-]*$"
)
_NOT_LETTERS = re.compile(r"[\W_]+")


class MatchedBy(StrEnum):
    """How a song was matched, in the words that the user reads."""

    PATH = "path"
    ENDING = "end of path"
    NAMES = "names"


class Candidate(NamedTuple):
    id: int
    path: str
    artist_lines: str
    title: str
    album: str
    duration: float
    start: float
    recording_mbid: str
    is_offline: bool


class Match(NamedTuple):
    track: Candidate
    by: MatchedBy


class SongFinder:
    """Finds other programs' songs in the library. Each index is made when first needed."""

    def __init__(self, library: Library) -> None:
        rows = library.rows(
            "SELECT tracks.id, CAST(roots.path || files.path AS BLOB), artist_lines, title, album, "
            "tracks.duration, start, recording_mbid, presence = 'offline' FROM tracks "
            "JOIN files ON files.id = file_id JOIN roots ON roots.id = root_id "
            f"WHERE {IS_LISTED} ORDER BY tracks.id"
        )
        self.tracks = {row[0]: Candidate(row[0], os.fsdecode(row[1]), *row[2:]) for row in rows}
        self._by_title: dict[str, dict[str, list[Candidate]]] = {}
        self._spellings = all_spellings(library)
        self.found: dict[Song, Match | None] = {}  # all that was asked for

    def find(self, song: Song) -> Match | None:
        if song not in self.found:
            artist = respelt_credit(song.artist, self._spellings)
            self.found[song] = self._match(song._replace(artist=artist))
        return self.found[song]

    def _match(self, song: Song) -> Match | None:
        if song.path and "://" not in song.path:
            if track := _span_of(song, self._by_path.get(song.path.replace("/", os.sep), ())):
                return Match(track, MatchedBy.PATH)
            if track := self._by_ending(song):
                return Match(track, MatchedBy.ENDING)
        if track := self._by_names(song):
            return Match(track, MatchedBy.NAMES)
        return None

    def _by_ending(self, song: Song) -> Candidate | None:
        """The one track with this path's ending. A short one needs names or length to agree."""
        length, paths = self._endings.longest(song.path)
        if len(paths) != 1 or not (track := _span_of(song, self._by_path[paths[0]])):
            return None
        if length > 2:
            return track
        as_long = bool(song.duration) and _is_as_long(song, track)
        if not (is_somebody(song.artist) and is_somebody(track.artist_lines)):
            return track if as_long or (length > 1 and not song.duration) else None
        same_artist = _artist(song.artist) == _artist(track.artist_lines)
        same_title = _title(song.title) == _title(track.title)
        return track if same_artist + same_title + as_long > 1 else None

    def _by_names(self, song: Song) -> Candidate | None:
        """The track with these names: of several, that on the same album, or nearest in length."""
        if (same := self._by_spelling.get((song.artist, song.title, song.album))) and _is_as_long(
            song, same
        ):
            return same
        found = (song.recording_mbid and self._by_mbid.get(song.recording_mbid)) or [
            track
            for track in self._titles_of(_artist(song.artist)).get(_title(song.title), ())
            if _is_as_long(song, track)
            # "Intro" names a song only together with its album.
            and (_album(song.album) == _album(track.album) or song_name(song.artist, song.title))
        ]
        if len(found) < 2:
            return found[0] if found else None
        return min(
            found,
            key=lambda track: (
                _album(song.album) != _album(track.album),
                song.title != track.title,
                track.is_offline,
                song.duration and abs(song.duration - track.duration),
            ),
        )

    def _titles_of(self, artist: str) -> dict[str, list[Candidate]]:
        if artist not in self._by_title:
            titles = self._by_title[artist] = defaultdict(list)
            for track in self._by_artist.get(artist, ()):
                titles[_title(track.title)].append(track)
        return self._by_title[artist]

    def _grouped(self, key: Callable[[Candidate], str]) -> dict[str, list[Candidate]]:
        index = defaultdict(list)
        for track in self.tracks.values():
            index[key(track)].append(track)
        return index

    @cached_property
    def _by_path(self) -> dict[str, list[Candidate]]:
        return self._grouped(attrgetter("path"))

    @cached_property
    def _endings(self) -> PathEndings:
        return PathEndings(self._by_path)

    @cached_property
    def _by_mbid(self) -> dict[str, list[Candidate]]:
        return self._grouped(attrgetter("recording_mbid"))

    @cached_property
    def _by_spelling(self) -> dict[tuple[str, ...], Candidate | None]:
        """Tracks by their exact artist, title and album; None where several share them."""
        index: dict[tuple[str, ...], Candidate | None] = {}
        for track in self.tracks.values():
            names = track.artist_lines, track.title, track.album
            if is_somebody(track.artist_lines):
                index[names] = None if names in index else track
        return index

    @cached_property
    def _by_artist(self) -> dict[str, list[Candidate]]:
        index = defaultdict(list)
        for track in self.tracks.values():
            for artist in _spellings(track.artist_lines):
                index[artist].append(track)
        return index


def names_of(track: Candidate) -> tuple[str, str]:
    """The track's artist and title, in a form that copies of a song share."""
    return _artist(track.artist_lines), _title(track.title)


def _span_of(song: Song, tracks: Sequence[Candidate]) -> Candidate | None:
    """The track of one file that the song means. A whole image is none of its tracks."""
    if (start := song.start) is None:
        return tracks[0] if len(tracks) == 1 else None
    near = (track for track in tracks if abs(track.start - start) < _SAME_START_SECONDS)
    return next((track for track in near if len(tracks) > 1 or _is_as_long(song, track)), None)


def _is_as_long(song: Song, track: Candidate) -> bool:
    known = song.duration and track.duration
    return not known or abs(song.duration - track.duration) <= _SAME_LENGTH_SECONDS


@lru_cache(maxsize=50_000)
def _artist(credit: str) -> str:
    return _letters(artist_key(first_credit(credit)))


@lru_cache(maxsize=50_000)
def _spellings(artist_lines: str) -> frozenset[str]:
    """The ways that other programs credit a track: its first artist, or all of them."""
    if not is_somebody(artist_lines):
        return frozenset()
    return frozenset([_artist(artist_lines), _artist(artist_lines.replace("\n", " "))])


def _title(title: str) -> str:
    title = fold_uncached(title)
    if "(" in title or "[" in title or " - " in title or " f" in title:  # most need no searching
        title = without_guests(_EDITION.sub("", title)) or title
    return _letters(title)


_album = lru_cache(maxsize=50_000)(_title)


def _letters(folded: str) -> str:
    """The text without punctuation or "and", since some exports drop them."""
    return _NOT_LETTERS.sub("", folded.replace(" and ", " ")) or folded
