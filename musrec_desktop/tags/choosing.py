"""Choosing the few tags that say the most, out of many."""

from collections.abc import Collection, Mapping
from math import ceil

from musrec_desktop.tags.kinds import TagKind, is_narrower, tag_kind, tag_meaning

# The strength from which the best tag of each kind has a place, in order of claim.
_PLACE_FROM: dict[TagKind, float] = {"genre": 0, "mood": 0, "instrument": 0.4, "voice": 0.4}
_PLACES_A_KIND = 3
# Moods overlap, and instruments are taken for their relatives, so a further one says little.
_PLACES_FOR_ONE: dict[TagKind, int] = {"mood": 10, "instrument": 5, "voice": 10}


def varied(
    strengths: Mapping[str, float], count: int, known: Collection[str] = ()
) -> dict[str, float]:
    """Up to `count` of the keys, strongest first, that add something to `known` and each other.

    There is room for the best of each kind.
    """
    said = set(map(tag_meaning, known))
    distinct = {
        key: strength
        for key, strength in _distinct(strengths).items()
        if tag_meaning(key) not in said
    }
    ranked = sorted(distinct, key=lambda key: (-distinct[key], len(key)))
    firsts: dict[TagKind, list[str]] = {kind: [] for kind in _PLACE_FROM}
    for key in ranked:
        firsts.get(tag_kind(key), []).append(key)
    placed = [
        keys[0] for kind, keys in firsts.items() if keys and distinct[keys[0]] >= _PLACE_FROM[kind]
    ]
    spare = [
        key
        for kind, share in _PLACES_FOR_ONE.items()
        for key in firsts[kind][ceil(count / share) :]
    ]
    claims = [*placed[: 1 + count // _PLACES_A_KIND], *sorted(ranked, key=spare.__contains__)]
    chosen = list(dict.fromkeys(claims))[:count]
    return {key: distinct[key] for key in ranked if key in chosen}


def most_telling(scores: Mapping[str, float], count: int) -> list[str]:
    """The best keys for naming something: no word twice, and only genres may repeat a kind."""
    distinct, chosen = _distinct(scores), list[str]()
    for key in sorted(distinct, key=distinct.__getitem__, reverse=True):
        if len(chosen) < count and not any(_overlap(key, other) for other in chosen):
            chosen.append(key)
    return chosen


def _distinct(strengths: Mapping[str, float]) -> dict[str, float]:
    """The strengths with near-synonyms joined, at the greatest and under the usual word."""
    best: dict[str, str] = {}
    for key in sorted(strengths, key=strengths.__getitem__):
        best[tag_meaning(key)] = key
    return {usual if usual in strengths else key: strengths[key] for usual, key in best.items()}


def _overlap(key: str, other: str) -> bool:
    if tag_kind(key) == tag_kind(other) and tag_kind(key) not in ("genre", "other"):
        return True
    return is_narrower(key, other) or is_narrower(other, key)
