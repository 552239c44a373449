"""The prefixes of a query, like `artist:`, gathered from the fields of Track, and their errors."""

from difflib import get_close_matches

from musrec_desktop.errors import UserError
from musrec_desktop.library.fields import FIELDS, Prefix
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES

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


_OF_FIELDS = [
    prefix
    for field in sorted(FIELDS.values(), key=lambda field: field.column is None)
    for prefix in field.queries
    if isinstance(prefix, Prefix)
]
_TAG = Prefix("tag", "Tag", "a known or inferred tag", ('"dream pop"',))  # not a field of Track
# By name, in the order that help lists them: text before numbers.
PREFIXES = {one.name: one for one in sorted([*_OF_FIELDS, _TAG], key=lambda p: bool(p.interval))}
# Other players' names for the prefixes, for suggestions.
_OTHER_NAMES = {
    "tempo": "bpm", "duration": "length", "time": "length", "stars": "rating", "mood": "valence",
    "playcount": "plays", "lastplayed": "played", "dateadded": "added", "date": "year",
    "decade": "year", "folder": "path", "file": "path", "type": "format", "song": "title",
    "favourite": "loved",
}  # fmt: skip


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
