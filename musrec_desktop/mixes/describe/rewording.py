"""Rewriting the many ways to refuse, compare and explain into the few that the parser reads.

Each rule looks at one phrase, with what stands before and after it, and may change any of them.
"""

from collections.abc import Callable, Iterable

from musrec_desktop.mixes.describe.criteria import Criterion, Kind, Name, Origin
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, FILLER, Grammar, lexicon, words_of
from musrec_desktop.mixes.describe.phrases import Phrase

_NOTHING = Phrase("", Grammar.IGNORED)
_PASSED_OVER = {*FILLER, Grammar.VERY, Grammar.SLIGHTLY, Grammar.TO, Grammar.FEELING}
_COPULAS = {"is", "are", "was", "were", "gets", "sounds"}
_NEGATIVE_DETERMINERS = {"no", "nothing", "none", "neither"}
_UNABLE = {("cant",), ("cannot",), ("wont",), ("couldnt",)}
_STAGE_WORDS = {"first": Grammar.START, "later": Grammar.END, "last": Grammar.END}
_NEGATING = Grammar.NOT, Grammar.EXCEPT


def reworded(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases, with every rule applied to each."""
    text = _Text(phrases)
    for rule in _RULES:
        for at in range(len(phrases)):
            rule(text, at)
    return [one for one in text.phrases if one is not _NOTHING]


class _Text:
    """Phrases by position. Beyond either end there is a comma."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = list(phrases)

    def __getitem__(self, at: int) -> Phrase:
        return self.phrases[at] if 0 <= at < len(self.phrases) else Phrase("", Grammar.COMMA)

    def beside(self, at: int, step: int, passing: Iterable[Grammar] = _PASSED_OVER) -> int:
        """The nearest position in one direction, filler aside."""
        at += step
        while 0 <= at < len(self.phrases) and self[at].is_one_of(*passing):
            at += step
        return at

    def clause(self, at: int, step: int) -> range:
        """The rest of the clause in one direction."""
        end = at + step
        while not self[end].is_one_of(*CLAUSE_ENDS):
            end += step
        return range(at + step, end, step)

    def change(self, at: int, meaning: Grammar, note: str = "") -> None:
        self.phrases[at] = Phrase(self[at].text, meaning, note)

    def mark(self, at: int, degree: Grammar) -> None:
        self.phrases[at] = self[at]._replace(degree=degree)

    def drop(self, *places: int) -> None:
        for at in places:
            self.phrases[at] = _NOTHING

    def leave_out_list(self, last: int) -> None:
        """Mark what stands there as unwanted, with the list that it ends."""
        self.mark(last, Grammar.NOT)
        joint = self.beside(last, -1)
        if self[joint].is_one_of(Grammar.AND, Grammar.OR):
            earlier = self.beside(joint, -1)
            if self[earlier].is_noun and self[last].is_noun:
                self.leave_out_list(earlier)


def _words_of_two_uses(text: _Text, at: int) -> None:
    """The other uses in "I'm so sad", "love bluegrass", "as loud as Low" and "I'm over indie"."""
    before, after = text[at - 1], text[text.beside(at, 1)]
    match text[at].text:
        case "so" if before.is_one_of(Grammar.FEELING, Grammar.NOT) or before.text in _COPULAS:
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
        case "enough" if text[at + 1].is_noun and text[at + 2].is_one_of(*CLAUSE_ENDS):
            text.change(at, Grammar.NOT)


def _preference(text: _Text, at: int) -> None:
    """What loses in "more soul than funk" or "I prefer blues to jazz" is left out."""
    is_preferred = any(text[one].is_one_of(Grammar.PREFER) for one in text.clause(at, -1))
    after = text[text.beside(at, 1)]
    is_compared = text[text.beside(at, -1)].is_thing  # unlike in "I prefer to hear jazz"
    if text[at].is_one_of(Grammar.THAN):
        if (is_compared and (is_preferred or after.criterion)) or after.is_genre:
            text.change(at, Grammar.NOT)
    elif text[at].text in ("to", "over") and is_preferred and is_compared and after.is_noun:
        text.change(at, Grammar.NOT)


def _inability(text: _Text, at: int) -> None:
    """What cannot be done is the aim, and what is in its way is left out.

    So it is in "the baby won't sleep" and "can't focus with lyrics".
    """
    if words_of(text[at].text) in _UNABLE and text[at + 1].is_occasion:
        text.drop(at)
        if text[at + 2].text in ("with", "to") and text[text.beside(at + 2, 1)].is_thing:
            text.change(at + 2, Grammar.NOT)


def _stage_after(text: _Text, at: int) -> None:
    """A stage that follows its sound, as in "calm at the start", goes before it."""
    word = _STAGE_WORDS.get(text[at].text, text[at].meaning)
    if word not in (Grammar.START, Grammar.END):
        return
    ends = *CLAUSE_ENDS, Grammar.AND
    if not text[text.beside(at, 1, {*_PASSED_OVER, Grammar.WITH})].is_one_of(*ends):
        return
    if text[first := text.beside(at, -1)].is_sound and isinstance(word, Grammar):
        while text[first - 1].is_sound:
            first -= 1
        text.phrases[first : at + 1] = [Phrase(text[at].text, word), *text.phrases[first:at]]


def _long_unplayed(text: _Text, at: int) -> None:
    """In "haven't heard jazz in ages", the tracks are forgotten rather than never played."""
    if text[at].is_one_of(Grammar.FOR_LONG):
        named = lexicon().named
        for one in text.clause(at, -1):
            if text[one].criterion == named["never played"]:
                text.phrases[one] = Phrase(text[one].text, (named["forgotten"],))
        text.drop(at)


def _double_negative(text: _Text, at: int) -> None:
    """Two negatives cancel out, as in "nothing without vocals", but not in "don't want no rap"."""
    other = text.beside(at, 1, {*_PASSED_OVER, Grammar.WITH})
    first, second = text[at], text[other]
    if not first.is_one_of(*_NEGATING) or first.text == second.text:
        return
    if text[at + 1].is_one_of(Grammar.AND):  # "stop and relax"
        text.drop(at)
    elif second.is_one_of(Grammar.ONLY) and first.text != "no":  # "I don't want only jazz"
        text.drop(at)
        text.change(other, Grammar.NOT_ONLY)
    elif second.is_one_of(Grammar.FREE):  # "that doesn't suck"
        text.drop(at, other)
    elif second.is_one_of(*_NEGATING):
        is_emphasis = second.text in _NEGATIVE_DETERMINERS or (first.text, other) == ("no", at + 1)
        text.drop(at)
        if not is_emphasis or text[other - 1].is_one_of(Grammar.WITH):
            text.change(other, Grammar.LINK, f"Took “{first.text}” and “{second.text}” to cancel.")


def _complaint(text: _Text, at: int) -> None:
    """What is complained of is left out: "jazz is boring", "vocal-free" or "rap? no thanks"."""
    is_verdict = text[at].is_one_of(Grammar.FREE)
    is_last = text[text.beside(at, 1, FILLER - {Grammar.MUSIC})].is_one_of(
        *CLAUSE_ENDS, Grammar.AND
    )
    if not (is_verdict or (is_last and words_of(text[at].text) in lexicon().complaints)):
        return
    subject = text.beside(at, -1)
    if is_verdict and text[subject].is_one_of(Grammar.COMMA):
        subject = text.beside(subject, -1)
        if not all(text[one].is_one_of(*FILLER) for one in text.clause(subject, -1)):
            return  # it may be about any of several things
    if text[subject].is_thing:
        text.leave_out_list(subject)
        text.drop(at)


def _excess(text: _Text, at: int) -> None:
    """What there is too much of is left out, and so is the subject of "Low is too slow"."""
    quality = text.beside(at, 1, {Grammar.IGNORED})
    if not text[at].is_one_of(Grammar.TOO):
        return
    same = [one for one in range(at) if text[one].meaning == text[quality].meaning]
    if text[quality].is_sound and same and text[at - 1].is_one_of(Grammar.NOT):
        text.mark(same[0], Grammar.SLIGHTLY)  # "sad but not too sad"
        text.drop(at - 1, at, quality)
    elif text[quality].is_thing and not text[quality].is_occasion:
        text.mark(quality, Grammar.NOT)
    subject = text.beside(at, -1, _PASSED_OVER - {Grammar.THIS})
    if text[subject].is_thing and any(text[one].text in _COPULAS for one in range(subject, at)):
        text.leave_out_list(subject)


def _permission(text: _Text, at: int) -> None:
    """A limit that is only allowed, as in "vocals are fine", is no limit."""
    if text[at].is_one_of(Grammar.ALLOWED):
        sides = text.beside(at, -1), text.beside(at, 1)
        limits = (one for one in sides if (found := text[one].criterion) and _is_voice(found))
        text.drop(at, *(one for one in limits if not text[one - 1].is_one_of(Grammar.NOT)))


def _habit(text: _Text, at: int) -> None:
    """What is usual, in "I usually play metal but...", is not what is asked for."""
    if not text[at].is_one_of(Grammar.USUALLY):
        return
    clause, later = text.clause(at, 1), text.phrases[at:]
    usual = [one for one in clause if text[one].is_thing and not text[one].is_occasion]
    text.drop(at)
    if any(text[one].is_one_of(Grammar.NOT) for one in clause):
        return
    for one in usual:
        if any(phrase.is_one_of(Grammar.ELSE) for phrase in later):
            text.mark(one, Grammar.NOT)
        elif text[clause.stop].text == "but" or text[clause.stop + 1].text == "but":
            note = f"Took “{text[one].text}” for what you usually hear, not what you want now."
            text.change(one, Grammar.LINK, note)


def _change_of_mood(text: _Text, at: int) -> None:
    """In "sad today, cheer me up", the mood before the request is the listener's."""
    if (request := text[at].criterion) and request.origin is Origin.REMEDY:
        for one in range(at):
            following = text[text.beside(one, 1, {Grammar.IGNORED, Grammar.WANT})]
            stands_alone = following.is_one_of(*CLAUSE_ENDS, Grammar.AND) or one + 1 == at
            if text[one].is_sound and stands_alone and not text[one].degree:
                text.mark(one, Grammar.FEELING)


def _doubt(text: _Text, at: int) -> None:
    """Say so where a word that may reverse a meaning has found no use."""
    if not text[at].is_one_of(Grammar.DOUBTFUL, Grammar.FREE):
        return
    after = text[text.beside(at, 1, {Grammar.IGNORED, Grammar.LINK, Grammar.FROM, Grammar.WITH})]
    note = ""
    if text[at].is_one_of(Grammar.FREE):
        note = f"Could not tell what “{text[at].text}” is about."
    elif after.is_thing and not after.is_occasion:
        note = f"Ignored “{text[at].text}”. To leave something out, write “no {after.text}”."
    text.change(at, Grammar.LINK, note)


def _is_voice(criterion: Criterion) -> bool:
    return criterion.kind is Kind.QUALITY and "vocals" in criterion.ranges and bool(criterion.query)


_RULES: tuple[Callable[[_Text, int], None], ...] = (
    _words_of_two_uses,
    _preference,
    _inability,
    _stage_after,
    _long_unplayed,
    _double_negative,
    _complaint,
    _excess,
    _permission,
    _habit,
    _change_of_mood,
    _doubt,
)
