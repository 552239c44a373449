"""Finding the tracks that match a query."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.library.catalogue import SEARCHED, Catalogue
from musrec_desktop.library.tag_cleaning import tag_name
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.service.query import Term, parse_query, year_range

_TERMS_REMEMBERED = 20
_FIELDS: dict[str, Sequence[str]] = {
    "title": ["title"],
    "artist": ["artist_lines", "album_artist"],
    "album": ["album"],
    "tag": [],
    "": SEARCHED,
}


def searcher(catalogue: Catalogue, fit: Fit | None) -> Callable[[str], Flags]:
    """A function from a query to one flag a row. It remembers terms, which are typed one by one.

    Plain words also find known tags; `tag:` finds inferred ones too.
    """
    matches = lru_cache(maxsize=_TERMS_REMEMBERED)(partial(_matches, catalogue, fit))

    def search(query: str) -> Flags:
        found = np.ones(len(catalogue), bool)
        for term in parse_query(query):
            found &= matches(term) != term.excluded
        return found

    return search


def by_catalogue_row(catalogue: Catalogue, fit: Fit, values: Floats) -> Floats:
    """`values` go by the fit's rows, which lag while music is added; zero for newcomers."""
    if np.array_equal(catalogue.ids, fit.ids):
        return values
    aligned = np.zeros(len(catalogue), np.float32)
    aligned[np.isin(catalogue.ids, fit.ids)] = values[np.isin(fit.ids, catalogue.ids)]
    return aligned


def _matches(catalogue: Catalogue, fit: Fit | None, term: Term) -> Flags:
    if term.field == "year":
        years, column = year_range(term.text), catalogue.numbers["year"]
        return (column >= years.start) & (column < years.stop)
    found = np.zeros(len(catalogue), bool)
    for field in _FIELDS[term.field]:
        found |= catalogue.texts[field].containing(term.text)
    if fit and term.field in ("", "tag") and (columns := _tags_called(fit, term.text)):
        strength = fit.known_strength(columns)
        if term.field == "tag":
            strength += fit.likely_strength(columns)
        found |= by_catalogue_row(catalogue, fit, strength) > 0
    return found


def _tags_called(fit: Fit, text: str) -> list[int]:
    """Those with a word that starts with the text, so that "male" does not find "female"."""
    wanted = text.replace("-", " ")
    wanted = f" {wanted}" if text.isascii() else wanted  # not every script has spaces
    columns = [column for column, words in enumerate(fit.tag_words) if wanted in words]
    key = tag_name(text).key
    return [*columns, fit.keys.index(key)] if key in fit.vocabulary else columns
