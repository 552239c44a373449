"""Rewording rules for words that are not about the music, or not in their usual sense."""

from dataclasses import replace

from musrec_desktop.mixes.describe.criteria import Kind, Name, Origin
from musrec_desktop.mixes.describe.lexicon import CLAUSE_ENDS, Grammar, words_of
from musrec_desktop.mixes.describe.phrases import Phrase
from musrec_desktop.mixes.describe.text import COPULAS, Text

_INTENSIFIERS = {"crazy", "mad", "wicked", "stupid", "dead", "damn", "awfully", "terribly"}
_PRAISE = {"good", "great", "nice", "cool"}
_AGES_AND_LENGTHS = {"old", "new", "fresh", "early", "late", "short", "quick"}
_TIMES = {"day", "week", "year", "time", "night", "moment", "life", "weather", "outside", "room"}
_ENDED = {"over", "done", "finished", "gone", "ended", "stopped", "cancelled"}
_ENDING = {"after", "post", "finished", "stopped", "done with", "skipping", "back from"}
_BEFORE_A_WISH = {"something", "anything", "that", "which", "sure", "as long as", "provided"}
_PEOPLE = {"man", "guy", "guys", "dude", "girl", "girls", "lady", "ladies", "son", "folks"}
_BEFORE_A_PERSON = {"my", "our", "hey", "yo", "old", "little"}
_AFTER_PEOPLE = {"night", "trip", "weekend", "are", "coming over"}
_EXCESS = "too", "much"
_DETERMINERS = {"the", "this", "my", "our"}
_NEEDING = "need to", "have to", "got to", "gotta", "must"
_STATING = {*COPULAS, "its", "it's", "been", "seems", "feels"}


def _intensifier(text: Text, at: int) -> None:
    """The first word names no mood in "pretty loud", "crazy tired" or "sick riffs"."""
    word, after = text[at].text, text[at + 1]
    is_state = bool(after.criterion and after.criterion.origin is Origin.CIRCUMSTANCE)
    if word in _INTENSIFIERS and (_is_adjective(after) or is_state or after.text in _PRAISE):
        text.change(at, Grammar.VERY if _is_adjective(after) else Grammar.IGNORED)
    elif word == "pretty" and (_is_adjective(after) or after.text in _PRAISE):
        text.drop(at)
    elif word == "sick" and (after.is_sound or after.is_one_of(Grammar.MUSIC)):
        text.drop(*[at] * (not after.is_occasion))


def _clean_or_long(text: Text, at: int) -> None:
    """Before a kind of music, "clean" is about its words and "long" about its tracks."""
    after = text[at + 1]
    is_of_music = after.is_thing and not after.is_occasion
    has_length = any(one.criterion and one.criterion.kind is Kind.LENGTH for one in text.phrases)
    if text[at].text == "clean" and (after.is_genre or after.is_one_of(Grammar.MUSIC)):
        text.read_as(at, "family friendly")
    elif text[at].text == "long" and text[at - 1].text not in _TIMES:
        before = text[at - 1].criterion
        if is_of_music and not (before and before.kind is Kind.LENGTH):
            text.read_as(at, "long tracks")
        elif not (has_length or after.is_occasion):
            text.remark(at, "Ignored “long”. Write “long tracks”, or a length such as “2 hours”.")


def _cold_weather(text: Text, at: int) -> None:
    """Cold music is dark, but "it's cold" and "a cold evening" call for warmth."""
    is_stated = _is_stated(text, at) or text[at - 1].is_one_of(Grammar.FEELING)
    if text[at].text == "cold" and (
        is_stated or text[at + 1].is_occasion or text[at + 1].text in _TIMES
    ):
        text.read_as(at, "warm", Origin.SETTING, "Took “cold” for the weather.")


def _of_something_else(text: Text, at: int) -> None:
    """The adjective is not about the music in "old friends", "new job" or "quick nap"."""
    after = text[at + 1]
    if text[at].text not in _AGES_AND_LENGTHS or text[at + 2].is_one_of(Grammar.MUSIC):
        return
    if after.is_occasion or after.meaning is None or after.text in _TIMES:
        note = f"Took “{text[at].text}” to be about “{after.text}”, not the music."
        text.change(at, Grammar.IGNORED, note)


def _past_occasion(text: Text, at: int) -> None:
    """An occasion that has ended, as in "after my run" or "exams are over", asks for a rest."""
    occasion = text[at].criterion
    if not occasion or occasion.origin not in (Origin.ACTIVITY, Origin.SETTING):
        return
    before = text.beside(at, -1, {Grammar.LINK})
    after = text.beside(at, 1, {Grammar.IGNORED})
    is_stated = any(text[one].text in COPULAS for one in range(at, after))
    if occasion.origin is Origin.ACTIVITY and (text[at - 2].text, text[at - 1].text) == _EXCESS:
        text.drop(at - 2)
    elif any(text[one].text in ("get", "getting") for one in text.clause(at, -1)):
        return  # "getting work done"
    elif text[after].text in _ENDED and (is_stated or text[after].text != "over"):
        text.drop(after)
    elif text[before].text in _ENDING and (
        occasion.origin is Origin.ACTIVITY or text[before].text in _ENDED
    ):
        text.drop(before)
    else:
        return
    note = f"Took “{text[at].text}” as over."
    if occasion.origin is Origin.ACTIVITY:
        text.read_as(at, "mellow", Origin.CIRCUMSTANCE, note)
    else:
        text.change(at, Grammar.IGNORED, note)


