"""A track's fields. This one table drives the catalogue, columns, sorting, queries and JSON."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from math import inf
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

from musrec_desktop.library.search.intervals import (
    Interval,
    Reader,
    lengths,
    numbers,
    times,
    years,
    yes_or_no,
)
from musrec_desktop.metadata.names import credited_artists
from musrec_desktop.text import clock, day, iso_time, joined_lines

Status = Literal["ready", "pending", "failed", "offline"]
PLACE_IN_ALBUM = "place in album"  # sorts like a field, by `in_playing_order`


class Opinion(IntEnum):
    BANNED = -1
    NONE = 0
    LOVED = 1


@dataclass(frozen=True)
class Column:
    """How the table of tracks shows a field."""

    title: str
    width: int
    show: Callable[[Any], str] = str  # formats a value that is known
    menu_title: str = ""  # if it differs from the title
    hidden: bool = False  # until the user asks for it


@dataclass(frozen=True)
class Prefix:
    """A name that may stand before a colon in a query, with its help."""

    name: str
    title: str
    meaning: str
    examples: tuple[str, ...]  # of values
    interval: Reader | None = None  # parses the value, if the field is a number
    zero_is_unknown: bool = False

    @property
    def is_yes_or_no(self) -> bool:
        return self.examples == _YES_NO


@dataclass(frozen=True)
class Field:
    dtype: str = ""  # numpy's, for a number; empty for text
    sql: str = ""  # by default, the column of `tracks` that has the field's name
    key: str = ""  # its name in settings and JSON; by default the field's own
    column: Column | None = None
    sorted_by: tuple[str, ...] = ()  # by default, the field alone
    sort_name_in: str = ""  # the field in which files say how this one sorts
    # The prefixes that search it. A name refers to another field's, and "" to plain words.
    queries: tuple[Prefix | str, ...] = ()
    json: Callable[[Any], object] | None = None  # converts it for `list --json`
    json_key: str = ""  # if it differs from `key`
    nullable: bool = False  # a number that may be None, which the catalogue holds as NaN
    linked: bool = False  # a stand-in's value includes those of its missing tracks
    volatile: bool = False  # it changes often, and plays no part in grouping albums or artists
    measured_in: str = ""  # the column of `tracks` that analysis stores it in

    def is_searched_by(self, prefix: str) -> bool:
        return any(getattr(one, "name", one) == prefix for one in self.queries)


def _or_null(value: object) -> object:
    return value or None


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 2)


def _measure(name: str, column: Column, *queries: Prefix, sql: str = "") -> Field:
    """A number that analysis gives under this name, and stores in the column of that name."""
    return Field(
        "f4",
        sql,
        column=replace(column, hidden=True),
        queries=queries,
        json=lambda level: None if level is None else round(level),
        nullable=True,
        volatile=True,
        measured_in=name,
    )


_WHOLE = "{:.0f}".format
_PERCENT = numbers(100)
_YES_NO = ("yes", "no")
SUNG_FROM = 49.5  # the level of `vocals` from which a track counts as sung
_STATUS = """CASE
    WHEN presence != 'present' THEN 'offline'
    WHEN problem IS NULL THEN 'pending'
    WHEN problem != '' THEN 'failed'
    ELSE 'ready'
