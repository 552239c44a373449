"""Why one track was recommended for another, in a few true words."""

from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind, tag_meaning

_LEAST_KNOWN_WEIGHT = 0.1
_LEAST_GUESSED_STRENGTH = 0.25
_TAGS_NAMED = 2
_GUESSES_NAMED = 3
_STRONG_LINK = 0.5


def reason(model: Model, seed: int, result: int) -> str:
    """Why `result` follows `seed`. It says "both" only of tags that are known for both."""
    known = [_above(model.known_tags(row), _LEAST_KNOWN_WEIGHT) for row in (seed, result)]
    both = _shared(*known)
    named = model.telling(both, _TAGS_NAMED)
    parts = [f"both {', '.join(named)}"] if named else []
    if len(named) < _TAGS_NAMED:
        guessed = [
            _above(model.inferred_tags(row), _LEAST_GUESSED_STRENGTH) for row in (seed, result)
        ]
        shared = _shared(guessed[0] | known[0], guessed[1] | known[1])
        further = {key: strength for key, strength in shared.items() if _adds_to(key, both)}
        if alike := model.telling(further, _GUESSES_NAMED - 2 * len(named)):
            parts.append(f"sounds alike: {', '.join(alike)}")
    analysed = model.trait("analysed")[[seed, result]].all()
    return "; ".join(parts) or ("sounds alike" if analysed else "related tags")


def is_listed_song(model: Model, seed: int, result: int) -> bool:
    """Whether a service has the result among the songs that are like the seed."""
    return model.listeners.songs.weight(seed, result) > 0


def is_listed_artist(model: Model, seed: int, result: int) -> bool:
    """Whether a service ranks the result's artist high among those who are like the seed's."""
    return model.listeners.artists.weight(seed, result) >= _STRONG_LINK


def _above(weights: dict[str, float], least: float) -> dict[str, float]:
    return {key: weight for key, weight in weights.items() if weight >= least}


def _shared(first: dict[str, float], second: dict[str, float]) -> dict[str, float]:
    return {key: (first[key] * second[key]) ** 0.5 for key in first if key in second}


def _adds_to(key: str, said: dict[str, float]) -> bool:
    return tag_kind(key) != "era" and tag_meaning(key) not in map(tag_meaning, said)
