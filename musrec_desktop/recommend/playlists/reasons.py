"""Why one track was recommended for another, in a few true words."""

from musrec_desktop.recommend.model import LIKELY, Model

_KNOWN_ENOUGH = 0.1
_TAGS_NAMED, _STEM = 2, 7
_STRONG_LINK = 0.5


def reason(model: Model, seed: int, result: int) -> str:
    """The word "both" is said only of tags known for both; a guess is put as sound."""
    known = [_above(model.known.entries(row), _KNOWN_ENOUGH) for row in (seed, result)]
    if shared := _shared(model, *known):
        return f"both {shared}"
    guessed = [_above(model.inferred.entries(row), LIKELY) for row in (seed, result)]
    if shared := _shared(model, guessed[0] | known[0], guessed[1] | known[1]):
        return f"sounds alike: {shared}"
    return "sounds alike" if model.trait("analysed")[[seed, result]].all() else "related tags"


def is_listed_song(model: Model, seed: int, result: int) -> bool:
    """Whether a service has the result among the songs that are like the seed."""
    return model.listeners.songs.weight(seed, result) > 0


def is_listed_artist(model: Model, seed: int, result: int) -> bool:
    """Whether a service ranks the result's artist high among those who are like the seed's."""
    return model.listeners.artists.weight(seed, result) >= _STRONG_LINK


def _above(weights: dict[int, float], least: float) -> dict[int, float]:
    return {column: weight for column, weight in weights.items() if weight >= least}


def _shared(model: Model, first: dict[int, float], second: dict[int, float]) -> str:
    telling = {
        tag: first[tag] * second[tag] * model.rarity[tag] ** 2
        for tag in first.keys() & second.keys()
    }
    by_stem: dict[str, str] = {}  # "electronic, electronica" says one thing twice
    for column in sorted(telling, key=telling.__getitem__, reverse=True):
        by_stem.setdefault(model.keys[column][:_STEM], model.tag_name(column))
    return ", ".join(list(by_stem.values())[:_TAGS_NAMED])
