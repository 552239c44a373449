"""A track's fields. This one table drives the catalogue, columns, sorting, queries and JSON."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

from musrec_desktop.metadata.names import credited_artists
from musrec_desktop.text import clock, day, iso_time, joined_lines

Status = Literal["ready", "pending", "failed", "offline"]


class Opinion(IntEnum):
    BANNED = -1
    NONE = 0
    LOVED = 1


@dataclass(frozen=True)
class Column:
    """How the table of tracks shows a field."""

    title: str
    width: int
    show: Callable[[Any], str] = str  # a value that is known
    menu_title: str = ""  # if it differs from the title
    hidden: bool = False  # until the user asks for it


@dataclass(frozen=True)
class Field:
    dtype: str = ""  # numpy's, for a number; empty for text
    sql: str = ""  # by default, the column of `tracks` that has the field's name
    key: str = ""  # its name in settings and JSON; by default the field's own
    column: Column | None = None
    sorted_by: tuple[str, ...] = ()  # by default, the field alone
    queries: tuple[str, ...] = ()  # its prefixes, of search/prefixes.py; "" stands for plain words
    json: Callable[[Any], object] | None = None  # converts it for `list --json`
    json_key: str = ""  # if it differs from `key`
    nullable: bool = False  # a number that may be None, which the catalogue holds as NaN
    linked: bool = False  # a stand-in shows it for its missing tracks too
    volatile: bool = False  # it changes often, and decides no album or artist


def _or_null(value: object) -> object:
    return value or None


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 2)


def _measure(name: str, title: str) -> Field:
    """A number that analysis fills in."""
    return Field(
        "f4",
        column=Column(title, 68, "{:.0f}".format, hidden=True),
        queries=(name,),
        json=lambda level: None if level is None else round(level),
        nullable=True,
        volatile=True,
    )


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
    """Empty text and zero mean unknown. A field with several values has one on each line."""

    id: Annotated[int, Field("i8", json=int)]
    path: Annotated[
        bytes,
        Field(
            sql="CAST(roots.path || files.path AS BLOB)",
            queries=("path", "format"),
            json=os.fsdecode,
        ),
    ]
    disc: Annotated[int, Field("i2", json=_or_null)]
    number: Annotated[
        int,
        Field(
            "i2",
            column=Column("#", 40, menu_title="Track number", hidden=True),
            sorted_by=("disc", "side", "number"),
            json=_or_null,
        ),
    ]
    title: Annotated[str, Field(column=Column("Title", 300), queries=("", "title"), json=str)]
    artist_lines: Annotated[
        str,
        Field(
            key="artist",
            column=Column("Artist", 200, joined_lines),
            sorted_by=("artist_lines", "album", "disc", "side", "number"),
            queries=("", "artist"),
            json=joined_lines,
        ),
    ]
    album: Annotated[
        str,
        Field(
            column=Column("Album", 200),
            sorted_by=("album", "disc", "side", "number"),
            queries=("", "album"),
            json=str,
        ),
    ]
    album_artist: Annotated[str, Field(queries=("", "artist", "albumartist"), json=_or_null)]
    composer: Annotated[
        str,
        Field(
            column=Column("Composer", 170, hidden=True),
            sorted_by=("composer", "album", "disc", "side", "number"),
            queries=("", "composer"),
            json=_or_null,
        ),
    ]
    work: Annotated[str, Field(column=Column("Work", 200, hidden=True), queries=("", "work"))]
    genre_lines: Annotated[
        str,
        Field(
            key="genre",
            column=Column("Genre", 130, joined_lines, hidden=True),
            queries=("genre",),
            json=lambda lines: lines.splitlines() or None,
            json_key="genres",
        ),
    ]
    year: Annotated[
        int, Field("i2", column=Column("Year", 58, hidden=True), queries=("year",), json=_or_null)
    ]
    rating: Annotated[
        float,  # up to 5 stars, in halves
        Field(
            "f4",
            _STARS,
            column=Column("Rating", 96, lambda stars: f"{stars:g} of 5 stars"),
            queries=("rating",),
            json=_or_null,
            linked=True,
            volatile=True,
        ),
    ]
    plays: Annotated[
        int,
        Field(
            "i4",
            _PLAYS,
            column=Column("Plays", 58, hidden=True),
            queries=("plays",),
            json=int,
            linked=True,
            volatile=True,
        ),
    ]
    skips: Annotated[
        int,
        Field(
            "i4",
            _SKIPS,
            column=Column("Skips", 58, hidden=True),
            queries=("skips",),
            linked=True,
            volatile=True,
        ),
    ]
    last_played: Annotated[
        int,  # seconds since 1970
        Field(
            "i8",
            column=Column("Last played", 104, day, hidden=True),
            queries=("played",),
            json=iso_time,
            linked=True,
            volatile=True,
        ),
    ]
    added: Annotated[
        int,
        Field(
            "i8",
            "added_at",
            column=Column("Added", 104, day, "Date added", hidden=True),
            queries=("added",),
            json=iso_time,
            linked=True,
            volatile=True,
        ),
    ]
    duration: Annotated[
        float,
        Field(
            "f8",
            column=Column("Time", 66, clock),
            queries=("length",),
            json=lambda time: round(time, 3),
        ),
    ]
    bpm: Annotated[
        float | None,
        replace(
            _measure("bpm", "BPM"), sql="coalesce(bpm, measured_bpm)", dtype="f8", json=_rounded
        ),
    ]
    energy: Annotated[float | None, _measure("energy", "Energy")]  # these three from 0 to 100
    valence: Annotated[float | None, _measure("valence", "Valence")]
    vocals: Annotated[float | None, _measure("vocals", "Vocals")]
    loudness: Annotated[  # in LUFS, as measured
        float | None,
        Field(
            "f8",
            column=Column("Loudness", 96, "{:.1f} LUFS".format, hidden=True),
            nullable=True,
            volatile=True,
        ),
    ]
    gain: Annotated[  # in dB, to ReplayGain's reference
        float | None,
        Field(
            "f8",
            sql="coalesce(track_gain, album_gain, -18 - loudness)",
            json=_rounded,
            nullable=True,
            volatile=True,
        ),
    ]
    release_year: Annotated[int, Field("i2", queries=("released",))]  # `year` is of the original
    side: Annotated[str, Field()]  # of a record
    disc_subtitle: Annotated[str, Field()]
    artist_names: Annotated[str, Field()]  # those in a joint credit, if the file lists them
    artist_sort: Annotated[str, Field()]
    album_artist_sort: Annotated[str, Field()]
    composer_sort: Annotated[str, Field()]
    artist_mbid: Annotated[str, Field()]
    album_mbid: Annotated[str, Field()]
    start: Annotated[float, Field("f8", json=lambda time: round(time, 3))]  # seconds into the file
    end: Annotated[float | None, Field("f8", nullable=True)]  # None for the end of the file
    cue_track: Annotated[str, Field()]  # its number in a CUE sheet; empty for a whole file
    track_gain: Annotated[float | None, Field("f8", nullable=True)]
    album_gain: Annotated[float | None, Field("f8", nullable=True)]
    opinion: Annotated[
        int,
        Field(
            "i1",
            "coalesce(own_opinion, imported_love)",
            key="loved",
            queries=("loved", "banned"),
            json=lambda opinion: opinion == Opinion.LOVED,
            linked=True,
            volatile=True,
        ),
    ]
    status: Annotated[Status, Field(sql=_STATUS, json=str, volatile=True)]
    problem: Annotated[str, Field(sql="coalesce(problem, '')", volatile=True)]

    @property
    def artist(self) -> str:
        return joined_lines(self.artist_lines)

    @property
    def artists(self) -> tuple[str, ...]:
        """Everyone who is credited, the main artist first."""
        return credited_artists(self.artist_lines, self.artist_names)

    @property
    def first_artist(self) -> str:
        """As the file spells it, guests included, which is how Last.fm knows a track."""
        return self.artist_lines.partition("\n")[0]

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
