"""A query as a list of rules, for an editor. Not every query can be put that way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.search.intervals import times
from musrec_desktop.library.search.prefixes import PREFIXES
from musrec_desktop.library.search.query import Term, parse_query

# Each operator's name, and how it is written: a minus before the term, or a sign before the value.
_FOR_WORDS = {"contains": "", "does not contain": "-"}
_FOR_TEXT = _FOR_WORDS | {"is": "=", "is not": "-="}
_FOR_CHOICES = {"is": "", "is not": "-"}
_FOR_NUMBERS = _FOR_CHOICES | {
    "is over": ">",
    "is at least": ">=",
    "is under": "<",
    "is at most": "<=",
}
_FOR_AGES = {"is within": "<", "is not within": ">"} | _FOR_CHOICES
_COMPARISON = re.compile(r"([<>]=?|)\s*(.*)", re.DOTALL)


class Rule(NamedTuple):
    prefix: str  # empty for plain words
    operator: str
    value: str


def operators(prefix: str) -> dict[str, str]:
    if prefix and PREFIXES[prefix].interval is times:
        return _FOR_AGES
    if prefix in ("tag", "format") or (prefix and PREFIXES[prefix].is_yes_or_no):
        return _FOR_CHOICES
    if not prefix:
        return _FOR_WORDS
    return _FOR_NUMBERS if PREFIXES[prefix].interval else _FOR_TEXT


def query_of(rules: Sequence[Rule], *, any_of: bool) -> str:
    """The query for these rules. Rules without a value are left out."""
    terms = []
    for prefix, operator, value in rules:
        sign = operators(prefix)[operator]
        if value := value.strip():
            quoted = not prefix and not (value.isalnum() and value.islower())
            whole = sign in ("=", "-=")
            value = value if whole else sign.strip("-") + value
            terms.append(Term(prefix, value, sign.startswith("-"), quoted, whole))
    return (" OR " if any_of else " ").join(map(str, terms))


def rules_of(query: str) -> tuple[list[Rule], bool] | None:
    """A query's rules, and whether any one is enough. None if rules cannot express it."""
    alternatives = parse_query(query).alternatives
    parts = [part for alternative in alternatives for part in alternative]
    rules = [rule for part in parts if isinstance(part, Term) and (rule := _rule(part))]
    any_of = len(alternatives) > 1
    is_flat = not any_of or len(parts) == len(alternatives)
    return (rules, any_of) if is_flat and len(rules) == len(parts) else None


def _rule(term: Term) -> Rule | None:
    sign, value = "=" * term.whole, term.value
    if term.prefix and PREFIXES[term.prefix].interval and (parts := _COMPARISON.match(value)):
        sign, value = parts.groups()
    if re.match("[0-9]{4}", value) and sign and operators(term.prefix) is _FOR_AGES:
        return None  # a date is not an age
    names = {written: name for name, written in operators(term.prefix).items()}
    name = names.get("-" * term.excluded + sign)
    return Rule(term.prefix, name, value) if name else None
