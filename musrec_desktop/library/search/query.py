"""The search language. Nothing that can be typed is an error."""

import re
from typing import NamedTuple

from musrec_desktop.library.fields import FIELDS
from musrec_desktop.text import fold

_PREFIXES = {"tag"} | {prefix for field in FIELDS.values() for prefix in field.queries if prefix}
_TERM = re.compile(rf'(-?)(?:({"|".join(_PREFIXES)}):\s*)?(?:"([^"]*)"?|(\S*))')
_YEARS = re.compile(r"([0-9]{4})?(-|\.\.)?([0-9]{4})?")
_DECADE = re.compile(r"([0-9]{2})?([0-9]0)s")


class Term(NamedTuple):
    field: str  # empty for any
    text: str  # folded
    excluded: bool


def parse_query(query: str) -> list[Term]:
    """Words and "quoted phrases", each with an optional `field:` and a `-` to exclude."""
    terms = (
        Term(field, (phrase or word).strip(), bool(minus))
        for minus, field, phrase, word in _TERM.findall(fold(query))
    )
    return [term for term in terms if term.text]


def year_range(text: str) -> range:
    """1994, 1990-1999, 1990-, -1999, 1990s or 90s. Empty for anything else."""
    if decade := _DECADE.fullmatch(text):
        start = int((decade[1] or ("20" if decade[2] < "30" else "19")) + decade[2])
        return range(start, start + 10)
    if years := _YEARS.fullmatch(text):
        first = int(years[1] or 1)
        last = int(years[3] or (9999 if years[2] else first))
        return range(min(first, last), max(first, last) + 1)
    return range(0)
