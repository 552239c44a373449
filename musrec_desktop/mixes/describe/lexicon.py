"""The built-in words, from resources/lexicon.toml, and how any word is looked up."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache
from typing import Any

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.mixes.describe.criteria import Criterion, Kind, Origin
from musrec_desktop.mixes.flow import Shape
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.text import fold

RANGED_FIELDS = ("energy", "valence", "vocals", "bpm", "year")
WORD = re.compile(r"[^\s!-&(-/:-@\[-`{-~·、。]+|&")
_ORIGINS = {"synonyms": Origin.SYNONYM, "activities": Origin.ACTIVITY, "settings": Origin.SETTING}
# An ending, and what may have stood in its place.
_ENDINGS = {
    "s": [""],
    "es": [""],
    "ies": ["y"],
    "ing": ["", "e"],
    "ed": ["", "e"],
    "ied": ["y"],
    "er": ["", "e"],
    "ier": ["y"],
    "est": ["", "e"],
    "iest": ["y"],
    "ly": ["", "le"],
    "ily": ["y"],
    "ness": [""],
    "iness": ["y"],
    "ish": ["", "e"],
    "y": ["", "e"],
}
_SHORTEST_STEM = 3

Words = tuple[str, ...]


class Grammar(StrEnum):
    NOT = auto()
    VERY = auto()
    SLIGHTLY = auto()
    LIKE = auto()
    BY = auto()
    OR = auto()
    AND = auto()
    BUT = auto()
    THIS = auto()
    IGNORED = auto()
    COMMA = auto()


Meaning = Grammar | tuple[Criterion, ...]


@dataclass(frozen=True)
class Lexicon:
    meanings: dict[Words, Meaning]
    words: frozenset[str]  # all that occur in `meanings`

    def base_forms(self, word: str) -> list[str]:
        """The word itself, and then known words that it may be an inflection of."""
        return [word, *(stem for stem in _stems(word) if stem in self.words)]

    def criterion(self, name: str) -> Criterion:
        meaning = self.meanings[words_of(name)]
        assert isinstance(meaning, tuple)
        return meaning[0]


def words_of(text: str) -> Words:
    words = (word.replace("'", "") for word in WORD.findall(fold(text)))
    return tuple("and" if word in ("&", "n") else word for word in words if word)


@cache
def lexicon() -> Lexicon:
    tables = tomllib.loads((RESOURCES / "lexicon.toml").read_text("utf-8"))
    meanings: dict[Words, Meaning] = {
        words_of(phrase): Grammar(role)
        for role, phrases in tables["grammar"].items()
        for phrase in _listed(phrases)
    }
    named = {}
    for criterion, phrases in _criteria(tables):
        named[criterion.name] = criterion
        meanings |= {words_of(phrase): (criterion,) for phrase in [criterion.name, *phrases]}
    for table, origin in _ORIGINS.items():
        for phrases, labels in tables[table].items():
            implied = tuple(_implied(label, named, origin) for label in _listed(labels))
            meanings |= {words_of(phrase): implied for phrase in _listed(phrases)}
    words = frozenset(word for phrase in meanings for word in phrase)
    return Lexicon(meanings, words)


def _criteria(tables: dict[str, Any]) -> Iterator[tuple[Criterion, tuple[str, ...]]]:
    """Each with the other ways to say it."""
    for name, entry in tables["qualities"].items():
        quality = Criterion(
            name,
            weight=entry.get("weight", 1.0),
            ranges={field: tuple(entry[field]) for field in RANGED_FIELDS if field in entry},
            tags=_listed(entry.get("tags", "")),
            avoid=_listed(entry.get("avoid", "")),
            prefers=tuple(entry.get("prefers", ())),
            query=entry.get("query", ""),
            opposite=entry.get("opposite", ""),
            content=ContentType[entry.get("content", "music").upper()],
        )
        yield quality, _listed(entry.get("words", ""))
    for name, phrases in tables["shapes"].items():
        shape = Criterion(name, Kind.SHAPE, shape=Shape(name), neighbours=tuple(tables["shapes"]))
        yield shape, _listed(phrases)
    for table, kind in [("genres", Kind.GENRE), ("instruments", Kind.INSTRUMENT)]:
        for name, related in tables[table].items():
            yield Criterion(name, kind, tags=(name,), related=_listed(related)), ()


def _implied(label: str, named: dict[str, Criterion], origin: Origin) -> Criterion:
    degree, name = re.findall("(very|a bit|) ?(.+)", label)[0]
    return replace(named[name], degree=degree, origin=origin)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(",") if entry.strip())


def _stems(word: str) -> Iterator[str]:
    for ending, originals in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word[: -len(ending)]) >= _SHORTEST_STEM:
            yield from (stem + original for original in originals)
            if stem[-1] == stem[-2]:  # running
                yield stem[:-1]
