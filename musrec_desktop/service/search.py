"""Finding the tracks that match a query."""

from itertools import repeat
from operator import contains

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.library.tag_cleaning import tag_name
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.service.catalogue import Catalogue
from musrec_desktop.service.query import Term, parse_query, year_range


def search(catalogue: Catalogue, fit: Fit | None, query: str) -> Flags:
    """One flag a row. Plain words also find known tags; `tag:` finds inferred ones too."""
    matches = np.ones(len(catalogue), bool)
    for term in parse_query(query):
        matches &= _matches(catalogue, fit, term) != term.excluded
    return matches


def tag_strengths(catalogue: Catalogue, fit: Fit, columns: list[int]) -> Floats:
    """Known and inferred strength of these tags, shape (2, rows of the catalogue)."""
    if np.array_equal(catalogue.ids, fit.ids):
        return np.stack(fit.tag_strengths(columns))
    strengths = np.zeros((2, len(catalogue)), np.float32)
    in_both = np.isin(catalogue.ids, fit.ids), np.isin(fit.ids, catalogue.ids)
    for aligned, fitted in zip(strengths, fit.tag_strengths(columns), strict=True):
        aligned[in_both[0]] = fitted[in_both[1]]
    return strengths


def _matches(catalogue: Catalogue, fit: Fit | None, term: Term) -> Flags:
    if term.field == "year":
        years, column = year_range(term.text), catalogue.column("year")
        return (column >= years.start) & (column < years.stop)
    if term.field == "tag":
        return np.asarray(_tagged(catalogue, fit, term.text).any(axis=0))
    words = catalogue.column(f"{term.field} words".strip())
    found = np.fromiter(map(contains, words, repeat(term.text)), bool, len(words))
    return found if term.field else found | _tagged(catalogue, fit, term.text)[0]


def _tagged(catalogue: Catalogue, fit: Fit | None, text: str) -> Flags:
    """Tags with a word that starts with the text, so that "male" does not find "female"."""
    nothing = np.zeros((2, len(catalogue)), bool)
    if fit is None:
        return nothing
    key, start = tag_name(text).key, f" {text.replace('-', ' ')}"
    columns = [
        column
        for column, (tag, words) in enumerate(zip(fit.keys, fit.tag_words, strict=True))
        if tag == key or start in words or (not text.isascii() and text in words)
    ]
    return tag_strengths(catalogue, fit, columns) > 0 if columns else nothing
