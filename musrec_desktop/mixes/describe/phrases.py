"""Cutting a description into phrases, each with its likeliest meaning.

Every run of words that the lexicon, a tag, a quantity or a name could account for is a candidate,
and the cheapest sequence of candidates wins (Viterbi's algorithm). Its state is how strongly the
words so far lead one to expect a name, which settles whether "rain" is the weather or a singer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import PREFIXES
from musrec_desktop.mixes.describe.combining import negated
from musrec_desktop.mixes.describe.criteria import Criterion, Kind, Name, Origin
from musrec_desktop.mixes.describe.lexicon import WORD, Grammar, Meaning, Words, lexicon, words_of
from musrec_desktop.mixes.describe.names import (
    ArtistMatch,
    TitleField,
    artist_index,
    rows_containing,
    titled,
)
from musrec_desktop.mixes.describe.quantities import read_quantity
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import fold

_LONGEST_PHRASE = 10  # tokens
_LONGEST_INFLECTED = 4  # words
_QUERY_TERM = rf'-?(?:{"|".join(PREFIXES)})(?::|(?=[<>=]))(?:=?"[^"]*"?|[^\s,]+)'
_TOKEN = re.compile(
    rf"""(?P<term>{_QUERY_TERM})|(?P<quoted>"[^"]+"|(?<!\w)'[^'\d][^']*'(?!\w))
    |(?P<minus>(?<![^\s,])-(?=\S))|(?P<free>(?<=\w)-free\b)|(?P<word>{WORD.pattern})
    |(?P<mark>[,;.!?:/+()]|(?<=\s)-+(?=\s))""",
    re.VERBOSE,
)
_MARKS = {"/": Grammar.OR, "+": Grammar.AND}
_KINDS = {"genre": Kind.GENRE, "instrument": Kind.INSTRUMENT}
_NEGATIVE_AFFIX = re.compile(r"(?:un|non[ -]?|anti[ -]?)(.{3,})|(.{3,}?)[ -]?less")
# After these, an ordinary word is a verb, as in "cure my blues" or "filter out jazz".
_AFTER_A_VERB = {"a", "an", "the", "my", "me", "our", "your", "up", "down", "out", "off", "away"}
_BEFORE_A_TITLE = {"with", "of", "from"}
_AFTER_A_TITLE = {Grammar.ALIKE, Grammar.AND, Grammar.OR, Grammar.BUT, Grammar.THEN}
_FEWEST_WORDS_OF_A_LONG_TITLE = 3
_TITLE_FIELDS: tuple[TitleField, ...] = "title", "album"

# What each phrase costs. A known one costs 1, so that longer phrases win.
_NAME_COST = 0.9
_CORRECTED_COST = 0.6  # added for a misspelling
_UNKNOWN_COST = 2.0
_FORCED_COST = -100.0
_MOST_OTHER_READINGS = 4

# Points for taking words as a name.
_WORTH_OFFERING = -2
_ENOUGH = 2
_BEYOND_DOUBT = 7
_OWNED = 2
_NOT_OWNED = -1
_FULL_FAME = 3
_SEVERAL_WORDS = 2
_LONG_TITLE = 2
_CAPITALISED = 2
_QUOTED = 20
_INEXACT = -1
_ORDINARY_APART = -2  # ordinary words that stand by themselves
_ORDINARY = -4
_HAS_A_MEANING = -6
_IS_A_GENRE = -9


class _Expecting(IntEnum):
    """The points that a name gets from the words before it."""

    NOTHING = 0
    ANYTHING = 1  # a clause begins
    LISTED_NAME = 2
    AFTER_NAME = -1  # which a comma, "and" or "or" turns into LISTED_NAME
    NAME = 5


_CUES = {Grammar.LIKE, Grammar.UNLIKE, Grammar.BY, Grammar.THAN, Grammar.MEETS, Grammar.ALBUM}
_JOINTS = {Grammar.AND, Grammar.OR, Grammar.COMMA}
_NO_CLAUSE_ENDS = {Grammar.IGNORED, Grammar.WANT}
_INSIDE_A_CLAUSE = {
    Grammar.LINK,
    Grammar.DOUBTFUL,
    Grammar.FROM,
    Grammar.TO,
    Grammar.ABOUT,
    Grammar.FEELING,
    Grammar.WITH,
}


class Phrase(NamedTuple):
    text: str  # folded
    meaning: Meaning | Name | None = None  # None for an unknown word
    note: str = ""  # for the user, such as a spelling that was corrected
    degree: Grammar | None = None  # a word that holds for it alone, such as MORE for "calmer"

    def is_one_of(self, *words: Grammar) -> bool:
        return isinstance(self.meaning, Grammar) and self.meaning in words

    @property
    def criterion(self) -> Criterion | None:
        """The first that it stands for."""
        return self.meaning[0] if isinstance(self.meaning, tuple) else None

    @property
    def is_thing(self) -> bool:
        """Whether it is something that tracks can be or have."""
        one = self.criterion
        return one.is_about_tracks if one else isinstance(self.meaning, Name)

    @property
    def is_noun(self) -> bool:
        return self.criterion.is_noun if self.criterion else isinstance(self.meaning, Name)

    @property
    def is_genre(self) -> bool:
        return bool(self.criterion and self.criterion.kind is Kind.GENRE)

    @property
    def is_sound(self) -> bool:
        return bool(self.criterion and self.criterion.has_degrees)

    @property
    def is_occasion(self) -> bool:
        return bool(self.criterion and self.criterion.origin > Origin.SYNONYM)


@dataclass(frozen=True, eq=False)
class _Candidate:
    end: int  # the next token
    phrase: Phrase
    cost: float = 1.0
    points: float | None = None  # for a name, less those from the words before it
    is_ordinary: bool = False  # a name whose words are everyday ones, or have a meaning
    is_runner_up: bool = False  # another meaning of the same words is likelier

    def points_in(self, state: _Expecting) -> float:
        if self.points is None:
            return _ENOUGH
        is_inside_a_clause = self.is_ordinary and state <= _Expecting.NOTHING
        return self.points + max(state, 0) + _ORDINARY_APART * is_inside_a_clause


_Step = tuple[int, _Expecting, _Candidate]  # a token, the state there, and what is read from it


def read_phrases(catalogue: Catalogue, model: Model, text: str) -> list[list[Phrase]]:
    """The likeliest reading of the text, and then others that differ from it in one choice."""
    return _Reader(catalogue, model, text).readings()


class _Reader:
    def __init__(self, catalogue: Catalogue, model: Model, text: str) -> None:
        self._catalogue, self._model, self._lexicon = catalogue, model, lexicon()
        self._artists = artist_index(catalogue)
        self._text = fold(text.replace("\u2014", " - "))
        self._tokens = list(_TOKEN.finditer(self._text))
        self._capitalised = _capitalised_words(text)
        self._candidates: dict[int, list[_Candidate]] = {}  # by their first token
        self._corrected = cache(self._lexicon.corrected)

    def readings(self) -> list[list[Phrase]]:
        best, choices = self._cheapest({}), list[dict[_Candidate, float]]()
        for at, state, chosen in best:
            rivals = [one for one in self._candidates[at] if one is not chosen]
            choices += [{one: -np.inf} for one in rivals if _is_worth_offering(one, chosen, state)]
            if chosen.is_ordinary and chosen.points_in(state) < _BEYOND_DOUBT:
                choices.append({one: np.inf for one in [chosen, *rivals] if one.points is not None})
        paths = [best, *map(self._cheapest, choices[:_MOST_OTHER_READINGS])]
        return [[one.phrase for _, _, one in path] for path in paths]

    def _cheapest(self, choice: dict[_Candidate, float]) -> list[_Step]:
        """The cheapest path through the text. `choice` forces candidates in, or keeps them out."""
        paths: list[dict[_Expecting, tuple[float, list[_Step]]]] = [{} for _ in self._tokens]
        paths.append({})
        paths[0][_Expecting.ANYTHING] = 0.0, []
        for at, reached in enumerate(paths[:-1]):
            if reached and at not in self._candidates:
                self._candidates[at] = [*self._words(at), *self._names(at, max(reached))]
            for (state, (cost, path)), one in product(
                reached.items(), self._candidates.get(at, ())
            ):
                stands = one.points_in(state) >= _ENOUGH and not one.is_runner_up
                total = cost + max(_FORCED_COST, choice.get(one, one.cost if stands else np.inf))
                following = _following(state, one.phrase)
                if total < paths[one.end].get(following, (np.inf,))[0]:
                    paths[one.end][following] = total, [*path, (at, state, one)]
        return min(paths[-1].values(), key=lambda found: found[0])[1]

    def _words(self, at: int) -> Iterator[_Candidate]:
        """What starts at this token, names aside. There is always something."""
        token = self._tokens[at]
        if token["term"]:
            yield _Candidate(at + 1, Phrase(token[0], (Criterion(token[0], query=token[0]),)))
        elif token["minus"] or token["free"] or token["mark"]:
            grammar = Grammar.NOT if token["minus"] else _MARKS.get(token[0], Grammar.COMMA)
            yield _Candidate(at + 1, Phrase(token[0], Grammar.FREE if token["free"] else grammar))
        elif token["quoted"]:
            typed = token[0][1:-1]
            yield _Candidate(at + 1, Phrase(typed, self._meaning(words_of(typed))), _UNKNOWN_COST)
        elif quantity := read_quantity(self._text, token.start()):
            end = sum(other.start() < quantity[1] for other in self._tokens)
            yield _Candidate(end, Phrase(self._typed(at, end), quantity[:1]), _NAME_COST + 0.05)
        else:
            yield _Candidate(at + 1, Phrase(token[0]), _UNKNOWN_COST)
        for end in self._ends(at):
            if not self._tokens[end - 1]["word"] and self._tokens[end - 1][0] != "/":
                break
            if self._tokens[at]["word"] and self._tokens[end - 1]["word"]:
                yield from self._lexical(at, end)

    def _lexical(self, at: int, end: int) -> Iterator[_Candidate]:
        words = words_of(typed := self._typed(at, end))
        meant = tuple(self._corrected(word) or word for word in words)
        if meaning := self._meaning(words):
            degree = _degree_of(words[0], meaning) if len(words) == 1 else None
            meaning = self._with_own_tag(meaning, typed)
            yield _Candidate(end, Phrase(typed, meaning, "", degree))
            if other := self._lexicon.other_meanings.get(words):
                yield _Candidate(end, Phrase(typed, other), is_runner_up=True)
        elif meaning := self._with_negative_affix(typed):
            yield _Candidate(end, Phrase(typed, meaning))
        elif meant != words and (meaning := self._meaning(meant)):
            note = f"Took “{typed}” for {' '.join(meant)}." * isinstance(meaning, tuple)
            yield _Candidate(end, Phrase(typed, meaning, note), 1 + _CORRECTED_COST)

    def _with_negative_affix(self, typed: str) -> Meaning | None:
        """The meaning of a word such as "unromantic", "non-vocal" or "guitarless"."""
        found = _NEGATIVE_AFFIX.fullmatch(typed)
        if not found or self._lexicon.is_ordinary(typed) or (found[2] and " " in typed):
            return None
        meaning = self._meaning(words_of(found[1] or found[2]))
        is_quality = isinstance(meaning, tuple) and meaning[0].origin <= Origin.SYNONYM
        return (negated(meaning[0]),) if is_quality and isinstance(meaning, tuple) else None

    def _meaning(self, words: Words) -> Meaning | None:
        return (self._built_in(words) or self._tag(words)) if words else None

    def _built_in(self, words: Words) -> Meaning | None:
        is_short = len(words) <= _LONGEST_INFLECTED
        forms = product(*map(self._lexicon.base_forms, words)) if is_short else [words]
        for form in forms:
            meaning = self._lexicon.meanings.get(form)
            # Only a genre's last word is inflected: "no vocals jazz" is not about vocal jazz.
            if meaning and (form[:-1] == words[:-1] or not Phrase("", meaning).is_genre):
                return meaning
        return None

    def _tag(self, words: Words) -> Meaning | None:
        """The tag of this name, unless its single words say it better, as in "sad songs"."""
        key, tags = tag_name(" ".join(words)).key, self._model.vocabulary
        if key not in tags and (key := key.removesuffix("s")) not in tags:
            return None
        kind, name = _KINDS.get(tag_kind(key), Kind.QUALITY), tags[key]
        parts = [self._built_in((word,)) for word in words]
        is_doubtful = kind is Kind.QUALITY or len(words_of(name)) < len(words)  # "minimaltechno"
        if Grammar.NOT in parts or (all(parts) and (is_doubtful or self._is_unused(key))):
            return None
        if words_of(name) in self._lexicon.meanings:
            return self._lexicon.meanings[words_of(name)]
        broader = () if kind is Kind.QUALITY else tuple(name.split()[1:][-1:])  # soft rock: rock
        return (Criterion(name, kind, tags=(name,), related=broader),)

    def _is_unused(self, key: str) -> bool:
        return not self._model.strength(self._model.keys.index(key)).any()

    def _with_own_tag(self, meaning: Meaning, typed: str) -> Meaning:
        """The meaning, also favouring tracks that have the typed word as a tag."""
        if isinstance(meaning, tuple) and (name := self._model.vocabulary.get(tag_name(typed).key)):
            first, *rest = meaning
            if first.kind is Kind.QUALITY and (first.tags or first.ranges) and not first.query:
                return (replace(first, tags=(*first.tags, name)), *rest)
        return meaning

    def _names(self, at: int, state: _Expecting) -> Iterator[_Candidate]:
        """The artists, songs and albums that start at this token."""
        for end, matches in self._artists_from(at):
            artist, how = matches[0]
            points = _OWNED * bool(artist.track_ids) + _FULL_FAME * artist.fame
            points += _INEXACT * (how != "whole") + _NOT_OWNED * (not artist.track_ids)
            note = f"Took “{self._typed(at, end)}” for {artist.name}." * (how == "misspelled")
            if how == "part" and self._is_plain_english(at, end):
                words = words_of(self._typed(at, end))
                is_filler = all(isinstance(self._built_in(one), Grammar) for one in zip(words))
                needs_a_cue = is_filler or words == words_of(artist.name)[:1]
                if state <= (_Expecting.ANYTHING if needs_a_cue else _Expecting.NOTHING):
                    continue  # "so bad" is not Bad Company
            is_doubtful = how == "part" and not (
                artist.track_ids or self._is_marked_as_name(at, end)
            )
            points += _INEXACT * (is_doubtful and state <= _Expecting.ANYTHING)
            is_a_guess = how == "misspelled" and end == at + 1 and " " in artist.name
            if is_a_guess and not artist.track_ids and state <= _Expecting.ANYTHING:
                continue  # "boost" is not Little Boots
            owned = (one.artist for one in matches[1:] if one.artist.track_ids)
            others = [one.named() for one in owned if one.entry or not artist.entry]
            names = [artist.named(), *others * (how != "whole")]
            for one in self._name(at, end, names, points, note):
                yield replace(one, is_ordinary=True) if is_doubtful else one
            after = end + (end < len(self._tokens) and self._tokens[end][0] == "-")
            if artist.track_ids:  # "Radiohead's Creep"
                for last, names in self._titles_from(after, artist.track_ids):
                    yield from self._name(at, last, names, _OWNED + _SEVERAL_WORDS)
        is_introduced = at > 0 and self._tokens[at - 1][0] in _BEFORE_A_TITLE
        if state > _Expecting.NOTHING or is_introduced or self._is_marked_as_name(at, at + 1):
            yield from self._songs_and_albums(at, is_cued=state is _Expecting.NAME)

    def _songs_and_albums(self, at: int, *, is_cued: bool) -> Iterator[_Candidate]:
        for end, names in self._titles_from(at, partly=is_cued):
            points = _OWNED + _INEXACT + _LONG_TITLE * self._is_a_long_title(at, end)
            yield from self._name(at, end, names, points)
        capitalised = takewhile(lambda end: self._is_marked_as_name(at, end), self._ends(at))
        if is_cued and (end := max(capitalised, default=at)) > at + 1 and self._ends_a_clause(end):
            unknown = Phrase(self._typed(at, end))  # a name that neither library nor guide has
            yield _Candidate(end, unknown, _NAME_COST + 1, _ENOUGH, is_ordinary=True)
        for by in self._ends(at):
            if by + 1 >= len(self._tokens) or self._tokens[by][0] not in ("by", "from", "-"):
                continue
            for end, ((artist, _), *_) in self._artists_from(by + 1):
                by_them = dict(self._titles_from(at, artist.track_ids, partly=True))
                if by in by_them:
                    yield from self._name(at, end, by_them[by], _OWNED + 2 * _SEVERAL_WORDS)
                elif (is_cued or self._is_marked_as_name(at, by)) and self._may_be_a_title(at, by):
                    title = self._typed(at, by).strip("\"'")
                    note = (
                        f"The library has no “{title}” by {artist.name}, so it goes by the artist."
                    )
                    phrase = Phrase(self._typed(at, end), artist.named(), note)
                    yield _Candidate(end, phrase, _NAME_COST + _CORRECTED_COST, _ENOUGH)

    def _is_a_long_title(self, at: int, end: int) -> bool:
        """Whether the words stand apart, and are unlikely to match a title by chance.

        So it is with "kind of blue", but not with "in the morning" or "slow sad songs".
        """
        parts = [self._built_in((word,)) for word in words_of(self._typed(at, end))]
        is_last = end == len(self._tokens) or not self._tokens[end]["word"]
        is_apart = is_last or self._built_in(words_of(self._tokens[end][0])) in _AFTER_A_TITLE
        is_request = parts[0] is Grammar.LINK or any(
            one is Grammar.MUSIC or Phrase("", one).is_genre for one in parts
        )
        return len(parts) >= _FEWEST_WORDS_OF_A_LONG_TITLE and is_apart and not is_request

    def _may_be_a_title(self, at: int, end: int) -> bool:
        """Whether the words before "by" may be a title, unlike those in "like calm songs by"."""
        last = self._built_in(words_of(self._tokens[end - 1][0]))
        is_one_clause = not any(token["mark"] for token in self._tokens[at:end])
        is_vague = last in (Grammar.MUSIC, Grammar.IGNORED) and not self._is_marked_as_name(at, end)
        return is_one_clause and not is_vague and self._tokens[end][0] == "by"

    def _artists_from(self, at: int) -> Iterator[tuple[int, list[ArtistMatch]]]:
        has_whole_name = False  # then more words are no misspelling of a longer one
        for end in self._ends(at):
            words = words_of(typed := self._typed(at, end))
            if not words or self._tokens[end - 1]["mark"] or self._tokens[at]["mark"]:
                continue
            forgiving = len(words) <= _LONGEST_INFLECTED and not self._are_ordinary(words)
            matches = self._artists.matches(typed.removesuffix("'s")) * typed.endswith("'s")
            matches = self._artists.matches(typed) or matches
            ends = words[-1:] if words[0] == "the" else (words[0], words[-1])
            edges = [self._built_in((word,)) for word in ends]
            forgiving &= not any(isinstance(edge, Grammar) for edge in edges)  # "Coltrane or"
            forgiving &= not has_whole_name and "," not in typed
            if len(words) > 1 or not self._are_ordinary(words):
                has_whole_name |= any(one.how == "whole" for one in matches)
            if not matches and forgiving and not self._meaning(words):
                matches = self._artists.matches(typed, forgiving=True)
            if self._meaning(words) and not self._is_marked_as_name(at, end):
                matches = [one for one in matches if one.how == "whole"]
            if matches and ("," not in typed or "," in matches[0].artist.name or len(words) == 2):
                yield end, matches

    def _titles_from(
        self, at: int, track_ids: tuple[int, ...] | None = None, *, partly: bool = False
    ) -> Iterator[tuple[int, list[Name]]]:
        """The songs and albums whose titles start at this token, of these tracks or of any."""
        wants_album = at > 0 and self._built_in(words_of(self._tokens[at - 1][0])) is Grammar.ALBUM
        found: dict[int, list[Name]] = {}
        for field in reversed(_TITLE_FIELDS) if wants_album else _TITLE_FIELDS:
            for end in self._ends(at):
                words = words_of(typed := self._typed(at, end))
                is_marked = self._is_marked_as_name(at, end)
                if self._tokens[end - 1]["mark"] or not words:
                    continue
                meaning = self._built_in(words)
                is_likened = partly and Phrase(typed, meaning).is_occasion  # "like insomnia"
                if meaning and not (is_marked or is_likened) and track_ids is None:
                    continue
                if not (among := rows_containing(self._catalogue, field, typed)).any():
                    break
                if track_ids is not None:
                    among &= np.isin(self._catalogue.ids, track_ids)
                is_telling = partly and len(words) > 1 and not all(map(self._built_in, zip(words)))
                is_apart = is_marked or self._ends_a_clause(end)
                if is_apart or is_telling:
                    may_be_part = bool(self._tokens[at]["quoted"]) or (is_apart and is_telling)
                    names = titled(self._catalogue, field, typed, among, partly=may_be_part)
                    found.setdefault(end, []).extend(names)
        return ((end, names) for end, names in found.items() if names)

    def _name(
        self, at: int, end: int, names: list[Name], points: float, note: str = ""
    ) -> Iterator[_Candidate]:
        """Candidates for the names that these words may be, with the points that the words add."""
        words = words_of(typed := self._typed(at, end))
        words = words[1:] if words[0] == "the" and len(words) > 1 else words
        meaning = self._meaning(words_of(typed)) or self._meaning(words)
        if quantity := read_quantity(self._text, self._tokens[at].start()):
            meaning = meaning or (
                quantity[:1] if quantity[1] >= self._tokens[end - 1].end() else None
            )
        points += self._ends_a_clause(end) + _SEVERAL_WORDS * (len(words) > 1)
        if self._tokens[at]["quoted"]:
            points += _QUOTED
        elif self._is_marked_as_name(at, end):
            points += _CAPITALISED / (2 if meaning else 1)
        is_filler_after_the = typed.startswith("the ") and isinstance(meaning, Grammar)  # The Who
        if meaning and not is_filler_after_the:
            is_genre = isinstance(meaning, tuple) and meaning[0].kind is Kind.GENRE
            points += _IS_A_GENRE if is_genre else _HAS_A_MEANING
        is_ordinary = (is_filler_after_the or not meaning) and self._are_ordinary(words)
        if is_ordinary:
            is_apart = self._ends_a_clause(end) and not all(map(self._built_in, zip(words)))
            is_apart &= end == len(self._tokens) or self._tokens[end][0] not in _AFTER_A_VERB
            points += _ORDINARY_APART if is_apart else _ORDINARY
        cost = _NAME_COST - points / 1000 + _CORRECTED_COST * bool(note)
        for rank, name in enumerate(names[:_MOST_OTHER_READINGS]):
            phrase = Phrase(typed, name, note)
            yield _Candidate(end, phrase, cost, points, is_ordinary or bool(meaning), rank > 0)

    def _are_ordinary(self, words: Words) -> bool:
        return all(map(self._lexicon.is_ordinary, words))

    def _is_plain_english(self, at: int, end: int) -> bool:
        is_ordinary = self._are_ordinary(words_of(self._typed(at, end)))
        return is_ordinary and not self._is_marked_as_name(at, end)

    def _is_marked_as_name(self, at: int, end: int) -> bool:
        """Whether the words are in quotes, or the first and last are capitalised."""
        ends = self._tokens[at], self._tokens[end - 1]
        return all(token["quoted"] or token[0] in self._capitalised for token in ends)

    def _ends_a_clause(self, end: int) -> bool:
        if end == len(self._tokens) or not self._tokens[end]["word"]:
            return True
        following = self._built_in(words_of(self._tokens[end][0]))
        return isinstance(following, Grammar) and following not in _NO_CLAUSE_ENDS

    def _ends(self, at: int) -> Iterator[int]:
        """The ends of the runs of tokens from here that could be one phrase."""
        for end in range(at + 1, min(len(self._tokens), at + _LONGEST_PHRASE) + 1):
            token = self._tokens[end - 1]
            if token["term"] or token["minus"] or (token["quoted"] and end > at + 1):
                return
            yield end
            if token["quoted"]:
                return

    def _typed(self, at: int, end: int) -> str:
        return self._text[self._tokens[at].start() : self._tokens[end - 1].end()]


def _is_worth_offering(rival: _Candidate, chosen: _Candidate, state: _Expecting) -> bool:
    """Whether the rival is a runner-up for the same words, or one of the library's names."""
    if rival.is_runner_up:
        return rival.end == chosen.end and (rival.points is None) == (chosen.points is None)
    name, is_filler = rival.phrase.meaning, isinstance(chosen.phrase.meaning, Grammar)
    if not isinstance(name, Name) or not name.track_ids or chosen.points is not None:
        return False
    return rival.end >= chosen.end + is_filler and rival.points_in(state) >= _WORTH_OFFERING


