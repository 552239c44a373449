"""The built-in words, from resources/lexicon.toml, and how any word is looked up."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache, cached_property, lru_cache
from typing import Any

from rapidfuzz.distance import OSA

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.mixes.describe.criteria import Criterion, Degree, Kind, Origin
from musrec_desktop.mixes.flow import Shape
from musrec_desktop.mixes.typos import misspelled
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.tags import guide_vocabulary
from musrec_desktop.text import fold

RANGED_FIELDS = ("energy", "valence", "vocals", "bpm", "year", "fame")
WORD = re.compile(r"[^\s!-&(-/:-@\[-`{-~·、。]+|&")
_ORIGINS = {
    "synonyms": Origin.SYNONYM,
    "remedies": Origin.REMEDY,
    "activities": Origin.ACTIVITY,
    "settings": Origin.SETTING,
    "circumstances": Origin.CIRCUMSTANCE,
}
_GUIDE_KINDS = {
    "genres": Kind.GENRE,
    "styles": Kind.GENRE,
    "instruments": Kind.INSTRUMENT,
    "countries": Kind.PLACE,
    "languages": Kind.LANGUAGE,
}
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
_SHORTEST_STEM = 3  # letters

Words = tuple[str, ...]


class Grammar(StrEnum):
    """What a word does to those around it. resources/lexicon.toml explains each."""

    NOT = auto()
    EXCEPT = auto()
    UNLIKE = auto()
    FREE = auto()
    DOUBTFUL = auto()
    ALLOWED = auto()
    PREFER = auto()
    USUALLY = auto()
    ELSE = auto()
    WANT = auto()
    FOR_LONG = auto()
    NOT_ONLY = auto()
    ONLY = auto()
    VERY = auto()
    SLIGHTLY = auto()
    MORE = auto()
    LESS = auto()
    TOO = auto()
    THAN = auto()
    LIKE = auto()
    ALIKE = auto()
    AND_SIMILAR = auto()
    BY = auto()
    MEETS = auto()
    ALBUM = auto()
    THIS = auto()
    ABOUT = auto()
    IN_TITLE = auto()
    START = auto()
    MIDDLE = auto()
    END = auto()
    THEN = auto()
    FROM = auto()
    TO = auto()
    FEELING = auto()
    OR = auto()
    AND = auto()
    BUT = auto()
    WITH = auto()
    COMMA = auto()
    MUSIC = auto()
    LINK = auto()
    IGNORED = auto()


Meaning = Grammar | tuple[Criterion, ...]
FILLER = {
    Grammar.IGNORED, Grammar.LINK, Grammar.MUSIC, Grammar.ALBUM, Grammar.THIS, Grammar.WANT,
    Grammar.PREFER, Grammar.ELSE,
}  # fmt: skip
CLAUSE_ENDS = {Grammar.COMMA, Grammar.BUT, Grammar.THEN}
_UNINFLECTED = set(Grammar) - {*FILLER - {Grammar.LINK, Grammar.THIS}, Grammar.START, Grammar.END}


@dataclass(frozen=True)
class Lexicon:
    meanings: dict[Words, Meaning]
    other_meanings: dict[Words, Meaning]  # less likely ones
    named: dict[str, Criterion]
    words: frozenset[str]  # all that occur in `meanings`
    ordinary: frozenset[str]  # those, and other common English words
    nicknames: dict[Words, str]  # artists' names
    difficult: tuple[tuple[str, ...], ...]  # groups of tags
    complaints: frozenset[Words]
    plain: frozenset[Words]  # negations, and filler after them, that leave no doubt

    def base_forms(self, word: str) -> list[str]:
        """The word itself, and then known words that it may be an inflection of."""
        stems = (stem for stem in _stems(word) if stem in self.words)
        return [word, *(stem for stem in stems if self.meanings.get((stem,)) not in _UNINFLECTED)]

    def is_ordinary(self, word: str) -> bool:
        return word.isdigit() or not self.ordinary.isdisjoint([word, *_stems(word)])

    def corrected(self, word: str) -> str | None:
        """The lexicon's word of which this is a misspelling, if it is one."""
        if self.is_ordinary(word) or not (meant := misspelled(word, self._sorted_words)):
            return None
        # Two slips that change the sound usually make another word: "permission", "percussion".
        is_alike = OSA.distance(word, meant) == 1 or _consonants(word) == _consonants(meant)
        return meant if is_alike else None

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self.words)


def words_of(text: str) -> Words:
    words = (word.replace("'", "") for word in WORD.findall(fold(text)))
    return tuple("and" if word in ("&", "n") else word for word in words if word)