def _not_a_stage(text: Text, at: int) -> None:
    """No part of the mix is meant in "start the day" or "finish this essay"."""
    is_of_life = text[at + 2].is_occasion or text[at + 2].text in _TIMES
    is_stage = text[at].is_one_of(Grammar.START, Grammar.END)
    if is_stage and text[at + 1].text in _DETERMINERS and is_of_life:
        text.drop(at)


def _state_before_a_need(text: Text, at: int) -> None:
    """The mood is the listener's in "sleepy, need to work" or "sad but I have to cook"."""
    joints = Grammar.COMMA, Grammar.BUT, Grammar.AND
    verb = text.beside(at, 1, joints)
    verb += text[verb].text == "i"
    words = f"{text[verb].text} {text[verb + 1].text}"
    is_wished = any(_introduces_music(text[one]) for one in text.clause(at, -1))
    if _is_adjective(text[at]) and words.startswith(_NEEDING) and not is_wished:
        text.mark(at, text[at].degree or Grammar.FEELING)


def _how_things_are(text: Text, at: int) -> None:
    """A mood that is said of life, as in "the house is quiet" or "hard week", is no request."""
    mood, earlier = text[at].criterion, text.clause(at, -1)
    if not mood or not _is_adjective(text[at]) or text[at].degree:
        return
    is_of_music = any(_introduces_music(text[one]) for one in [*earlier, earlier.stop])
    is_owned = text[at - 1].text == "my" and text[at + 1].is_one_of(*CLAUSE_ENDS)
    is_of_a_time = text[at + 1].text in _TIMES and not text[at + 2].is_one_of(Grammar.MUSIC)
    if (_is_stated(text, at) and not is_of_music) or is_owned or is_of_a_time:
        text.phrases[at] = text[at]._replace(meaning=(replace(mood, origin=Origin.CIRCUMSTANCE),))


def _wanted_setting(text: Text, at: int) -> None:
    """A setting that is asked for outweighs the real one, as in "winter, but I want summer"."""
    meaning, before = text[at].meaning, text[text.beside(at, -1, {Grammar.IGNORED})]
    is_asked_for = before.is_one_of(Grammar.WANT)
    if is_asked_for and isinstance(meaning, tuple) and meaning[0].origin is Origin.SETTING:
        wanted = tuple(replace(one, origin=Origin.ACTIVITY) for one in meaning)
        text.phrases[at] = text[at]._replace(meaning=wanted)


def _person(text: Text, at: int) -> None:
    """No kind of singer or music is meant in "my son", "hey man" or "guys night"."""
    if text[at].text not in _PEOPLE:
        return
    before, after = text[at - 1], text[at + 1]
    is_known = before.text in _BEFORE_A_PERSON or text[at - 2].text in ("my", "our")
    is_addressed = not before.text and after.is_one_of(Grammar.WANT, Grammar.COMMA) and after.text
    if (is_known and not after.is_thing) or is_addressed or after.text in _AFTER_PEOPLE:
        text.change(at, Grammar.IGNORED)


def _run_of_names(text: Text, at: int) -> None:
    """Say so where two words, such as "billie jean", were taken for parts of two names."""
    first, second = text[at].meaning, text[at + 1].meaning
    if isinstance(first, Name) and isinstance(second, Name):
        typed = f"{text[at].text} {text[at + 1].text}"
        if words_of(typed) != words_of(f"{first.label} {second.label}"):
            text.remark(at, f"Took “{typed}” for {first.label} and {second.label}.")


def _is_stated(text: Text, at: int) -> bool:
    """Whether "is" or a like word leads to the phrase."""
    return any(text[one].text in _STATING for one in range(text.beside(at, -1) + 1, at))


def _is_adjective(phrase: Phrase) -> bool:
    """Whether it is a mood or a like quality, named outright or by a synonym."""
    one = phrase.criterion
    is_quality = bool(one and one.kind is Kind.QUALITY and one.ranges and not one.is_noun)
    return is_quality and phrase.is_sound and not phrase.is_occasion


def _introduces_music(phrase: Phrase) -> bool:
    """Whether a later "is" may be said of the music, as in "something that is calm"."""
    words = Grammar.MUSIC, Grammar.WANT, Grammar.NOT, Grammar.TOO
    return phrase.text in _BEFORE_A_WISH or phrase.is_one_of(*words)


SENSE_RULES = (
    _intensifier,
    _clean_or_long,
    _cold_weather,
    _of_something_else,
    _past_occasion,
    _not_a_stage,
    _how_things_are,
    _state_before_a_need,
    _wanted_setting,
    _person,
    _run_of_names,
)
