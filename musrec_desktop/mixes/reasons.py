"""Why one track was recommended for another, in a few true words."""

from collections import Counter
from functools import cache

from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.guide_vocabulary import is_broad_genre, sections
from musrec_desktop.tags.kinds import tag_kind, tag_meaning
from musrec_desktop.tags.normalising import tag_name

_LEAST_KNOWN_WEIGHT = 0.1
_LEAST_GUESSED_STRENGTH = 0.25
_LEAST_GUIDE_CHANCE = 0.4
_BROAD_TAG_SHARE = 0.5  # of the weight of a style, for a tag that says less
_REPEAT_SHARE = 0.7  # of a tag's weight, for each time that the list has named it
_TAGS_NAMED = 2
_GUESSES_NAMED = 3
_STRONG_LINK = 0.5


def reason(model: Model, seed: int, result: int, said: Counter[str] | None = None) -> str:
    """Why `result` follows `seed`. It says "both" only of known tags and the artist guide's.

    `said` counts the names of the tags in a list's earlier reasons, which give way to others.
    """
    said = Counter() if said is None else said

    def telling(strengths: dict[str, float], count: int) -> list[str]:
        weighted = {
            key: strength * _specificity(key) * _REPEAT_SHARE ** said[model.vocabulary[key]]
            for key, strength in strengths.items()
            if _specificity(key)
        }
        said.update(names := model.telling(weighted, count))
        return sorted(names, key=lambda name: tag_kind(tag_name(name).key) != "genre")

    known = [
        _above(model.guide_tags(row), _LEAST_GUIDE_CHANCE)
        | _above(model.known_tags(row), _LEAST_KNOWN_WEIGHT)
        for row in (seed, result)
    ]
    both = _shared(*known)
    named = telling(both, _TAGS_NAMED)
    parts = [f"both {', '.join(named)}"] if named else []
    if len(named) < _TAGS_NAMED:
        guessed = [
            _above(model.inferred_tags(row), _LEAST_GUESSED_STRENGTH) for row in (seed, result)
        ]
        shared = _shared(guessed[0] | known[0], guessed[1] | known[1])
        further = {key: strength for key, strength in shared.items() if _adds_to(key, both)}
        if alike := telling(further, _GUESSES_NAMED - 2 * len(named)):
            parts.append(f"sounds alike: {', '.join(alike)}")
    analysed = model.trait("analysed")[[seed, result]].all()
    return "; ".join(parts) or ("sounds alike" if analysed else "related tags")


def is_listed_song(model: Model, seed: int, result: int) -> bool:
    """Whether a service has the result among the songs that are like the seed."""
    return model.listeners.songs.weight(seed, result) > 0


def is_listed_artist(model: Model, seed: int, result: int) -> bool:
    """Whether a service ranks the result's artist high among those who are like the seed's."""
    return model.listeners.artists.weight(seed, result) >= _STRONG_LINK


@cache
def _specificity(key: str) -> float:
    """How much naming a tag tells: most for a style, and nothing for what most songs share."""
    if key in ("malevocalists", "sunginenglish", "american"):
        return 0
    is_broad = is_broad_genre(key) or tag_kind(key) == "era" or sections().get(key) == "countries"
    return _BROAD_TAG_SHARE if is_broad else 1


def _above(weights: dict[str, float], least: float) -> dict[str, float]:
    return {key: weight for key, weight in weights.items() if weight >= least}


def _shared(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    return {key: (first[key] * second[key]) ** 0.5 for key in first if key in second}


def _adds_to(key: str, said: dict[str, float]) -> bool:
    return tag_kind(key) != "era" and tag_meaning(key) not in map(tag_meaning, said)