@cache
def lexicon() -> Lexicon:
    tables = tomllib.loads((RESOURCES / "lexicon.toml").read_text("utf-8"))
    named = {criterion.name: criterion for criterion in _guide_criteria()}
    meanings: dict[Words, Meaning] = {words_of(name): (one,) for name, one in named.items()}
    for criterion, phrases in _criteria(tables, named):
        named[criterion.name] = criterion
        meanings |= {words_of(phrase): (criterion,) for phrase in [criterion.name, *phrases]}
    del meanings["no", "vocals"]  # read word by word, so that its "no" reaches "or drums"
    meanings |= {
        words_of(phrase): Grammar(role)
        for role, phrases in tables["grammar"].items()
        for phrase in _listed(phrases)
    }
    for table, origin in _ORIGINS.items():
        meanings |= _implied_meanings(tables[table], named, origin)
    words = frozenset(word for phrase in meanings for word in phrase)
    return Lexicon(
        meanings,
        _implied_meanings(tables["other_readings"], named, Origin.SYNONYM),
        named,
        words,
        words.union(tables["ordinary"].split(), tables["lookalikes"].split()),
        {
            words_of(nickname): name
            for name, nicknames in tables["nicknames"].items()
            for nickname in _listed(nicknames)
        },
        tuple(map(_listed, tables["difficult"])),
        frozenset(map(words_of, _listed(tables["complaints"]))),
        frozenset(map(words_of, _listed(tables["plain"]))),
    )


def _guide_criteria() -> Iterator[Criterion]:
    """One for each genre, style, instrument, country and language of the artist guide."""
    for section, kind in _GUIDE_KINDS.items():
        for tag in guide_vocabulary.tags_in(section):
            name = f"{tag} artists" if kind is Kind.PLACE else tag
            broad = tuple(guide_vocabulary.broad_genres().get(tag, ()))
            yield Criterion(name, kind, tags=(tag,), related=broad)


def _criteria(
    tables: dict[str, Any], from_guide: dict[str, Criterion]
) -> Iterator[tuple[Criterion, tuple[str, ...]]]:
    """The lexicon's criteria, each with the other ways to say it."""
    for one in list(from_guide.values()):
        if one.kind is Kind.PLACE:
            yield one, (one.tags[0], *_listed(tables["places"].get(one.tags[0], "")))
        elif one.kind is Kind.LANGUAGE:
            yield one, _ways_to_name_a_language(one.name.removeprefix("sung in "))
    for name, entry in tables["regions"].items():
        yield Criterion(name, Kind.PLACE, tags=_listed(entry["tags"])), _listed(entry["words"])
    for name, entry in tables["qualities"].items():
        quality = Criterion(
            name,
            weight=entry.get("weight", 1.0),
            ranges={field: tuple(entry[field]) for field in RANGED_FIELDS if field in entry},
            tags=_listed(entry.get("tags", "")),
            styles=_listed(entry.get("styles", "")),
            avoid=_listed(entry.get("avoid", "")),
            prefers=tuple(entry.get("prefers", ())),
            query=entry.get("query", ""),
            opposite=entry.get("opposite", ""),
            comparative=entry.get("comparative", ""),
            caveat=entry.get("caveat", ""),
            content=ContentType[entry.get("content", "music").upper()],
        )
        yield quality, _listed(f"{entry.get('words', '')}, {quality.comparative}")
    for name, phrases in tables["shapes"].items():
        shape = Criterion(name, Kind.SHAPE, shape=Shape(name), neighbours=tuple(tables["shapes"]))
        yield shape, _listed(phrases)
    for table, kind in [("genres", Kind.GENRE), ("instruments", Kind.INSTRUMENT)]:
        for name, related in tables[table].items():
            yield Criterion(name, kind, tags=(name,), related=_listed(related)), ()


def _ways_to_name_a_language(language: str) -> tuple[str, ...]:
    nouns = "language", "lyric", "vocal", "speaking", "song"
    before = "in", "sing in", "singing in", "lyrics in", "vocals in"
    return (*(f"{language} {noun}" for noun in nouns), *(f"{some} {language}" for some in before))


def _implied_meanings(
    table: dict[str, str], named: dict[str, Criterion], origin: Origin
) -> dict[Words, Meaning]:
    return {
        words_of(phrase): tuple(_implied(label, named, origin) for label in _listed(labels))
        for phrases, labels in table.items()
        for phrase in _listed(phrases)
    }


def _implied(label: str, named: dict[str, Criterion], origin: Origin) -> Criterion:
    degree, name = re.findall("(very |a bit |not |)(.+)", label)[0]
    return replace(named[name], degree=Degree(degree.strip()), origin=origin)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(",") if entry.strip())


def _consonants(word: str) -> str:
    """Roughly how the word sounds: without vowels, "h" or doubled letters."""
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouyh]", "", word))


@lru_cache(maxsize=1000)
def _stems(word: str) -> tuple[str, ...]:
    stems = []
    for ending, originals in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word[: -len(ending)]) >= _SHORTEST_STEM:
            stems += [stem + original for original in originals]
            stems += [stem[:-1]] * (stem[-1] == stem[-2])  # running
    return tuple(stems)
