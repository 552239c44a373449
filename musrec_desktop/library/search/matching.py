"""Which rows of the catalogue match one term of a query."""

import numpy as np

from musrec_desktop.arrays import Flags
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import FORMATS, PREFIXES, bad_value
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.text import fold, spellings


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


def fields_searched_by(prefix: str) -> list[str]:
    return [name for name, field in FIELDS.items() if field.is_searched_by(prefix)]


def _by_each_spelling(column: TextColumn, prefix: str, value: str) -> list[Flags]:
    if prefix == "format":
        if not (suffixes := FORMATS.get(fold(value).lstrip("*."))):
            raise bad_value(prefix, value)
        return [column.ending_with(suffixes)]
    if prefix == "path":
        return [column.containing(fold(value) or value)]
    return list(map(column.containing, spellings(value))) or [column.containing_exactly(value)]
