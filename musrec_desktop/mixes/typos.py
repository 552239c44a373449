"""Finding the word or name that a misspelling stands for."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

_SHORTEST_CORRECTED = 5  # letters; nearly every shorter word is one slip from another
_SHORTEST_WITH_WRONG_LETTER = 7
_SHORTEST_WITH_TWO_SLIPS = 9


def misspelled(typed: str, known: Sequence[str]) -> str | None:
    """The nearest of `known` that `typed` may be a misspelling of. Of equals, the first.

    A slip is a letter that is missing, added or wrong, or two that are swapped.
    """
    if len(typed) < _SHORTEST_CORRECTED:
        return None
    most_slips = 2 if len(typed) >= _SHORTEST_WITH_TWO_SLIPS else 1
    for near, _, _ in process.extract(typed, known, scorer=OSA.distance, score_cutoff=most_slips):
        has_wrong_letter = len(near) == len(typed) and sorted(near) != sorted(typed)
        may_have_one = len(typed) >= _SHORTEST_WITH_WRONG_LETTER
        if near[0] == typed[0] and (may_have_one or not has_wrong_letter):
            return near
    return None
