"""Rewording rules for the ways to refuse something, and for those that only seem to."""

from musrec_desktop.mixes.describe.criteria import Origin
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, FILLER, Grammar, lexicon, words_of
from musrec_desktop.mixes.describe.phrases import Phrase
from musrec_desktop.mixes.describe.text import COPULAS, NEGATING, PASSED_OVER, Text

_NEGATIVE_DETERMINERS = {"no", "nothing", "none", "neither"}
_UNABLE = {("cant",), ("cannot",), ("wont",), ("couldnt",)}
_DENYING = {"no", "not", "isn't", "isnt", "what's", "whats"}
_ESCAPING = {
    "escape", "forget", "forget about", "screw", "skip", "mind off", "get away from", "away from",
    "far from", "drown out", "block out", "cover up", "distract me from", "get over",
}  # fmt: skip
_STOPPING = {"stop", "quit", "kill", "mute", "turn off", "shut off"}
_REMOVING = {"leave", "keep", "take", "turn", "cut"}
_AWAY = {"out", "off", "away"}
_PAUSES = {"miss", "rest", "break", "pass"}
_LEADING_ON = " no", " not", "no way"  # refusals that may also go before what is refused
_OWN_LIKING = "but i love it", "but i like it", "but i love them", "but i like them"


def _inability(text: Text, at: int) -> None:
    """What cannot be done is the aim, and what is in its way is left out.

    So it is in "the baby won't sleep", "can't focus with lyrics" and "no party without disco".
    """
    is_denied = _is_inability(text[at]) or text[at].text in _DENYING
    occasion = text.beside(at, 1, {Grammar.LINK})
    if is_denied and text[occasion].is_occasion and text[occasion + 1].text == "without":
        text.drop(at)
        text.change(occasion + 1, Grammar.LINK, "Took “without” to name what is needed.")
    if _is_inability(text[at]) and text[at + 1].is_occasion:
        text.drop(at)
        if text[at + 2].text in ("with", "to") and text[text.beside(at + 2, 1)].is_thing:
            text.change(at + 2, Grammar.NOT)


def _escape(text: Text, at: int) -> None:
    """The means is wanted in "escape with jazz" and "forget everything and dance"."""
    if text[at].text in _ESCAPING:
        following = text.beside(at, 1, FILLER - {Grammar.WANT})
        is_of_life = any(text[one].text in ("it", "everything") for one in range(at, following))
        if is_of_life or text[following].is_one_of(Grammar.WITH, Grammar.TO, Grammar.AND):
            text.drop(at)


def _double_negative(text: Text, at: int) -> None:
    """Two negatives cancel out, as in "nothing without vocals", but not in "don't want no rap"."""
    other = text.beside(at, 1, {*PASSED_OVER, Grammar.WITH})
    first, second = text[at], text[other]
    if not first.is_one_of(*NEGATING) or first.text == second.text:
        return
    if text[at + 1].is_one_of(Grammar.AND):  # "stop and relax"
        text.drop(at)
    elif second.is_one_of(Grammar.ONLY) and first.text != "no":  # "I don't want only jazz"
        text.drop(at)
        text.change(other, Grammar.NOT_ONLY)
    elif second.is_one_of(Grammar.FREE):  # "that doesn't suck"
        text.drop(at, other)
    elif second.is_one_of(*NEGATING):
        is_emphasis = second.text in _NEGATIVE_DETERMINERS or (first.text, other) == ("no", at + 1)
        text.drop(at)
        if not is_emphasis or text[other - 1].is_one_of(Grammar.WITH):
            text.change(other, Grammar.LINK, f"Took “{first.text}” and “{second.text}” to cancel.")


def _complaint(text: Text, at: int) -> None:
    """What is complained of is left out: "jazz is boring", "vocal-free" or "rap? no thanks"."""
    is_verdict = text[at].is_one_of(Grammar.FREE)
    is_last = text[text.beside(at, 1, FILLER - {Grammar.MUSIC})].is_one_of(
        *CLAUSE_ENDS, Grammar.AND
    )
    if not (is_verdict or (is_last and words_of(text[at].text) in lexicon().complaints)):
        return
    subject, is_stated = text.beside(at, -1), text[at - 1].text in COPULAS
    leads_on = text[at].text.endswith(_LEADING_ON) and text[text.beside(at, 1)].is_thing
    if leads_on and not text[subject].is_thing:  # "please god no jazz"
        text.change(at, Grammar.NOT)
        return
    if is_verdict and text[subject].is_one_of(Grammar.COMMA):
        subject = text.beside(subject, -1)
        if not all(text[one].is_one_of(*FILLER) for one in text.clause(subject, -1)):
            return  # it may be about any of several things
    if text[subject].is_thing:
        text.leave_out_list(subject)
        text.drop(at)
    elif is_stated and text[at].is_sound and not text[subject].is_one_of(*NEGATING):
        text.mark(at, Grammar.NOT)  # "my music is boring"


