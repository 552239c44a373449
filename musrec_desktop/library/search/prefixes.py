"""What may stand before a colon in a query. Each field of Track lists those that search it."""

from dataclasses import dataclass
from difflib import get_close_matches
from math import inf

from musrec_desktop.errors import UserError
from musrec_desktop.library.fields import FIELDS, Opinion
from musrec_desktop.library.search import intervals
from musrec_desktop.library.search.intervals import Interval, Reader
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES

SUNG = 50  # `vocals` from here up
_ANSWERS = {"yes": True, "no": False, "true": True, "false": False, "y": True, "n": False}

FORMATS: dict[str, set[str]] = {suffix[1:]: {suffix} for suffix in sorted(AUDIO_SUFFIXES)} | {
    "ogg": {".ogg", ".oga"},
    "vorbis": {".ogg", ".oga"},
    "aiff": {".aif", ".aifc", ".aiff"},
    "aac": {".aac", ".m4a", ".m4b"},
    "wavpack": {".wv"},
    "musepack": {".mpc"},
    "lossless": {".flac", ".wav", ".aif", ".aifc", ".aiff", ".ape", ".wv"},
}


class QueryError(UserError):
    """A query that cannot mean anything."""


@dataclass(frozen=True)
class Prefix:
    title: str
    meaning: str
    examples: tuple[str, ...]  # values
    interval: Reader | None = None  # for a number
    zero_is_unknown: bool = False

    @property
    def is_yes_or_no(self) -> bool:
        return self.examples == ("yes", "no")


def _yes_or_no(yes: Interval, no: Interval, otherwise: Reader = lambda _: None) -> Reader:
    return lambda text: (yes if _ANSWERS[text] else no) if text in _ANSWERS else otherwise(text)


_PERCENT = intervals.numbers(100)
_EVERY = {
    "title": Prefix("Title", "letters in the title", ("canada",)),
    "artist": Prefix("Artist", "in the artist or album artist", ('"pink floyd"',)),
    "album": Prefix("Album", "in the album", ("trust",)),
    "albumartist": Prefix("Album artist", "in the album artist", ("various",)),
    "composer": Prefix("Composer", "in the composer", ("bach",)),
    "work": Prefix("Work", "in the work", ("requiem",)),
    "genre": Prefix("Genre", "in the file's genre", ("rock",)),
    "tag": Prefix("Tag", "a known or inferred tag", ('"dream pop"',)),
    "path": Prefix("Path", "in the file's path", ("/bootlegs/",)),
    "format": Prefix("Format", "the file's ending", ("flac", "lossless", "mp3")),
    "year": Prefix(
        "Year", "the year of first release", ("1990-1999", "90s", "<1970"), intervals.years, True
    ),
    "released": Prefix("Released", "the year of this edition", ("2011",), intervals.years, True),
    "bpm": Prefix("Tempo", "beats a minute", ("150-170", "<90"), intervals.numbers(999), True),
    "energy": Prefix("Energy", "0, calm, to 100", (">70", "<30"), _PERCENT),
    "valence": Prefix("Mood", "0, sad, to 100, happy", ("<30", ">70"), _PERCENT),
    "vocals": Prefix(
        "Vocals",
        "whether it is sung, or 0 to 100",
        ("yes", "no"),
        _yes_or_no(Interval(SUNG - 0.5, inf), Interval(-inf, SUNG - 0.5), _PERCENT),
    ),
    "length": Prefix("Length", "how long it is", ("<5m", "2:30-4:00"), intervals.lengths, True),
    "plays": Prefix("Plays", "times played", ("0", ">10"), intervals.numbers()),
    "skips": Prefix("Skips", "times skipped", ("0", ">2"), intervals.numbers()),
    "rating": Prefix("Rating", "stars; 0 is unrated", (">=4", "0"), intervals.numbers(5, 0.5)),
    "loved": Prefix(
        "Loved",
        "whether you love it",
        ("yes", "no"),
        _yes_or_no(Interval(Opinion.LOVED, inf), Interval(-inf, Opinion.LOVED)),
    ),
    "banned": Prefix(
        "Banned",
        "whether you banned it",
        ("yes", "no"),
        _yes_or_no(Interval(-inf, Opinion.NONE), Interval(Opinion.NONE, inf)),
    ),
    "added": Prefix(
        "Added", "how long ago (h, d, w, m, y), or when", ("<30d", "2024-05"), intervals.times
    ),
    "played": Prefix(
        "Last played", "the same, and never is long ago", (">1y", "today", "never"), intervals.times
    ),
}
PREFIXES = {
    name: prefix
    for name, prefix in _EVERY.items()
    if name == "tag" or any(name in field.queries for field in FIELDS.values())
}
# What other players call them, for suggestions.
_OTHER_NAMES = {
    "tempo": "bpm",
    "duration": "length",
    "time": "length",
    "stars": "rating",
    "mood": "valence",
    "playcount": "plays",
    "lastplayed": "played",
    "dateadded": "added",
    "date": "year",
    "decade": "year",
    "folder": "path",
    "file": "path",
    "type": "format",
    "song": "title",
    "favourite": "loved",
}


def field_help() -> list[tuple[str, str]]:
    """For each prefix, examples and what it means."""
    return [
        ("  ".join(f"{name}:{value}" for value in prefix.examples[:2]), prefix.meaning)
        for name, prefix in PREFIXES.items()
    ]


def unknown_prefix(name: str) -> QueryError:
    meant = {**{known: known for known in PREFIXES}, **_OTHER_NAMES}
    if nearest := get_close_matches(name, meant, 1):
        return QueryError(f"There is no field “{name}”; did you mean {meant[nearest[0]]}:?")
    return QueryError(f"There is no field “{name}”; the fields are {', '.join(PREFIXES)}")


def bad_value(name: str, value: str) -> QueryError:
    examples = PREFIXES[name].examples
    choices = FORMATS if name == "format" else examples
    tries = get_close_matches(value, choices, 1, 0.5) or examples
    return QueryError(
        f"“{value}” is not a value for {name}; try {' or '.join(f'{name}:{one}' for one in tries)}"
    )
