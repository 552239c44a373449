"""Rewriting the many ways to refuse, compare and explain into the few that the parser reads.

Each rule looks at one phrase, with what stands before and after it, and may change any of them.
"""

from collections.abc import Callable

from musrec_desktop.mixes.describe.criteria import Criterion, Kind, Name, Origin
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, Grammar, lexicon, words_of
from musrec_desktop.mixes.describe.phrases import Phrase
from musrec_desktop.mixes.describe.refusals import REFUSAL_RULES
from musrec_desktop.mixes.describe.senses import SENSE_RULES
from musrec_desktop.mixes.describe.text import COPULAS, NEGATING, PASSED_OVER, Text

_STAGE_WORDS = {"first": Grammar.START, "later": Grammar.END, "last": Grammar.END}
_BEFORE_SO = {*COPULAS, "its", "it's", "all", "why"}
_ANOTHER_KIND = "something else", "something different", "a change", "a break", "change of pace"
_HABITUAL = {"usually", "normally", "typically"}
_HAD = {"had", "heard", "listened"}
_HAVING = {*COPULAS, *_HAD, "hear", "plays", "playing", "all", "all day"}


def reworded(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases, with every rule applied to each."""
    text = Text(phrases)
    for rule in _RULES:
        for at in range(len(phrases)):
            rule(text, at)
    return text.kept()


def _words_of_two_uses(text: Text, at: int) -> None:
    """The other uses in "I'm so sad", "love bluegrass", "as loud as Low" and "I'm over indie"."""
    before, after = text[at - 1], text[text.beside(at, 1)]
    match text[at].text:
        case "so" if before.is_one_of(Grammar.FEELING, Grammar.NOT) or before.text in _BEFORE_SO:
            text.drop(at)
        case "love" | "loves" | "loving" if after.is_noun and not text[at + 1].is_one_of(
            Grammar.MUSIC, Grammar.LINK
        ):
            text.drop(at)
        case "as" if before.is_sound and (
            isinstance(text[at + 1].meaning, Name) or text[at + 1].is_one_of(Grammar.THIS)
        ):
            text.change(at, Grammar.THAN)
        case "over" if text[text.beside(at, -1, {Grammar.IGNORED})].is_one_of(Grammar.FEELING):
            text.change(at, Grammar.NOT)
        case "enough" if before.is_sound:  # "not fast enough" asks for fast
            negation = text.beside(at - 1, -1)
            text.drop(at, *[negation] * text[negation].is_one_of(Grammar.NOT))
        case "enough" if after.is_noun and before.is_one_of(*CLAUSE_ENDS):
            text.change(at, Grammar.NOT)
        case "free" if before.is_noun and not before.is_occasion:
            text.change(at, Grammar.FREE)
        case "low" | "few" | "0" | "hardly" | "barely" if after is text[at + 1] and after.criterion:
            if after.is_thing and not (after.is_occasion or after.is_genre):
                text.change(at, Grammar.LESS, f"Took “{text[at].text}” to mean less {after.text}.")
        case "outside" | "beyond" if _is_place_or_time(text[text.beside(at, 1)]):
            text.change(at, Grammar.NOT)
        case "goodbye" | "farewell" | "bye" if after.is_sound and not after.is_occasion:
            text.change(at, Grammar.NOT if after is text[at + 1] else Grammar.DOUBTFUL)
        case "i used to love" | "i used to play" if text[at + 1].is_noun:
            if text.is_contrasted(at):
                text.change(at, Grammar.USUALLY)
        case "same" if not at and text[text.beside(at, 1, {Grammar.ALIKE})].text == "but":
            text.drop(*range(1, text.beside(at, 1, {Grammar.ALIKE})))
            text.phrases[at] = Phrase("this", Grammar.THIS)
        case "," if text[at + 1].is_one_of(Grammar.OR):  # "no rap, punk, or ska"
            text.drop(at)


def _preference(text: Text, at: int) -> None:
    """What loses in "more soul than funk" or "I prefer blues to jazz" is left out."""
    is_preferred = any(text[one].is_one_of(Grammar.PREFER) for one in text.clause(at, -1))
    after = text[text.beside(at, 1)]
    is_compared = text[text.beside(at, -1)].is_thing  # unlike in "I prefer to hear jazz"
    if text[at].is_one_of(Grammar.THAN):
        if (is_compared and (is_preferred or after.criterion)) or after.is_genre:
            text.change(at, Grammar.NOT)
    elif text[at].text in ("to", "over") and is_preferred and is_compared and after.is_noun:
        text.change(at, Grammar.NOT)


def _stage_after(text: Text, at: int) -> None:
    """A stage that follows its sound, as in "calm at the start", goes before it."""
    word = _STAGE_WORDS.get(text[at].text, text[at].meaning)
    if word not in (Grammar.START, Grammar.END):
        return
    ends = *CLAUSE_ENDS, Grammar.AND
    if not text[text.beside(at, 1, {*PASSED_OVER, Grammar.WITH})].is_one_of(*ends):
        return
    if text[first := text.beside(at, -1)].is_sound and isinstance(word, Grammar):
        while text[first - 1].is_sound:
            first -= 1
        text.phrases[first : at + 1] = [Phrase(text[at].text, word), *text.phrases[first:at]]


def _long_unplayed(text: Text, at: int) -> None:
    """In "haven't heard jazz in ages", the tracks are forgotten rather than never played."""
    if text[at].is_one_of(Grammar.FOR_LONG):
        named = lexicon().named
        for one in text.clause(at, -1):
            if text[one].criterion == named["never played"]:
                text.phrases[one] = Phrase(text[one].text, (named["forgotten"],))
        text.drop(at)


def _permission(text: Text, at: int) -> None:
    """A limit that is only allowed, as in "vocals are fine", is no limit."""
    if text[at].is_one_of(Grammar.ALLOWED):
        sides = text.beside(at, -1), text.beside(at, 1)
        limits = (one for one in sides if (found := text[one].criterion) and _is_voice(found))
        text.drop(at, *(one for one in limits if not text[one - 1].is_one_of(Grammar.NOT)))


def _habit(text: Text, at: int) -> None:
    """A habit is the request in "what I usually play", but not in "I usually play metal but"."""
    if not text[at].is_one_of(Grammar.USUALLY):
        return
    clause, later = text.clause(at, 1), text.phrases[at:]
    usual = [one for one in clause if text[one].is_thing and not text[one].is_occasion]
    is_past = text[at].text == "used to"
    ends_the_clause = all(text[one].is_one_of(*PASSED_OVER, Grammar.WANT) for one in clause)
    if text[at].text in _HABITUAL and clause and ends_the_clause:
        text.read_as(at, "most played")
        return
    text.drop(at)
    if negations := [one for one in clause if text[one].is_one_of(Grammar.NOT)]:
        if is_past and text.is_contrasted(at):  # "I used to hate jazz, but..."
            text.change(negations[0], Grammar.LINK, f"Took “{text[negations[0]].text}” as past.")
        return
    for one in usual:
        if any(phrase.is_one_of(Grammar.ELSE) for phrase in later):
            text.mark(one, Grammar.NOT)
        elif text.is_contrasted(at):
            note = f"Took “{text[one].text}” for what you usually hear, not what you want now."
            text.change(one, Grammar.LINK, note)


def _wish_for_another_kind(text: Text, at: int) -> None:
    """What was named before is left out in "had jazz all day, now something else"."""
    words = text[at].text, f"{text[at - 1].text} {text[at].text}"
    if set(words).isdisjoint(_ANOTHER_KIND) or not text[at + 1].is_one_of(*CLAUSE_ENDS):
        return
    earlier = text.phrases[:at]
    if any(one.is_one_of(Grammar.OR, Grammar.LIKE, *NEGATING) for one in earlier):
        return
    if not any(one.is_one_of(Grammar.FEELING) or one.text in _HAVING for one in earlier):
        return
    for one, phrase in enumerate(earlier):
        if phrase.is_thing and not (phrase.is_occasion or phrase.degree):
            text.mark(one, Grammar.NOT)
            text.remark(one, f"Took “{phrase.text}” for what you want a change from.")


def _change_of_mood(text: Text, at: int) -> None:
    """In "sad today, cheer me up", the mood before the request is the listener's."""
    if (request := text[at].criterion) and request.origin is Origin.REMEDY:
        for one in range(at):
            following = text[text.beside(one, 1, {Grammar.IGNORED, Grammar.WANT})]
            is_next = one + 1 == at or text[one + 1].text in ("need", "gotta", "at", "about")
            stands_alone = following.is_one_of(*CLAUSE_ENDS, Grammar.AND) or is_next
            if text[one].is_sound and stands_alone and not text[one].degree:
                text.mark(one, Grammar.FEELING)


def _doubt(text: Text, at: int) -> None:
    """Say so where a word that may reverse a meaning has found no use."""
    if not text[at].is_one_of(Grammar.DOUBTFUL, Grammar.FREE):
        return
    after = text[text.beside(at, 1, {Grammar.IGNORED, Grammar.LINK, Grammar.FROM, Grammar.WITH})]
    before = text[text.beside(at, -1)]
    note = ""
    if text[at].is_one_of(Grammar.FREE):
        note = f"Could not tell what “{text[at].text}” is about."
    elif after.is_thing and not after.is_occasion:
        note = f"Ignored “{text[at].text}”. To leave something out, write “no {after.text}”."
    elif (near := after if after.is_thing else before).is_thing and text[at].text != "before":
        is_trouble = near.criterion and near.criterion.origin is Origin.REMEDY  # "stressed out"
        note = "" if is_trouble else f"Ignored “{text[at].text}” beside “{near.text}”."
    text.change(at, Grammar.LINK, note)


def _statement(text: Text, at: int) -> None:
    """Say so where a thing is only spoken of, as in "jazz makes me sleepy", and may be unwanted."""
    subject, verb = text[at], text.beside(at, 1, {Grammar.MUSIC})
    if not subject.is_thing or subject.is_occasion or subject.degree is Grammar.NOT:
        return
    if any(text[one].is_one_of(*NEGATING) for one in [*text.clause(at, -1), *text.clause(at, 1)]):
        return
    words = words_of(f"{text[verb].text} {text[verb + 1].text}")
    is_effect = words[1:2] in (("me",), ("us",)) and (words[0].endswith("s") or verb > at + 1)
    is_judged = text[verb].text in COPULAS and text[text.beside(verb, 1)].is_thing
    is_said_of = (is_effect or is_judged) and not text[verb].is_one_of(*CLAUSE_ENDS)
    is_had = any(text[one].text in _HAD for one in text.clause(at, -1))
    if is_said_of or (is_had and subject.is_noun):
        text.remark(at, f"Took “{subject.text}” as wanted.")


def _is_place_or_time(phrase: Phrase) -> bool:
    kinds = Kind.PLACE, Kind.LANGUAGE, Kind.YEARS
    return bool(phrase.criterion and phrase.criterion.kind in kinds)


def _is_voice(criterion: Criterion) -> bool:
    return criterion.kind is Kind.QUALITY and "vocals" in criterion.ranges and bool(criterion.query)


_RULES: tuple[Callable[[Text, int], None], ...] = (
    _words_of_two_uses,
    *SENSE_RULES,
    _preference,
    _stage_after,
    _long_unplayed,
    *REFUSAL_RULES,
    _permission,
    _habit,
    _wish_for_another_kind,
    _change_of_mood,
    _doubt,
    _statement,
)
