"""From a description's phrases to its criteria: negation, degree, "like" and "by"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from musrec_desktop.errors import UserError
from musrec_desktop.library.search.query import Term
from musrec_desktop.mixes.describe.criteria import (
    LIKE_THIS,
    NOT,
    SLIGHTLY,
    VERY,
    Criterion,
    Description,
    Kind,
)
from musrec_desktop.mixes.describe.lexicon import Grammar, lexicon
from musrec_desktop.mixes.describe.phrases import Phrase, PhraseReader, by_artist
from musrec_desktop.mixes.recommender import Recommender

LONGEST_DESCRIPTION = 500
_DEGREES = {Grammar.VERY: VERY, Grammar.SLIGHTLY: SLIGHTLY}
_NOUNS = {Kind.GENRE, Kind.INSTRUMENT, Kind.ARTIST, Kind.YEARS}


def parse_description(recommender: Recommender, text: str, this: Sequence[int] = ()) -> Description:
    """What the text asks for. `this` holds the ids that "this song" stands for."""
    if len(text) > LONGEST_DESCRIPTION:
        raise UserError(f"A description can have at most {LONGEST_DESCRIPTION} characters")
    reader = PhraseReader(recommender.search.catalogue, recommender.model)
    return _Parser(recommender, reader.phrases(text), tuple(this)).parse()


class _Parser:
    def __init__(self, recommender: Recommender, phrases: list[Phrase], this: tuple[int, ...]):
        self._search, self._rest, self._this = recommender.search, phrases, this
        self._criteria: list[Criterion] = []
        self._unknown: list[str] = []
        self._notes: list[str] = []
        self._pending: set[Grammar] = set()  # words that wait for what they are about

    def parse(self) -> Description:
        while self._rest:
            self._read(self._rest.pop(0))
        kept: list[Criterion] = []
        for criterion in sorted(self._criteria, key=lambda one: one.origin):
            if not any(other.overrules(criterion) for other in kept):
                kept.append(criterion)
        places = [criterion.name for criterion in self._criteria]
        kept.sort(key=lambda one: (not one.is_about_tracks, places.index(one.name)))
        return Description(tuple(kept), tuple(dict.fromkeys(self._unknown)), tuple(self._notes))

    def _read(self, phrase: Phrase) -> None:
        meaning, pending = phrase.meaning, self._pending
        if phrase.corrected:
            self._notes.append(f"Took “{phrase.text}” for {phrase.corrected}.")
        if phrase.artist and self._means_the_artist(phrase):
            artist = by_artist(phrase.artist)
            like = _like(artist.name.removeprefix("by "), artist.track_ids)
            self._add(
                [replace(like, neighbours=(artist.name,)) if Grammar.LIKE in pending else artist]
            )
        elif Grammar.LIKE in pending and meaning is Grammar.THIS:
            if not self._this:
                self._notes.append(
                    "“Like this” needs a playing or named track, so it was left out."
                )
            self._add([Criterion(LIKE_THIS, Kind.LIKE, track_ids=self._this)] if self._this else [])
        elif (Grammar.LIKE in pending or phrase.is_quoted) and (song := self._named_song(phrase)):
            self._add([song])
        elif isinstance(meaning, tuple):
            self._add(meaning)
        elif meaning is None:
            self._unknown.append(phrase.text)
            self._add([])
        elif meaning in (Grammar.COMMA, Grammar.BUT):
            pending.clear()
        else:
            pending.add(meaning)

    def _means_the_artist(self, phrase: Phrase) -> bool:
        """Whether the phrase names its artist. If it is a word too, "by" or "like" must say so."""
        if not phrase.meaning:
            return True
        is_introduced = bool(self._pending & {Grammar.LIKE, Grammar.BY})
        is_last = not self._rest or self._rest[0].meaning in (
            Grammar.COMMA,
            Grammar.OR,
            Grammar.AND,
        )
        if isinstance(phrase.meaning, Grammar):
            return is_introduced and is_last and phrase.meaning is not Grammar.THIS
        return is_introduced

    def _named_song(self, first: Phrase) -> Criterion | None:
        """The longest run of phrases from here that is in a title, with any "by" and artist."""
        clause = [first, *takewhile(lambda one: one.meaning is not Grammar.COMMA, self._rest)]
        for count in range(1 if first.is_quoted else min(len(clause), 8), 0, -1):
            if any(phrase.meaning is None for phrase in clause[:count]):
                title = " ".join(phrase.text for phrase in clause[:count])
                name, query = f'"{title}"', str(Term("title", title, quoted=True))
                by, artist = [*clause[count:], Phrase(""), Phrase("")][:2]
                if by.meaning is Grammar.BY and artist.artist:
                    name += f" {by_artist(artist.artist).name}"
                    query, count = f"{query} {Term('artist', artist.artist.name)}", count + 2
                if ids := self._search.catalogue.ids[self._search(query)].tolist():
                    del self._rest[: count - 1]
                    return _like(name, tuple(ids))
        return None

    def _add(self, criteria: Sequence[Criterion]) -> None:
        pending = self._pending
        if self._rest and self._rest[0].text == "free":  # vocal-free
            pending.add(Grammar.NOT)
            del self._rest[0]
        if Grammar.NOT in pending:
            criteria = [_negated(first) for first in criteria[:1]]
        elif degrees := [_DEGREES[word] for word in _DEGREES if word in pending]:
            criteria = [
                replace(one, degree=degrees[0]) if one.has_degrees else one for one in criteria
            ]
        self._criteria += criteria
        is_noun = not criteria or criteria[0].kind in _NOUNS or "vocals" in criteria[0].name
        lasting = {Grammar.LIKE, Grammar.BY} if self._next_is(Grammar.AND, Grammar.OR) else set()
        if self._list_goes_on(is_noun):
            lasting.add(Grammar.NOT)
            if Grammar.NOT in pending and self._next_is(Grammar.COMMA):
                del self._rest[0]
        pending &= lasting

    def _next_is(self, *words: Grammar) -> bool:
        return bool(self._rest) and self._rest[0].meaning in words

    def _list_goes_on(self, is_noun: bool) -> bool:
        """Whether a negated list goes on, as in "no rap and metal" or "no rap, punk or ska"."""
        joints, items = self._rest[::2], self._rest[1::2]
        for joint, item in zip(joints, items, strict=False):
            if joint is joints[0] and joint.meaning is Grammar.OR:
                return True
            kinds = {one.kind for one in item.meaning} if isinstance(item.meaning, tuple) else set()
            if not (is_noun and (kinds & _NOUNS or (item.artist and not item.meaning))):
                return False
            if joint.meaning is not Grammar.COMMA:
                return joint.meaning is Grammar.OR or (
                    joint is joints[0] and joint.meaning is Grammar.AND
                )
        return False


def _like(name: str, ids: tuple[int, ...]) -> Criterion:
    return Criterion(f"like {name}", Kind.LIKE, track_ids=ids)


def _negated(criterion: Criterion) -> Criterion:
    if not criterion.is_about_tracks:  # "no more than an hour"
        return criterion
    if criterion.opposite:
        return lexicon().criterion(criterion.opposite)
    return replace(criterion, degree="" if criterion.is_negated else NOT)
