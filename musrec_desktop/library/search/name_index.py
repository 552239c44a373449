"""Finding albums, artists and playlists by the starts of the words in their names."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.library.search.packed_texts import PackedTexts
from musrec_desktop.text import fold_for_search

_START = "\x02"
_END = "\x03"
_NAMES_PER_FOLD = 250  # folding many at once is quick, but holds the GIL


class NameIndex:
    def __init__(self, names: Sequence[str], bylines: Sequence[str] = ()) -> None:
        """Each name may have a byline, such as an album's artist, which is searched too."""
        self._names = _searchable(names)
        self._bylines = _searchable(bylines or [""] * len(names))

    def scores(self, words: Sequence[str]) -> Floats:
        """How well each name fits, from 4 for the whole name down to 1; 0 if a word is missing."""
        folded = [fold_for_search(word) or word.replace("\0", "") for word in words]
        in_name = np.array([_starts_a_word(self._names, word) for word in folded])
        in_byline = np.array([_starts_a_word(self._bylines, word) for word in folded])
        start = f"{_START} {' '.join(folded).removeprefix('the ')}"
        bonuses = in_name.all(axis=0), *map(self._names.containing_exactly, [start, start + _END])
        return np.asarray((in_name | in_byline).all(axis=0) * (1.0 + np.sum(bonuses, axis=0)))


def _searchable(names: Sequence[str]) -> PackedTexts:
    """Each name in the ways that it may be typed: "jayz" and "jay z", with and without "the"."""
    texts = []
    for start in range(0, len(names), _NAMES_PER_FOLD):
        some = names[start : start + _NAMES_PER_FOLD]
        folds = (fold_for_search("\0".join(some), mark).split("\0") for mark in ("", " "))
        for name, joined, spaced in zip(some, *folds, strict=True):
            joined = joined.strip() or name  # as for the band !!!
            forms = {joined, spaced.strip(), joined.removeprefix("the ")}
            texts.append("".join([f"{_START} {form}{_END}" for form in forms]))
    return PackedTexts.of(texts)


def _starts_a_word(texts: PackedTexts, word: str) -> Flags:
    # Not every script has spaces between its words.
    return texts.containing_exactly(f" {word}" if word.isascii() else word)
