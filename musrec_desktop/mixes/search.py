"""Finding the tracks that match a query."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.matching import (
    fields_searched_by,
    number_matches,
    text_matches,
    whole_text_matches,
)
from musrec_desktop.library.search.prefixes import PREFIXES, unknown_prefix
from musrec_desktop.library.search.query import Expression, Term, parse_query, terms_of
from musrec_desktop.mixes.typos import misspelled
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import fold, fold_for_search

_TERMS_REMEMBERED = 20
_LIKE_A_FIELD = re.compile(r"([a-z_]+)(:|[<>]=?\d)")


class Search:
    """Answers queries. Plain words also find known tags; `tag:` finds inferred ones too."""

    def __init__(self, catalogue: Catalogue, model: Model | None) -> None:
        self.catalogue, self.model = catalogue, model
        # Terms are typed one by one. The cache must not hold `self`, or the two would outlive
        # their snapshot.
        self._words = lru_cache(maxsize=_TERMS_REMEMBERED)(
            lambda term: _word_matches(catalogue, model, term)
        )

    def __call__(self, query: str) -> Flags:
        """Whether each row of the catalogue matches. Raises QueryError."""
        return self._matches(parse_query(query))

    def _matches(self, part: Term | Expression) -> Flags:
        found = self._term_matches(part) if isinstance(part, Term) else self._group_matches(part)
        return ~found if part.excluded else found

    def _group_matches(self, group: Expression) -> Flags:
        found = np.full(len(self.catalogue), not group.alternatives)
        for parts in group.alternatives:
            found |= np.logical_and.reduce(list(map(self._matches, parts)))
        return found

    def _term_matches(self, term: Term) -> Flags:
        if term.prefix and PREFIXES[term.prefix].interval:
            return number_matches(self.catalogue, term.prefix, term.value)
        found = self._words(term._replace(excluded=False, quoted=False))
        # "Re:member" is a title if the library has it, and otherwise a mistake.
        field = not (term.prefix or term.quoted) and _LIKE_A_FIELD.match(fold(term.value))
        if field and not found.any():
            raise unknown_prefix(field[1])
        return found


def needs_tags(query: str) -> bool:
    """Whether answering the query needs the model's tags."""
    return any(term.prefix in ("", "tag") for term in terms_of(parse_query(query)))


def by_catalogue_row(catalogue: Catalogue, model: Model, values: Floats) -> Floats:
    """Values of the model's rows in the catalogue's order; 0 for tracks new to the model."""
    return realigned(values, model.ids, catalogue.ids, 0)


def realigned(values: NDArray[Any], ids: Ints, wanted_ids: Ints, absent: object) -> NDArray[Any]:
    """`values`, which go by `ids`, in the order of `wanted_ids`. Both are sorted."""
    if np.array_equal(ids, wanted_ids):
        return values
    aligned = np.full_like(values, absent, shape=len(wanted_ids))
    aligned[np.isin(wanted_ids, ids)] = values[np.isin(ids, wanted_ids)]
    return aligned


def tags_called(model: Model, text: str) -> list[int]:
    """The columns of the tags with a word that starts with the text: "male", not "female"."""
    wanted = fold(text).replace("-", " ")
    wanted = f" {wanted}" if wanted.isascii() else wanted  # not every script has spaces
    columns = [column for column, words in enumerate(model.tag_words) if wanted in words]
    return columns + _tags_named(model, text)


def _tags_named(model: Model, text: str) -> list[int]:
    key = tag_name(text).key
    return [model.keys.index(key)] if key in model.vocabulary else []


def _word_matches(catalogue: Catalogue, model: Model | None, term: Term) -> Flags:
    prefix, value = term.prefix, term.value
    is_whole_field = term.whole and prefix != "tag"
    found = (whole_text_matches if is_whole_field else text_matches)(catalogue, prefix, value)
    tags_for = _tags_named if term.whole else tags_called
    if model and prefix in ("", "tag") and (columns := tags_for(model, value)):
        strength = model.known_strength(columns)
        if prefix == "tag":
            strength += model.likely_strength(columns)
        found |= by_catalogue_row(catalogue, model, strength) > 0
    return found


_PREFIXES_ADVISED_ON = ("tag", "genre", "artist", "albumartist", "composer")
_LEAST_SIMILARITY = 0.75


def without_typos(search: Search, query: str) -> str:
    """The query or, if it finds nothing, one that does, with the library's words for its own."""
    if search(query).any():
        return query
    corrected = query
    for term in terms_of(parse_query(query)):
        if not (term.prefix or term.excluded or term.quoted or search(str(term)).any()):
            words = search.catalogue.derived(searchable_words)
            if meant := misspelled(fold_for_search(term.value), words):
                corrected = corrected.replace(term.value, meant)
    return corrected if search(corrected).any() else query


def searchable_words(catalogue: Catalogue) -> list[str]:
    """The words of artists' names, and then of albums and titles."""
    columns = (catalogue.texts[field] for field in ("artist_lines", "composer", "album", "title"))
    return list(dict.fromkeys(word for one in columns for word in sorted(one.folded_words())))


def query_advice(search: Search, query: str) -> str:
    """A hint on the query's first word, name or tag that no track has; empty if none is near."""
    if (corrected := without_typos(search, query)) != query:
        return f"Did you mean {corrected}?"
    for term in terms_of(parse_query(query)):
        if (
            term.prefix in _PREFIXES_ADVISED_ON
            and not term.excluded
            and not search(str(term)).any()
        ):
            as_tag = term._replace(prefix="tag")
            if term.prefix == "genre" and search(str(as_tag)).any():
                return f"No file has that genre, but {as_tag} finds tracks by their tags."
            names = _names(search, term)
            for near in get_close_matches(fold(term.value), names, 1, _LEAST_SIMILARITY):
                return f"Did you mean {Term(term.prefix, names[near], whole=term.whole)}?"
    return ""


def _names(search: Search, term: Term) -> dict[str, str]:
    """The names that a term could mean, by folded form. Only its initial's, for speed."""
    if term.prefix == "tag":
        names = list(search.model.vocabulary.values()) if search.model else []
    else:
        entries = search.catalogue.texts[fields_searched_by(term.prefix)[0]].entries()
        names = "\n".join(entries).splitlines()
    initial = fold(term.value)[:1]
    return {fold(name): name for name in names if fold(name[:1]) == initial}
