"""Reading a query into a tree of terms. What is half typed, such as an open quote, is no error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from musrec_desktop.library.search.prefixes import PREFIXES, QueryError

LONGEST_QUERY = 2000
_MAX_DEPTH = 20
_OPERATORS = {"OR": "OR", "|": "OR", "AND": "AND", "NOT": "NOT"}
_TOKEN = re.compile(
    rf"""(?P<minus>-?)
    (?:(?P<prefix>(?ai:{"|".join(PREFIXES)}))(?::\s*|(?=[<>=]))(?P<equals>=\s*(?=[^\s)]))?)?
    (?:(?P<bracket>[()])|["“”„](?P<phrase>[^"“”]*)["“”]?|(?P<word>(?:[<>]=?\s*)?[^\s()]*))""",
    re.VERBOSE,
)


class Term(NamedTuple):
    prefix: str  # empty for a plain word
    value: str  # as typed
    excluded: bool = False
    quoted: bool = False
    whole: bool = False  # after "=": the text must be all of a value, not a part

    def __str__(self) -> str:
        value = self.value.replace('"', "")
        if self.quoted or re.search(
            r"[\s()]|^=" if self.is_of_text and not self.whole else r"[\s()]", value
        ):
            value = f'"{value}"'
        return (
            f"{'-' * self.excluded}{self.prefix}{':' * bool(self.prefix)}{'=' * self.whole}{value}"
        )

    @property
    def is_of_text(self) -> bool:
        return bool(self.prefix) and not PREFIXES[self.prefix].interval


class Expression(NamedTuple):
    """Alternatives, of which one must match in all its parts. With none, everything matches."""

    alternatives: tuple[tuple["Term | Expression", ...], ...]
    excluded: bool = False


def parse_query(query: str) -> Expression:
    """Parse a query. AND binds more tightly than OR; `artist:(a OR b)` prefixes both."""
    if len(query) > LONGEST_QUERY:
        raise QueryError(f"A query can have at most {LONGEST_QUERY:,} characters")
    return _expression(_TOKEN.finditer(query), Term("", ""), 0)


def terms_of(expression: Expression) -> Iterator[Term]:
    for parts in expression.alternatives:
        for part in parts:
            yield from terms_of(part) if isinstance(part, Expression) else [part]


def last_term(text: str) -> tuple[int, Term]:
    """The term that is being typed at the end of `text`, and where it starts after any minus."""
    for token in _TOKEN.finditer(text):
        if token.end() == len(text) and not token["bracket"]:
            value = token["phrase"] or token["word"] or ""
            return token.end("minus"), _term(token, value, Term("", ""))._replace(
                excluded=False, quoted=False
            )
    return len(text), Term("", "")


def _expression(tokens: Iterator[re.Match[str]], outer: Term, depth: int) -> Expression:
    """The tokens up to a closing bracket. `outer` is the prefix before the opening one."""
    if depth > _MAX_DEPTH:
        raise QueryError(f"A query can have at most {_MAX_DEPTH} levels of parentheses")
    parts: list[Term | Expression] = []
    for token in tokens:
        term = _term(token, (token["phrase"] or token["word"] or "").strip(), outer)
        if token["bracket"] == "(":
            if (inner := _expression(tokens, term, depth + 1)).alternatives:
                parts.append(inner._replace(excluded=term.excluded))
        elif token["bracket"] and depth:
            break
        elif token[0] in _OPERATORS:
            parts.append(Term("", token[0]))
        elif term.value:
            parts.append(term)
    return Expression(_alternatives(parts))


def _term(token: re.Match[str], value: str, outer: Term) -> Term:
    prefix = (token["prefix"] or outer.prefix).lower()
    term = Term(prefix, value, bool(token["minus"]), token["phrase"] is not None)
    has_equals = bool(token["equals"]) if token["prefix"] else outer.whole
    if has_equals and not term.is_of_text and value:  # before a number, it is a comparison
        return term._replace(value=f"={value}")
    return term._replace(whole=has_equals and term.is_of_text)


def _alternatives(parts: list[Term | Expression]) -> tuple[tuple[Term | Expression, ...], ...]:
    alternatives: list[list[Term | Expression]] = [[]]
    negated = False
    for at, part in enumerate(parts):
        operator = _operator(parts, at)
        if operator == "OR":
            alternatives.append([])
        elif not operator:
            alternatives[-1].append(part._replace(excluded=part.excluded != negated))
        negated = operator == "NOT"
    return tuple(tuple(alternative) for alternative in alternatives if alternative)


def _operator(parts: list[Term | Expression], at: int) -> str:
    """The operator at `at`, or "". Lower case counts only before a field: "now or never"."""
    part, following = parts[at], parts[at + 1 : at + 2]
    if isinstance(part, Expression) or part != Term("", part.value):
        return ""
    before_field = any(isinstance(other, Term) and other.prefix for other in following)
    return _OPERATORS.get(part.value.upper() if before_field else part.value, "")
