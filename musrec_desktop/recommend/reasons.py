"""Why one track was recommended for another, in a few true words."""

from musrec_desktop.recommend.fit import LIKELY, Fit

_KNOWN_ENOUGH = 0.1
_TAGS_NAMED, _STEM = 2, 7


def reason(fit: Fit, seed: int, result: int) -> str:
    """The word "both" is said only of tags known for both; a guess is put as sound."""
    known = [_above(fit.known.entries(row), _KNOWN_ENOUGH) for row in (seed, result)]
    if shared := _shared(fit, *known):
        return f"both {shared}"
    guessed = [_above(fit.inferred.entries(row), LIKELY) for row in (seed, result)]
    if shared := _shared(fit, guessed[0] | known[0], guessed[1] | known[1]):
        return f"sounds alike: {shared}"
    return "sounds alike" if fit.trait("heard")[[seed, result]].all() else "related tags"


def _above(weights: dict[int, float], least: float) -> dict[int, float]:
    return {column: weight for column, weight in weights.items() if weight >= least}


def _shared(fit: Fit, first: dict[int, float], second: dict[int, float]) -> str:
    telling = {
        tag: first[tag] * second[tag] * fit.rarity[tag] ** 2 for tag in first.keys() & second.keys()
    }
    by_stem: dict[str, str] = {}  # "electronic, electronica" says one thing twice
    for column in sorted(telling, key=telling.__getitem__, reverse=True):
        by_stem.setdefault(fit.keys[column][:_STEM], fit.tag_name(column))
    return ", ".join(list(by_stem.values())[:_TAGS_NAMED])