END"""
# A file's count and an imported one are both other players', and mostly of the same plays.
_PLAYS = "tracks.plays + max(file_plays, imported_plays)"
_SKIPS = "skips + imported_skips"
_STARS = "round(10 * coalesce(own_rating, imported_rating, tracks.rating)) / 2"


class Track(NamedTuple):
    """A track of the library. Empty text and 0 mean unknown; `_lines` have a value a line."""

    # fmt: off
    id: Annotated[int, Field("i8", json=int)]
    path: Annotated[bytes, Field(
        sql="CAST(roots.path || files.path AS BLOB)", json=os.fsdecode,
        queries=(Prefix("path", "Path", "in the file's path", ("/bootlegs/",)),
                 Prefix("format", "Format", "the file's ending", ("flac", "lossless", "mp3"))))]
    disc: Annotated[int, Field("i2", json=_or_null)]
    number: Annotated[int, Field(
        "i2", column=Column("#", 40, menu_title="Track number", hidden=True), json=_or_null,
        sorted_by=("disc", "side", "number"))]
    title: Annotated[str, Field(
        column=Column("Title", 300), json=str,
        queries=("", Prefix("title", "Title", "letters in the title", ("canada",))))]
    artist_lines: Annotated[str, Field(
        key="artist", column=Column("Artist", 200, joined_lines), json=joined_lines,
        sorted_by=("artist_lines", "album", PLACE_IN_ALBUM), sort_name_in="artist_sort",
        queries=("", Prefix(
            "artist", "Artist", "in the artist or album artist", ('"pink floyd"',))))]
    album: Annotated[str, Field(
        column=Column("Album", 200), json=str, sorted_by=("album", PLACE_IN_ALBUM),
        queries=("", Prefix("album", "Album", "in the album", ("trust",))))]
    album_artist: Annotated[str, Field(
        json=_or_null,
        queries=("", "artist", Prefix(
            "albumartist", "Album artist", "in the album artist", ("various",))))]
    composer: Annotated[str, Field(
        column=Column("Composer", 170, hidden=True), json=_or_null,
        sorted_by=("composer", "album", PLACE_IN_ALBUM), sort_name_in="composer_sort",
        queries=("", Prefix("composer", "Composer", "in the composer", ("bach",))))]
    work: Annotated[str, Field(
        column=Column("Work", 200, hidden=True),
        queries=("", Prefix("work", "Work", "in the work", ("requiem",))))]
    genre_lines: Annotated[str, Field(
        key="genre", column=Column("Genre", 130, joined_lines, hidden=True),
        json=lambda lines: lines.splitlines() or None, json_key="genres",
        queries=(Prefix("genre", "Genre", "in the file's genre", ("rock",)),))]
    year: Annotated[int, Field(
        "i2", column=Column("Year", 58, hidden=True), json=_or_null,
        queries=(Prefix("year", "Year", "the year of first release", ("1990-1999", "90s", "<1970"),
                        years, zero_is_unknown=True),))]
    rating: Annotated[float, Field(  # up to 5 stars, in halves
        "f4", _STARS, column=Column("Rating", 96, lambda stars: f"{stars:g} of 5 stars"),
        json=_or_null, linked=True, volatile=True,
        queries=(Prefix("rating", "Rating", "stars; 0 is unrated", (">=4", "0"),
                        numbers(5, 0.5)),))]
    plays: Annotated[int, Field(
        "i4", _PLAYS, column=Column("Plays", 58, hidden=True), json=int, linked=True, volatile=True,
        queries=(Prefix("plays", "Plays", "times played", ("0", ">10"), numbers()),))]
    skips: Annotated[int, Field(
        "i4", _SKIPS, column=Column("Skips", 58, hidden=True), linked=True, volatile=True,
        queries=(Prefix("skips", "Skips", "times skipped", ("0", ">2"), numbers()),))]
    last_played: Annotated[int, Field(  # seconds since 1970
        "i8", column=Column("Last played", 104, day, hidden=True), json=iso_time,
        linked=True, volatile=True,
        queries=(Prefix("played", "Last played", "how long ago (h, d, w, m, y), when, or never",
                        (">1y", "today", "never"), times),))]
    added: Annotated[int, Field(
        "i8", "added_at", column=Column("Added", 104, day, "Date added", hidden=True),
        json=iso_time, linked=True, volatile=True,
        queries=(Prefix("added", "Added", "how long ago, or when", ("<30d", "2024-05"), times),))]
    duration: Annotated[float, Field(
        "f8", column=Column("Time", 66, clock), json=lambda time: round(time, 3),
        queries=(Prefix("length", "Length", "how long it is", ("<5m", "2:30-4:00"),
                        lengths, zero_is_unknown=True),))]
    bpm: Annotated[float | None, Field(
        "f8", "coalesce(bpm, guided_bpm, measured_bpm)",
        column=Column("BPM", 68, _WHOLE, hidden=True),
        json=_rounded, nullable=True, volatile=True, measured_in="measured_bpm",
        queries=(Prefix("bpm", "Tempo", "beats a minute", ("150-170", "<90"),
                        numbers(999), zero_is_unknown=True),))]
    energy: Annotated[float | None, _measure(
        "energy", Column("Energy", 68, _WHOLE),
        Prefix("energy", "Energy", "0, calm, to 100", (">70", "<30"), _PERCENT))]
    valence: Annotated[float | None, _measure(
        "valence", Column("Valence", 68, _WHOLE),
        Prefix("valence", "Mood", "0, sad, to 100, happy", ("<30", ">70"), _PERCENT))]
    vocals: Annotated[float | None, _measure(
        "vocals", Column("Vocals", 68, _WHOLE),
        Prefix("vocals", "Vocals", "whether it is sung, or 0 to 100", _YES_NO,
               yes_or_no(Interval(SUNG_FROM, inf), Interval(-inf, SUNG_FROM), _PERCENT)),
        sql="coalesce(guided_vocals, vocals)")]
    loudness: Annotated[float | None, Field(  # in LUFS
        "f8", column=Column("Loudness", 96, "{:.1f} LUFS".format, hidden=True),
        nullable=True, volatile=True, measured_in="loudness")]
    gain: Annotated[float | None, Field(  # in dB, to ReplayGain's reference
        "f8", "coalesce(track_gain, album_gain, -18 - loudness)", json=_rounded,
        nullable=True, volatile=True)]
    release_year: Annotated[int, Field(  # `year` is of the original
        "i2", queries=(Prefix("released", "Released", "the year of this edition", ("2011",),
                              years, zero_is_unknown=True),))]
    side: Annotated[str, Field()]  # of a record
    disc_subtitle: Annotated[str, Field()]
    artist_names: Annotated[str, Field()]  # those in a joint credit, if the file lists them
    artist_sort: Annotated[str, Field()]
    album_artist_sort: Annotated[str, Field()]
    composer_sort: Annotated[str, Field()]
    album_sort: Annotated[str, Field()]
    title_sort: Annotated[str, Field()]
    album_artist_names: Annotated[str, Field()]  # as `artist_names`
    is_track_zero: Annotated[bool, Field("?")]  # `number` is a stated 0, and not unknown
    pre_emphasis: Annotated[bool, Field("?")]  # its treble must be lowered to play it
    artist_as_spelt: Annotated[str, Field(queries=("", "artist"))]  # if shown otherwise
    namesake: Annotated[str, Field()]  # its artist's id, if a larger artist has the same name
    cover_id: Annotated[int, Field(  # of a cover that the owner chose or fetched
        "i4", "coalesce(cover_id, 0)", linked=True, volatile=True)]
    artist_mbid: Annotated[str, Field()]
    album_mbid: Annotated[str, Field()]
    start: Annotated[float, Field("f8", json=lambda time: round(time, 3))]  # seconds into the file
    end: Annotated[float | None, Field("f8", nullable=True)]  # None for the end of the file
    cue_track: Annotated[str, Field()]  # its number in a CUE sheet; empty for a whole file
    guessed: Annotated[int, Field("i1")]  # 1 if its names were read from its path
    track_gain: Annotated[float | None, Field("f8", nullable=True)]
    album_gain: Annotated[float | None, Field("f8", nullable=True)]
    opinion: Annotated[int, Field(
        "i1", "coalesce(own_opinion, imported_love)", key="loved",
        json=lambda opinion: opinion == Opinion.LOVED, linked=True, volatile=True,
        queries=(Prefix("loved", "Loved", "whether you love it", _YES_NO,
                        yes_or_no(Interval(Opinion.LOVED, inf), Interval(-inf, Opinion.LOVED))),
                 Prefix("banned", "Banned", "whether you banned it", _YES_NO,
                        yes_or_no(Interval(-inf, Opinion.NONE), Interval(Opinion.NONE, inf)))))]
    status: Annotated[Status, Field(sql=_STATUS, json=str, volatile=True)]
    problem: Annotated[str, Field(sql="coalesce(problem, '')", volatile=True)]
    # fmt: on

    @property
    def artist(self) -> str:
        return joined_lines(self.artist_lines)

    @property
    def artists(self) -> tuple[str, ...]:
        """Everyone who is credited, the main artist first."""
        return credited_artists(self.artist_lines, self.artist_names)

    @property
    def first_artist(self) -> str:
        """The first artist as the file spells it, guests included, which is what Last.fm knows."""
        return self.artist_lines.partition("\n")[0]

    @property
    def first_album_artist(self) -> str:
        """The first of several album artists, under whom online services file the album."""
        return self.album_artist.partition("; ")[0]

    @property
    def genre(self) -> str:
        return joined_lines(self.genre_lines)

    @property
    def headline(self) -> str:
        return f"{self.artist} - {self.title}" if self.artist_lines else self.title

    @property
    def address(self) -> bytes:
        """How a command names the track: its path, as in `image.flac#3` for one of a CUE sheet."""
        return self.path + f"#{self.cue_track}".encode() if self.cue_track else self.path

    @property
    def uri(self) -> str:
        return Path(os.fsdecode(self.path)).as_uri()

    @property
    def available(self) -> bool:
        return self.status in ("ready", "pending")


def _with_defaults(name: str, field: Field) -> Field:
    return replace(
        field,
        sql=field.sql or f'tracks."{name}"',
        key=field.key or name,
        sorted_by=field.sorted_by or (name,),
    )


FIELDS: dict[str, Field] = {
    name: _with_defaults(name, hint.__metadata__[0])
    for name, hint in get_type_hints(Track, include_extras=True).items()
}
# By the name under which analysis gives each measure.
MEASURE_COLUMNS = {name: field.measured_in for name, field in FIELDS.items() if field.measured_in}
