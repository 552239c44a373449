"""Finding albums, artists and playlists by the starts of the words in their names."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Flags, Floats
from musrec_desktop.library.search.packed_texts import PackedTexts
from musrec_desktop.text import fold_for_search

_START = "\x02"
_END = "\x03"


class NameIndex:
    def __init__(self, names: Sequence[str], bylines: Sequence[str] = ()) -> None:
        """Each name may have a byline, such as an album's artist, which is searched too."""
        self._names = PackedTexts.of(list(map(_searchable, names)))
        self._bylines = PackedTexts.of(list(map(_searchable, bylines or [""] * len(names))))

    def scores(self, words: Sequence[str]) -> Floats:
        """How well each name fits, from 4 for the whole name down to 1; 0 if a word is missing."""
        folded = [_fold(word) for word in words]
        in_name = np.array([_starts_a_word(self._names, word) for word in folded])
        in_byline = np.array([_starts_a_word(self._bylines, word) for word in folded])
        start = f"{_START} {' '.join(folded).removeprefix('the ')}"
        bonuses = in_name.all(axis=0), *map(self._names.containing_exactly, [start, start + _END])
        return np.asarray((in_name | in_byline).all(axis=0) * (1.0 + np.sum(bonuses, axis=0)))


def _fold(text: str, punctuation: str = "") -> str:
    return fold_for_search(text, punctuation) or text.replace("\0", "")  # as for the band !!!


def _searchable(name: str) -> str:
    """The name in each way that it may be typed: "jayz" and "jay z", with and without "the"."""
    joined = _fold(name)
    forms = joined, _fold(name, " "), joined.removeprefix("the ")
    return "".join(f"{_START} {form}{_END}" for form in dict.fromkeys(forms))


def _starts_a_word(texts: PackedTexts, word: str) -> Flags:
    # Not every script has spaces between its words.
    return texts.containing_exactly(f" {word}" if word.isascii() else word)
