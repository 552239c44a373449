"""Cutting a description into phrases, each with its meaning."""

import re
from dataclasses import replace
from difflib import get_close_matches
from itertools import product
from typing import NamedTuple

from musrec_desktop.library.browse.artists import artists
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import PREFIXES
from musrec_desktop.mixes.describe.criteria import Criterion, Kind
from musrec_desktop.mixes.describe.lexicon import WORD, Grammar, Meaning, Words, lexicon, words_of
from musrec_desktop.mixes.describe.quantities import read_quantity
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import fold

_LONGEST_PHRASE = 12  # words
_SHORTEST_CORRECTED = 6  # letters
_LEAST_SIMILARITY = 0.85
_QUERY_TERM = re.compile(rf'-?({"|".join(PREFIXES)})(?::|(?=[<>=]))(?:=?"[^"]*"?|[^\s,]+)')
_QUOTED = re.compile(r'"([^"]+)"')
_PUNCTUATION = {",": Grammar.COMMA, ";": Grammar.COMMA, ".": Grammar.COMMA, "/": Grammar.OR}
_KINDS = {"genre": Kind.GENRE, "instrument": Kind.INSTRUMENT}


class Phrase(NamedTuple):
    text: str  # folded
    meaning: Meaning | None = None  # None for an unknown word, or for a name in quotes
    artist: TrackGroup | None = None  # of that name, whatever else it means
    corrected: str = ""  # the word that it was taken for
    is_quoted: bool = False


def artists_by_words(catalogue: Catalogue) -> dict[Words, TrackGroup]:
    """The library's artists by the words of their names, with and without "the"."""
    named = {words_of(artist.name): artist for artist in artists(catalogue)}
    return {words[1:]: artist for words, artist in named.items() if words[:1] == ("the",)} | named


def by_artist(artist: TrackGroup) -> Criterion:
    name = artist.name.replace('"', "")
    name = name if re.fullmatch(r"[\w' -]+", name) else f'"{name}"'
    ids = tuple(artist.ids)
    return Criterion(f"by {name}", Kind.ARTIST, track_ids=ids, neighbours=(f"like {name}",))


def _blend(first: Phrase, second: Phrase) -> Phrase | None:
    """Two genres with nothing between them, as in "latin jazz", are one that needs both."""
    match first.meaning, second.meaning:
        case [Criterion(kind=Kind.GENRE, tags=[one])], [Criterion(kind=Kind.GENRE, tags=[other])]:
            blend = Criterion(f"{one} {other}", Kind.GENRE, tags=(one, other))
            return Phrase(f"{first.text} {second.text}", (blend,))
    return None


class PhraseReader:
    """Cuts text into the longest phrases: the lexicon's, else a tag, else an artist."""

    def __init__(self, catalogue: Catalogue, model: Model) -> None:
        self._artists = catalogue.derived(artists_by_words)
        self._model, self._tags, self._lexicon = model, model.vocabulary, lexicon()

    def phrases(self, text: str) -> list[Phrase]:
        text, at, phrases = fold(text), 0, list[Phrase]()
        while at < len(text):
            phrase, at = self._read(text, at)
            if phrase and phrases and (blend := _blend(phrases[-1], phrase)):
                phrases[-1] = blend
            elif phrase:
                phrases.append(phrase)
        return phrases

    def _read(self, text: str, at: int) -> tuple[Phrase | None, int]:
        starts_word = not text[at - 1 : at].strip(" ,")
        if term := _QUERY_TERM.match(text, at):
            return Phrase(term[0], (Criterion(term[0], query=term[0]),)), term.end()
        if quoted := _QUOTED.match(text, at):
            artist = self._artists.get(words_of(quoted[1]))
            return Phrase(quoted[1], artist=artist, is_quoted=True), quoted.end()
        if text[at] == "-" and starts_word and text[at + 1 : at + 2].strip():
            return Phrase("-", Grammar.NOT), at + 1
        if not WORD.match(text, at):
            mark = _PUNCTUATION.get(text[at])
            return Phrase(text[at], mark) if mark else None, at + 1
        phrase, end = self._read_words(text, at)
        quantity = read_quantity(text, at)
        if quantity and (quantity[1] >= end or not phrase.artist):
            return Phrase(text[at : quantity[1]], quantity[:1], phrase.artist), quantity[1]
        return phrase, end

    def _read_words(self, text: str, at: int) -> tuple[Phrase, int]:
        ends = [word.end() for word in WORD.finditer(text, at)][:_LONGEST_PHRASE]
        for end in reversed(ends):
            if words := words_of(typed := text[at:end]):
                artist = self._artists.get(words)
                if len(words) > 1 and "," in typed and artist and "," not in artist.name:
                    artist = None
                meaning = None if "," in typed else self._built_in(words) or self._tag(words)
                if meaning or artist:
                    return Phrase(typed, self._with_own_tag(meaning, typed), artist), end
        return self._corrected(text[at : ends[0]]), ends[0]

    def _built_in(self, words: Words) -> Meaning | None:
        forms = product(*map(self._lexicon.base_forms, words)) if len(words) <= 4 else [words]
        return next(filter(None, map(self._lexicon.meanings.get, forms)), None)

    def _tag(self, words: Words) -> Meaning | None:
        """The tag of this name, unless its single words say it better, as in "sad songs"."""
        key = tag_name(" ".join(words)).key
        if key not in self._tags and (key := key.removesuffix("s")) not in self._tags:
            return None
        kind, name = _KINDS.get(tag_kind(key), Kind.QUALITY), self._tags[key]
        parts = [self._built_in((word,)) for word in words]
        if Grammar.NOT in parts or (all(parts) and (kind is Kind.QUALITY or self._is_unused(key))):
            return None
        if words_of(name) in self._lexicon.meanings:
            return self._lexicon.meanings[words_of(name)]
        broader = (
            tuple(name.split()[1:][-1:]) if kind is not Kind.QUALITY else ()
        )  # soft rock: rock
        return (Criterion(name, kind, tags=(name,), related=broader),)

    def _is_unused(self, key: str) -> bool:
        model, column = self._model, self._model.keys.index(key)
        return not model.strength(column).any()

    def _with_own_tag(self, meaning: Meaning | None, typed: str) -> Meaning | None:
        """The meaning, also favouring tracks that have the typed word as a tag."""
        if isinstance(meaning, tuple) and (name := self._tags.get(tag_name(typed).key)):
            first, *rest = meaning
            if first.kind is Kind.QUALITY and (first.tags or first.ranges) and not first.query:
                return (replace(first, tags=(*first.tags, name)), *rest)
        return meaning

    def _corrected(self, word: str) -> Phrase:
        """A known word, if this is a misspelling of one."""
        if len(word) >= _SHORTEST_CORRECTED:
            known = sorted(one for one in self._lexicon.words if one[0] == word[0])
            for near in get_close_matches(word, known, 1, _LEAST_SIMILARITY):
                if abs(len(near) - len(word)) <= 1 and (meaning := self._built_in((near,))):
                    return Phrase(word, meaning, corrected=near)
        return Phrase(word)
