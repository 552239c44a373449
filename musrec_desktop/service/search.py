"""Finding the tracks that match a query."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.query import Term, parse_query, year_range
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.normalising import tag_name

_TERMS_REMEMBERED = 20


def searcher(catalogue: Catalogue, model: Model | None) -> Callable[[str], Flags]:
    """A function from a query to one flag a row. It remembers terms, which are typed one by one.

    Plain words also find known tags; `tag:` finds inferred ones too.
    """
    matches = lru_cache(maxsize=_TERMS_REMEMBERED)(partial(_matches, catalogue, model))

    def search(query: str) -> Flags:
        found = np.ones(len(catalogue), bool)
        for term in parse_query(query):
            found &= matches(term) != term.excluded
        return found

    return search


def by_catalogue_row(catalogue: Catalogue, model: Model, values: Floats) -> Floats:
    """`values` go by the model's rows, which lag while music is added; zero for newcomers."""
    if np.array_equal(catalogue.ids, model.ids):
        return values
    aligned = np.zeros(len(catalogue), np.float32)
    aligned[np.isin(catalogue.ids, model.ids)] = values[np.isin(model.ids, catalogue.ids)]
    return aligned


def _matches(catalogue: Catalogue, model: Model | None, term: Term) -> Flags:
    found = np.zeros(len(catalogue), bool)
    for name, field in FIELDS.items():
        if term.field in field.queries and field.dtype:
            years, column = year_range(term.text), catalogue.numbers[name]
            found |= (column >= years.start) & (column < years.stop)
        elif term.field in field.queries:
            found |= catalogue.texts[name].containing(term.text)
    if model and term.field in ("", "tag") and (columns := _tags_called(model, term.text)):
        strength = model.known_strength(columns)
        if term.field == "tag":
            strength += model.likely_strength(columns)
        found |= by_catalogue_row(catalogue, model, strength) > 0
    return found


def _tags_called(model: Model, text: str) -> list[int]:
    """Those with a word that starts with the text, so that "male" does not find "female"."""
    wanted = text.replace("-", " ")
    wanted = f" {wanted}" if text.isascii() else wanted  # not every script has spaces
    columns = [column for column, words in enumerate(model.tag_words) if wanted in words]
    key = tag_name(text).key
    return [*columns, model.keys.index(key)] if key in model.vocabulary else columns
