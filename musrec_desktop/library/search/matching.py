"""Which rows of the catalogue match one term of a query."""

import os
import re

import numpy as np

from musrec_desktop.arrays import Flags
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import FORMATS, PREFIXES, bad_value
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.metadata.names import artist_key, composers_in, credited_artists
from musrec_desktop.text import fold, spellings

# The fields that may hold several names, each with any field that lists those names apart.
_LISTS_OF_NAMES = {
    "artist_lines": "artist_names",
    "album_artist": "album_artist_names",
    "composer": "",
    "genre_lines": "",
}


def number_matches(catalogue: Catalogue, prefix: str, value: str) -> Flags:
    syntax, (name,) = PREFIXES[prefix], fields_searched_by(prefix)
    if not (interval := syntax.interval and syntax.interval(fold(value))):
        raise bad_value(prefix, value)
    column = catalogue.numbers[name]
    found: Flags = (column >= interval.low) & (column < interval.high)
    return found & (column != 0) if syntax.zero_is_unknown else found


def text_matches(catalogue: Catalogue, prefix: str, value: str) -> Flags:
    found = np.zeros(len(catalogue), bool)
    for name in fields_searched_by(prefix):
        for matches in _by_each_spelling(catalogue.texts[name], prefix, value):
            found |= matches
    return found


def whole_text_matches(catalogue: Catalogue, prefix: str, value: str) -> Flags:
    """The rows in which a field, or one of the names that it lists, is the value and no more."""
    if prefix == "format":
        return text_matches(catalogue, prefix, value)
    fields = fields_searched_by(prefix)
    is_name = not _LISTS_OF_NAMES.keys().isdisjoint(fields)
    found = np.zeros(len(catalogue), bool)
    wanted = _whole_forms(value, prefix, is_name)
    candidates = text_matches(catalogue, prefix, artist_key(value) if is_name else value)
    if not is_name:  # so that few titles are left to compare one by one
        candidates &= catalogue.texts[fields[0]].no_longer_than(2 * len(fold(value).encode()) + 8)
    rows = np.flatnonzero(candidates)
    for field in [*fields, *filter(None, map(_LISTS_OF_NAMES.get, fields))]:
        texts, places = catalogue.distinct(field, rows)
        names = (_names_in(text, field) if is_name else [os.fsdecode(text)] for text in texts)
        fits = [any(wanted & _whole_forms(one, prefix, is_name) for one in own) for own in names]
        found[rows] |= np.array(fits, bool)[places]
    return found


def _names_in(text: str, field: str) -> list[str]:
    """The whole text, and each name in it."""
    if field == "genre_lines":
        return [text, *re.split(r"[\n;,/]", text)]
    return [text, *(composers_in(text) if field == "composer" else credited_artists(text))]


def _whole_forms(text: str, prefix: str, is_name: bool) -> set[str]:
    """Two texts are the same value if they share one of these forms."""
    if prefix == "path":
        return {fold(text).replace("/", os.sep)}
    return spellings(artist_key(text) if is_name else text) or {fold(text)}


def fields_searched_by(prefix: str) -> list[str]:
    return [name for name, field in FIELDS.items() if field.is_searched_by(prefix)]


def _by_each_spelling(column: TextColumn, prefix: str, value: str) -> list[Flags]:
    if prefix == "format":
        if not (suffixes := FORMATS.get(fold(value).lstrip("*."))):
            raise bad_value(prefix, value)
        return [column.ending_with(suffixes)]
    if prefix == "path":
        return [column.containing((fold(value) or value).replace("/", os.sep))]
    return list(map(column.containing, spellings(value))) or [column.containing_exactly(value)]
