"""Ways to finish a query that is being typed."""

from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.matching import fields_searched_by
from musrec_desktop.library.search.prefixes import FORMATS, PREFIXES
from musrec_desktop.library.search.query import last_term
from musrec_desktop.text import fold, fold_for_search

_MOST_OFFERED = 8
_MOST_CONSIDERED = 200
_FEWEST_LETTERS = 2
_NAMES = ("artist", "album", "albumartist", "composer", "genre")
_NAMES_FOR_EDITING = {name: name for name in _NAMES} | {"album_artist": "artist"}


class Completion(NamedTuple):
    term: str  # as it is offered
    query: str  # the whole text, if it is chosen


def completions(snapshot: Snapshot, typed: str) -> list[Completion]:
    """Completions of the query's last word: a field's name, or a value after its colon."""
    start, term = last_term(typed)
    begun = fold(term.value)
    if term.prefix:
        values = values_for(snapshot, term.prefix, term.value)
        terms = [str(term._replace(value=value)) for value in values if fold(value) != begun]
        return [Completion(text, f"{typed[:start]}{text} ") for text in terms]
    names = [name for name in PREFIXES if len(begun) >= _FEWEST_LETTERS and name.startswith(begun)]
    return [Completion(f"{name}:", f"{typed[:start]}{name}:") for name in names]


def name_completions(snapshot: Snapshot, field: str, typed: str) -> list[Completion]:
    """Completions of the last name in an editable field, from the names that the library has."""
    before, separator, last = typed.rpartition(";") if field != "album" else ("", "", typed)
    prefix, start = _NAMES_FOR_EDITING.get(field, ""), f"{before}{separator} ".lstrip()
    names = values_for(snapshot, prefix, last.strip()) if last.strip() else []
    return [Completion(name, start + name) for name in names if name != last.strip()]


def values_for(snapshot: Snapshot, prefix: str, begun: str) -> list[str]:
    if prefix in _NAMES:
        return _best(_names_in(snapshot.catalogue, prefix, begun), begun)
    if prefix == "tag":
        return _best(snapshot.vocabulary.values(), begun)
    if prefix == "format" and begun:
        return [name for name in FORMATS if name.startswith(fold(begun))]
    if prefix == "format" or (prefix and PREFIXES[prefix].interval):
        return [value for value in PREFIXES[prefix].examples if value.startswith(fold(begun))]
    return []


def _names_in(catalogue: Catalogue, prefix: str, begun: str) -> Iterable[str]:
    """The values that a field has, commonest first."""
    column, wanted = catalogue.texts[fields_searched_by(prefix)[0]], fold_for_search(begun)
    rows = np.flatnonzero(column.containing(wanted)) if wanted else np.arange(len(catalogue))
    _, firsts, counts = np.unique(column.codes[rows], return_index=True, return_counts=True)
    commonest = rows[firsts[np.argsort(-counts, kind="stable")[:_MOST_CONSIDERED]]]
    return dict.fromkeys(line for lines in column.take(commonest) for line in lines.splitlines())


def _best(names: Iterable[str], begun: str) -> list[str]:
    """The texts that hold what is typed, with those that start with it first."""
    wanted = fold(begun)
    fitting = (name for name in names if wanted in fold(name))
    return nsmallest(_MOST_OFFERED, fitting, key=lambda name: not fold(name).startswith(wanted))
