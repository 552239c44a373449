"""From a description's phrases to its criteria.

Words such as "no", "very" and "like" open a scope. It reaches over filler to the next thing that
means something, and on along a list of such things, and ends with its clause at the latest.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.mixes.describe.combining import (
    about,
    both,
    by,
    can_be_a_query,
    in_degree,
    like,
    negated,
    settled,
    staged,
    with_similar,
)
from musrec_desktop.mixes.describe.criteria import (
    LIKE_THIS,
    Criterion,
    Degree,
    Description,
    Kind,
    Name,
    Origin,
    OtherReading,
    Stage,
)
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, FILLER, Grammar, lexicon, words_of
from musrec_desktop.mixes.describe.phrases import Phrase, read_phrases
from musrec_desktop.mixes.describe.rewording import reworded
from musrec_desktop.mixes.flow import slope_of
from musrec_desktop.mixes.recommender import Recommender

LONGEST_DESCRIPTION = 500  # characters
_DEGREES = {
    Grammar.NOT_ONLY: Degree.NOT_ONLY,
    Grammar.LESS: Degree.LESS,
    Grammar.MORE: Degree.MORE,
    Grammar.SLIGHTLY: Degree.SLIGHTLY,
    Grammar.VERY: Degree.VERY,
    Grammar.ONLY: Degree.ONLY,
}
_JOINTS = {Grammar.AND, Grammar.OR, Grammar.COMMA}
_COMPARING = {Grammar.LIKE, Grammar.THAN, Grammar.MEETS}
_SUBJECTS = {"that", "which", "who", "i", "i'm", "im", "you", "we", "it", "they", "to"}
_CONTRASTING = {"instead of", "rather than"}


class _Taken(NamedTuple):
    """A phrase, and the criteria that it was taken for."""

    phrase: Phrase
    criteria: Sequence[Criterion]


def parse_description(recommender: Recommender, text: str, this: Sequence[int] = ()) -> Description:
    """What the text asks for. `this` holds the ids that "this song" stands for."""
    if len(text) > LONGEST_DESCRIPTION:
        raise UserError(f"A description can have at most {LONGEST_DESCRIPTION} characters")
    readings = read_phrases(recommender.search.catalogue, recommender.model, text)
    likeliest, *others = (_Parser(phrases, tuple(this)).parse() for phrases in readings)
    if not likeliest.criteria:  # as when "yesterday" is only a title
        likeliest = next((one for one in others if one.criteria and not one.unknown), likeliest)
    labels, offered = {one.label for one in likeliest.criteria}, {}
    for other in others:
        label = ", ".join(one.label for one in other.criteria if one.label not in labels)
        if label and len(other.unknown) <= len(likeliest.unknown):
            offered[label] = OtherReading(label, other.reworded(None, ""))
    return replace(likeliest, other_readings=tuple(offered.values()))


class _Parser:
    def __init__(self, phrases: list[Phrase], this: tuple[int, ...]) -> None:
        self._rest, self._this = reworded(phrases), this
        self._groups: list[list[Criterion]] = []  # what each phrase stands for
        self._unknown: list[str] = []
        self._notes: list[str] = []
        self._scope: set[Grammar] = set()  # words that wait for what they are about
        self._stage = Stage.WHOLE
        self._is_new_clause = True  # nothing in it has meant anything yet
        self._has_waiting_word = False  # the scope has gained a word since the last criterion
        self._negation = ""  # the latest word for "not"
        self._is_negation_plain = True  # it, and the words since, can hardly mean anything else
        self._is_listing = False  # it has reached over a comma
        self._may_negate_back = False  # it follows a thing as in "metal is not", with no pronoun
        self._previous = Phrase("")
        self._clause: list[_Taken] = []  # its phrases so far, with only the joints of grammar

    def parse(self) -> Description:
        vague = Grammar.MUSIC, Grammar.IGNORED, Grammar.WANT, Grammar.ELSE
        asks_for_anything = any(one.is_one_of(*vague) for one in self._rest)
        while self._rest:
            phrase, count = self._rest.pop(0), len(self._groups)
            self._read(phrase)
            self._previous = phrase
            if phrase.is_one_of(*_JOINTS) or not isinstance(phrase.meaning, Grammar):
                added = [one for group in self._groups[count:] for one in group]
                self._clause.append(_Taken(phrase, added))
        self._end_clause()
        criteria = settled(self._groups, self._notes)
        if asks_for_anything and not (criteria or self._unknown or self._notes):
            criteria = [lexicon().named["surprise me"]]
            self._notes.append("These words asked for nothing in particular.")
        for one in criteria:
            self._notes += [one.caveat] * bool(one.caveat)
        criteria.sort(key=lambda one: not one.is_about_tracks)
        unknown, notes = (tuple(dict.fromkeys(texts)) for texts in (self._unknown, self._notes))
        return Description(tuple(criteria), unknown, notes)

    def _read(self, phrase: Phrase) -> None:
        meaning, scope = phrase.meaning, self._scope
        self._notes += [phrase.note] * bool(phrase.note)
        if Grammar.NOT in scope and not phrase.degree:
            self._check_negation(phrase)
        if self._is_a_topic(phrase):
            self._add([about(phrase.text)])
        elif phrase.degree is Grammar.NOT and Grammar.NOT not in scope:  # for it alone
            scope.add(Grammar.NOT)
            self._add([self._named(meaning)] if isinstance(meaning, Name) else _of(phrase), False)
        elif Grammar.EXCEPT in scope and phrase.is_thing:
            self._notes.append(f"Cannot make an exception for “{phrase.text}”.")
            self._add([])
        elif isinstance(meaning, Name):
            self._add([self._named(meaning)])
        elif isinstance(meaning, tuple):
            scope |= {phrase.degree} if phrase.degree else set()
            self._add(self._compounded(phrase) or self._blended(meaning))
        elif meaning is None:
            self._unknown.append(phrase.text)
            # A negation reaches over it in "don't evr play" and "not a huge fan of".
            if not (self._has_waiting_word and self._next_is(Grammar.WANT, Grammar.LIKE)):
                self._add([])
        elif meaning is Grammar.THIS and (scope & _COMPARING or self._is_this_meant(phrase)):
            self._add(self._like_this())
        elif meaning in (Grammar.NOT, Grammar.UNLIKE, Grammar.EXCEPT):
            self._read_negation(phrase)
        else:
            self._read_grammar(meaning)

    def _check_negation(self, phrase: Phrase) -> None:
        """Say what a negation rules out if it is figurative or far off, and so may be misread."""
        if phrase.is_one_of(Grammar.IGNORED, Grammar.LINK, Grammar.FEELING, Grammar.SLIGHTLY):
            self._is_negation_plain &= words_of(phrase.text) in lexicon().plain
        elif phrase.is_thing and not self._is_negation_plain:
            origin = phrase.criterion and phrase.criterion.origin
            if origin not in (Origin.REMEDY, Origin.SETTING):
                self._notes.append(f"Took “{self._negation}” to rule out “{phrase.text}”.")

    def _read_negation(self, phrase: Phrase) -> None:
        self._is_negation_plain = phrase.text == "-" or words_of(phrase.text) in lexicon().plain
        self._scope.add(Grammar.NOT)
        self._negation, self._has_waiting_word = phrase.text, True
        self._is_listing = False
        self._may_negate_back = self._previous.text not in _SUBJECTS
        last = self._groups[-1][0] if self._groups else None
        if phrase.meaning is Grammar.UNLIKE:
            self._scope.add(Grammar.LIKE)
        elif phrase.meaning is Grammar.EXCEPT and last and last.is_negated and last.is_noun:
            self._scope |= set() if self._is_new_clause else {Grammar.EXCEPT}  # "no rock but Low"

    def _is_this_meant(self, phrase: Phrase) -> bool:
        """Whether it is the playing track, as in "anything but this" or "this but slower"."""
        is_refused = Grammar.NOT in self._scope and not self._next_meaningful().text
        is_varied = not self._previous.text and self._next_is(Grammar.BUT)
        return (is_refused or is_varied) and phrase.text.startswith("this")

    def _read_grammar(self, word: Grammar) -> None:
        scope = self._scope
        if word is Grammar.MIDDLE and self._groups and not self._next_meaningful().is_sound:
            self._groups[-1] = [staged(one, Stage.MIDDLE) for one in self._groups[-1]]
        elif word in (Grammar.START, Grammar.MIDDLE, Grammar.END):
            self._stage = Stage(word.value)
        elif word is Grammar.FROM and self._leads_from_one_sound_to_another():
            self._stage = Stage.START
        elif word is Grammar.TO and self._stage is Stage.START and self._has_a_start():
            self._stage = Stage.END
        elif word is Grammar.THEN and self._groups and self._is_a_turn(self._next_meaningful()):
            if not self._has_a_start():
                self._groups[-1] = [staged(one, Stage.START) for one in self._groups[-1]]
            for group in self._groups:  # what seemed the end was only the middle
                group[:] = [
                    staged(one, Stage.MIDDLE) if one.stage is Stage.END else one for one in group
                ]
            self._stage = Stage.END if self._has_a_start() else Stage.WHOLE
        elif word in (Grammar.COMMA, Grammar.BUT):
            self._stage = Stage.WHOLE
        if word in CLAUSE_ENDS:
            self._end_clause()
        elif word not in FILLER:
            scope.add(word)
            self._has_waiting_word |= word is Grammar.LIKE
        elif word is Grammar.MUSIC:
            scope -= {Grammar.FEELING}
        elif word is Grammar.WANT:  # "no rap and I need energy"
            scope -= {Grammar.FEELING, Grammar.ONLY}
            scope -= set() if self._has_waiting_word else {Grammar.NOT}
        else:
            scope -= {Grammar.ONLY}

    def _end_clause(self) -> None:
        """Close the scope. A word that found nothing after it is about what went before."""
        if self._has_waiting_word:
            last = self._groups[-1][0] if self._groups else None
            if Grammar.NOT not in self._scope:  # "not by Prince, but like him"
                is_named = last and last.kind is Kind.ARTIST
                self._groups += [[like(*last.names)]] if last and is_named else []
            elif last and self._may_negate_back and not (self._is_new_clause or last.is_negated):
                self._groups[-1] = [negated(last)]
                self._notes.append(f"Took “{self._negation}” to rule out {last.name}.")
            else:
                self._notes.append("Did not understand what to leave out.")
        self._notes += _guesses(self._clause)
        self._clause.clear()
        self._scope.clear()
        self._is_new_clause, self._has_waiting_word = True, False

    def _is_a_topic(self, phrase: Phrase) -> bool:
        """Whether the phrase is what songs are to be about, and no mood, as in "about trains"."""
        if isinstance(phrase.meaning, Grammar):
            return False
        if self._next_is(Grammar.IN_TITLE) or Grammar.IN_TITLE in self._scope:
            return True
        first = phrase.meaning[0] if isinstance(phrase.meaning, tuple) else None
        is_criterion = first and first.origin <= Origin.SYNONYM
        return Grammar.ABOUT in self._scope and not is_criterion

    def _like_this(self) -> list[Criterion]:
        if self._this:
            return [Criterion(LIKE_THIS, Kind.LIKE, names=(Name("this", self._this),))]
        self._notes.append("“Like this” needs a playing or named track, so it was left out.")
        return []

    def _named(self, name: Name) -> Criterion:
        names, scope = [name], self._scope
        while self._next_is(Grammar.MEETS) and isinstance(other := self._peek(1), Name):
            self._notes += [note] if (note := self._rest[1].note) else []
            names.append(other)
            del self._rest[:2]
        following = takewhile(_continues_names, self._rest)
        is_alike = any(one.meaning is Grammar.ALIKE for one in following)
        if len(names) > 1 or scope & _COMPARING or is_alike:
            return like(*names)
        if self._next_is(Grammar.AND_SIMILAR):
            return with_similar(name)
        if not name.track_ids and Grammar.NOT not in scope:
            self._notes.append(f"The library has nothing by {name.label}, so this is like them.")
            return like(name)
        is_stated = scope & {Grammar.BY, Grammar.ONLY, Grammar.NOT} or self._ends_with_only()
        return replace(by(name), origin=Origin.STATED if is_stated else Origin.SYNONYM)

    def _compounded(self, phrase: Phrase) -> tuple[Criterion, ...]:
        """Under a negation, "sad country" or "rock from the 80s" is one thing to leave out."""
        if Grammar.NOT not in self._scope or self._scope & {Grammar.TOO, Grammar.VERY}:
            return ()
        first, *_ = _of(phrase)
        gap = len(list(takewhile(_links_to_years, self._rest)))
        if not (other := self._rest[gap].criterion if gap < len(self._rest) else None):
            return ()
        if first.kind is Kind.GENRE and other.kind is Kind.YEARS and gap:
            first, other = other, first
        elif gap or other.kind is not Kind.GENRE or not _can_describe_a_genre(phrase):
            return ()
        else:
            first = replace(first, name=phrase.text)  # "instrumental", not "no vocals"
        if not (can_be_a_query(first) and can_be_a_query(other)):
            return ()
        del self._rest[: gap + 1]
        return (both(first, other),)

    def _blended(self, meaning: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        """Two genres in a row, as in "latin rock" or "jazz meets funk", are one that needs both."""
        skipped = self._next_is(Grammar.MEETS)
        if self._negates_a_list():  # "no rap metal or country"
            return meaning
        match meaning, self._peek(skipped):
            case [Criterion(kind=Kind.GENRE) as one], [Criterion(kind=Kind.GENRE) as other]:
                if one.name != other.name:
                    del self._rest[: 1 + skipped]
                    name, tags = f"{one.name} {other.name}", one.tags + other.tags
                    related = one.related + other.related
                    return (Criterion(name, Kind.GENRE, tags=tags, related=related),)
        return meaning

    def _negates_a_list(self) -> bool:
        """Whether a negation may reach over a list without "or". A chip's own "not" never does."""
        return Grammar.NOT in self._scope and self._negation not in ("not", "-")

    def _add(self, criteria: Sequence[Criterion], may_negate_more: bool = True) -> None:
        scope = self._scope
        if self._ends_with_only():
            scope.add(Grammar.ONLY)
            del self._rest[0]
        is_noun = bool(criteria) and criteria[0].is_noun
        origin = criteria[0].origin if criteria else None
        if origin is Origin.REMEDY and self._stage is Stage.START:  # "from stressed to calm"
            self._stage = Stage.WHOLE
        elif origin is Origin.REMEDY:
            criteria = [staged(one, self._stage) for one in criteria]
        elif Grammar.NOT_ONLY in scope and criteria and not criteria[0].has_degrees:
            self._notes.append(f"Took “{criteria[0].label}” as optional.")
            criteria = [with_similar(name) for name in criteria[0].names]
        elif scope >= {Grammar.NOT, Grammar.MORE} and self._next_is(Grammar.THAN):
            criteria = [in_degree(one, Degree.LESS) for one in criteria[:1]]
        elif Grammar.NOT in scope and origin is Origin.SETTING:
            self._notes.append(f"Did not understand what “{self._negation or 'not'}” leaves out.")
            criteria = []
        elif Grammar.NOT in scope:
            criteria = [negated(one) for one in criteria[:1]]
        else:
            degree = next((_DEGREES[word] for word in _DEGREES if word in scope), None)
            criteria = [in_degree(one, degree) for one in criteria[:1]] + [*criteria[1:]]
            criteria = [staged(one, self._stage_of(criteria)) for one in criteria]
            if Grammar.FEELING in scope and not is_noun:
                criteria = [replace(one, origin=Origin.CIRCUMSTANCE) for one in criteria]
        self._is_new_clause, self._has_waiting_word = not criteria, False
        if criteria:
            self._groups.append(list(criteria))
            if criteria[0].names:
                self._stage = Stage.WHOLE
            elif criteria[0].shape and self._next_is(Grammar.TO):
                self._stage = Stage.END
        scope -= set() if may_negate_more else {Grammar.NOT}
        scope &= self._lasting_scope(criteria, is_noun)

    def _lasting_scope(self, criteria: Sequence[Criterion], is_noun: bool) -> set[Grammar]:
        """The words whose scope goes on past these criteria, to the next."""
        scope, lasting = self._scope, set[Grammar]()
        is_name = bool(criteria and criteria[0].names)
        if self._next_is(Grammar.AND, Grammar.OR):
            lasting |= {*_COMPARING, Grammar.BY, Grammar.ABOUT, Grammar.FEELING, Grammar.LESS}
        if self._next_is(Grammar.COMMA) and isinstance(self._peek(1), Name) and is_name:
            lasting |= {*_COMPARING, Grammar.BY, Grammar.NOT}
        if not is_name and isinstance(self._peek(0), Name):  # "like early Beatles"
            lasting |= {*_COMPARING, Grammar.BY}
        is_adjective = not is_noun and not scope & {Grammar.TOO, Grammar.VERY}
        following = self._rest[0] if self._rest else Phrase("")
        # As in "no sad ballads".
        describes_next = is_adjective and following.criterion and not following.is_occasion
        if (
            describes_next
            or self._list_goes_on(is_noun or not criteria)
            or (criteria and self._negates_a_list() and self._bare_list_goes_on(criteria[0]))
        ):
            lasting.add(Grammar.NOT)
        if self._next_is(Grammar.COMMA) and scope & lasting:
            del self._rest[0]
        return lasting

    def _list_goes_on(self, is_noun: bool) -> bool:
        """Whether a negated list goes on, as in "no rap and metal" or "no rap, punk or ska"."""
        rest = [one.meaning for one in self._rest if one.meaning is not Grammar.MUSIC]
        for count, (joint, item) in enumerate(zip(rest[::2], rest[1::2], strict=False)):
            if joint is Grammar.OR:
                return True
            if joint not in _JOINTS or isinstance(item, Grammar):
                return False
            is_also_noun = not isinstance(item, tuple) or item[0].is_noun
            if is_noun != is_also_noun:
                return False
            if joint is Grammar.AND:
                return not count or is_noun
        return False

    def _bare_list_goes_on(self, last: Criterion) -> bool:
        """Whether the next thing is left out too, as in "no rap, metal, ska". It notes a doubt."""
        run = list(takewhile(lambda one: _is_same_sort(one, last) or one.text == ",", self._rest))
        items, is_all = [one.text for one in run if one.is_thing], len(run) == len(self._rest)
        is_genre = last.kind is Kind.GENRE
        if not items or run[0].is_thing or self._negation in _CONTRASTING:
            return is_genre and bool(items) and run[0].is_thing
        if self._is_listing:
            return True
        if is_genre:
            self._is_listing = len(items) > 1 or (is_all and self._negation != "no")
        else:
            self._is_listing = len(items) > 1 and not any(_contrasts(one, last) for one in run)
        if self._is_listing:
            self._notes.append(f"Took {' and '.join(items)} as unwanted too.")
        elif is_all and not any(_contrasts(one, last) for one in run):
            self._notes.append(
                f"Took {items[0]} as wanted. To leave it out, write “or {items[0]}”."
            )
        return self._is_listing

    def _ends_with_only(self) -> bool:
        """Whether "only" follows and is about what went before, as in "piano only"."""
        after = self._peek(1)
        is_last = len(self._rest) == 1 or isinstance(after, Grammar)
        return self._next_is(Grammar.ONLY) and self._rest[0].text == "only" and is_last

    def _leads_from_one_sound_to_another(self) -> bool:
        rest = [one for one in self._rest if one.meaning not in FILLER]
        first = list(takewhile(lambda one: one.is_sound, rest))
        following = [*rest[len(first) :], Phrase(""), Phrase("")]
        return bool(first) and following[0].meaning is Grammar.TO and following[1].is_sound

    def _stage_of(self, phrase: Sequence[Criterion]) -> Stage:
        """The current stage, but the end for a change, as in "start loud and wind down"."""
        is_change = any(slope_of(one.shape) for one in phrase)
        leaves_start = is_change and self._stage is Stage.START and self._has_a_start()
        return Stage.END if leaves_start else self._stage

    def _has_a_start(self) -> bool:
        return any(one.stage is Stage.START for group in self._groups for one in group)

    def _next_meaningful(self) -> Phrase:
        clause = takewhile(lambda one: one.meaning not in CLAUSE_ENDS, self._rest)
        return next((one for one in clause if not isinstance(one.meaning, Grammar)), Phrase(""))

    def _is_a_turn(self, phrase: Phrase) -> bool:
        """Whether "then" leads to this: another sound, or a change of energy."""
        return phrase.is_sound or bool(phrase.criterion and phrase.criterion.shape)

    def _peek(self, at: int) -> object:
        return self._rest[at].meaning if at < len(self._rest) else Grammar.COMMA

    def _next_is(self, *words: Grammar) -> bool:
        return bool(self._rest) and self._rest[0].meaning in words


