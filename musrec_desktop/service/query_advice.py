"""What to try when a query finds nothing."""

from difflib import get_close_matches

from musrec_desktop.library.search.matching import fields_searched_by
from musrec_desktop.library.search.query import Term, parse_query, terms_of
from musrec_desktop.service.search import Search
from musrec_desktop.text import fold

_ADVISED = ("tag", "genre", "artist", "albumartist", "composer")
_CLOSE = 0.75


def query_advice(search: Search, query: str) -> str:
    """About the first name or tag that no track has. Empty if nothing comes near it."""
    for term in terms_of(parse_query(query)):
        if term.prefix in _ADVISED and not term.excluded and not search(str(term)).any():
            as_tag = term._replace(prefix="tag")
            if term.prefix == "genre" and search(str(as_tag)).any():
                return f"No file has that genre, but {as_tag} finds tracks by their tags."
            names = _names(search, term)
            for near in get_close_matches(fold(term.value), names, 1, _CLOSE):
                return f"Did you mean {Term(term.prefix, names[near])}?"
    return ""


def _names(search: Search, term: Term) -> dict[str, str]:
    """By their folded form. Only those with the same first letter, which keeps it quick."""
    if term.prefix == "tag":
        names = list(search.model.vocabulary.values()) if search.model else []
    else:
        entries = search.catalogue.texts[fields_searched_by(term.prefix)[0]].entries()
        names = "\n".join(entries).splitlines()
    initial = fold(term.value)[:1]
    return {fold(name): name for name in names if fold(name[:1]) == initial}