def _following(state: _Expecting, phrase: Phrase) -> _Expecting:
    meaning = phrase.meaning
    if isinstance(meaning, Name):
        return _Expecting.AFTER_NAME
    if not isinstance(meaning, Grammar) or meaning in _INSIDE_A_CLAUSE:
        return _Expecting.NOTHING
    if meaning in _CUES:
        return _Expecting.NAME
    if meaning is Grammar.START and phrase.text.endswith("with"):  # "start with Blue Monday"
        return _Expecting.LISTED_NAME
    if meaning in _JOINTS and state in (_Expecting.AFTER_NAME, _Expecting.LISTED_NAME):
        return _Expecting.LISTED_NAME
    is_still_cued = state is _Expecting.NAME and meaning is Grammar.MUSIC  # "like the song"
    return _Expecting.NAME if is_still_cued else _Expecting.ANYTHING


def _degree_of(word: str, meaning: Meaning) -> Grammar | None:
    """MORE for a word such as "calmer", and VERY for "calmest"."""
    if not isinstance(meaning, tuple) or not meaning[0].has_degrees:
        return None
    stems = lexicon().base_forms(word)[1:]
    is_inflected = any(lexicon().meanings.get((stem,)) == meaning for stem in stems)
    if word == meaning[0].comparative or (is_inflected and word.endswith("er")):
        return Grammar.MORE
    return Grammar.VERY if is_inflected and word.endswith("est") else None


def _capitalised_words(text: str) -> set[str]:
    """Those that a capital marks as names: none if all have one, and no sentence's first word."""
    words = WORD.findall(text)
    if text.isupper() or (len(words) > 4 and all(word[0].isupper() for word in words)):
        return set()
    inner = re.sub(r"(^|[.!?] )\W*\w+(?! [A-Z])\b", " ", text)
    return {fold(word) for word in WORD.findall(inner) if word[0].isupper() and word != "I"}