def _guesses(clause: list[_Taken]) -> list[str]:
    """Notes on what was made of the neighbours of unknown words, which may have changed them."""
    guesses = []
    for at, (phrase, criteria) in enumerate(clause):
        is_beside = any(one.phrase.meaning is None for one in clause[max(0, at - 1) : at + 2])
        if not (is_beside and criteria and phrase.is_thing) or phrase.note:
            continue
        first = criteria[0]
        if phrase.text in first.caveat or first.origin > Origin.SYNONYM:
            continue
        if first.names and not first.is_negated:
            guesses.append(f"“{phrase.text}” for {first.names[0].label}")
        elif words_of(first.name) == words_of(phrase.text):
            guesses.append(f"“{phrase.text}” as {'un' * first.is_negated}wanted")
        else:
            guesses.append(f"“{phrase.text}” to mean {first.label}")
    return [f"Took {' and '.join(guesses)}."] if guesses else []


def _of(phrase: Phrase) -> tuple[Criterion, ...]:
    return phrase.meaning if isinstance(phrase.meaning, tuple) else ()


def _is_same_sort(phrase: Phrase, last: Criterion) -> bool:
    """Whether the phrase could stand in one list with the criterion."""
    one = phrase.criterion
    if not one or not phrase.is_thing or phrase.is_occasion or one.is_negated:
        return False
    return one.kind is last.kind and one.is_noun == last.is_noun


def _contrasts(phrase: Phrase, last: Criterion) -> bool:
    """Whether it is more likely the wanted opposite, as in "nothing sad, upbeat"."""
    one = phrase.criterion
    return bool(one and (one.conflicts_with(last) or one.name == last.name))


def _links_to_years(phrase: Phrase) -> bool:
    return phrase.is_one_of(Grammar.FROM, Grammar.MUSIC) or phrase.text in ("the", "of")


def _can_describe_a_genre(phrase: Phrase) -> bool:
    """Whether it can, as "sad" and "80s" can, but not the nouns in "no drums ambient"."""
    first, *_ = _of(phrase)
    is_plural = phrase.text.endswith("s") and first.kind is not Kind.YEARS
    return not (is_plural or phrase.is_occasion or phrase.is_genre or first.name == "vocals")


def _continues_names(phrase: Phrase) -> bool:
    return isinstance(phrase.meaning, Name) or phrase.meaning in {*_JOINTS, Grammar.ALIKE}