def _unsuited(text: Text, at: int) -> None:
    """In "too sunny for sad music", the first is how things are and the second is left out."""
    if not text[at].is_one_of(Grammar.TOO) or text[at - 1].is_one_of(Grammar.NOT):
        return
    link = next((one for one in text.clause(at, 1) if text[one].text == "for"), None)
    if not link or text[text.beside(at, -1)].is_thing:
        return
    if (thing := text[text.beside(link, 1)]).is_thing and not thing.is_occasion:
        text.drop(*range(at, link))
        text.change(link, Grammar.NOT, f"Took “too … for” to rule out “{thing.text}”.")


def _excess(text: Text, at: int) -> None:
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
    subject = text.beside(at, -1, PASSED_OVER - {Grammar.THIS})
    if text[subject].is_thing and any(text[one].text in COPULAS for one in range(subject, at)):
        text.leave_out_list(subject)


def _refused_remedy(text: Text, at: int) -> None:
    """A remedy is declined in "don't cheer me up", unlike in "no stress"."""
    remedy, negation = text[at].criterion, text.beside(at, -1)
    if not remedy or remedy.origin is not Origin.REMEDY:
        return
    is_change = not {"up", "down"}.isdisjoint(words_of(text[at].text))
    if is_change and words_of(text[negation].text) == ("dont",):
        text.read_as(at, remedy.name)


def _others_dislike(text: Text, at: int) -> None:
    """The listener's own taste counts in "he hates jazz but I love it"."""
    if text[at].is_one_of(Grammar.NOT):
        end = text.clause(at, 1).stop
        following = words_of(" ".join(text[one].text for one in range(end, end + 5)))
        if " ".join(following).startswith(_OWN_LIKING):
            text.change(at, Grammar.LINK, f"Took “{text[at].text}” for someone else's taste.")


def _dismissal(text: Text, at: int) -> None:
    """What is stopped or sent away is left out: "quit the metal" or "leave the jazz out"."""
    earlier = text.clause(at, -1)
    if any(text[one].is_one_of(*NEGATING) or _is_inability(text[one]) for one in earlier):
        return
    if text[at].text in _STOPPING:
        following = text[text.beside(at, 1, {Grammar.LINK, Grammar.THIS})]
        if following.is_thing and not following.is_occasion:
            text.change(at, Grammar.NOT)
    elif text[at].text in _AWAY and text[text.beside(at, 1)].is_one_of(*CLAUSE_ENDS, Grammar.AND):
        thing = text.beside(at, -1, {Grammar.MUSIC})
        verbs = [one for one in earlier if text[one].text in _REMOVING]
        if verbs and text[thing].is_thing and not text[thing].is_occasion:
            text.leave_out_list(thing)
            text.drop(verbs[0], at)
    elif text[at].text in _PAUSES and text[at - 1].text == "a":  # "give jazz a rest"
        thing = text.beside(at, -1)
        if text[thing].is_thing and any(text[one].text.startswith("giv") for one in earlier):
            text.leave_out_list(thing)
            text.drop(at)


def _non_seasonal(text: Text, at: int) -> None:
    """In "no Christmas jazz", only Christmas is left out."""
    kind, genre = text[at].criterion, text[at + 1]
    if kind and kind.content and genre.is_genre and text[at - 1].is_one_of(Grammar.NOT):
        text.drop(at - 1)
        text.mark(at, Grammar.NOT)
        text.remark(at, f"Took “{genre.text}” as wanted, without {kind.name} music.")


def _is_inability(phrase: Phrase) -> bool:
    return words_of(phrase.text) in _UNABLE


REFUSAL_RULES = (
    _inability,
    _escape,
    _double_negative,
    _complaint,
    _unsuited,
    _excess,
    _refused_remedy,
    _others_dislike,
    _dismissal,
    _non_seasonal,
)
