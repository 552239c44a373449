"""Every track's strength in the tags that one description needs, and which styles go together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.guide import all_artists
from musrec_desktop.tags.guide_vocabulary import broad_genres
from musrec_desktop.tags.kinds import tag_kind, tag_meaning
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import fold

_RELATED_STYLES = 3
_LEAST_SHARED = 0.12  # the share of a style's artists who must have another, for it to be related


class TagStrengths:
    def __init__(self, model: Model, tags: Iterable[str]) -> None:
        by_last_word, by_meaning = model.tag_index
        self._columns_of = {}
        for tag in set(tags):
            key, words = tag_name(tag).key, f" {fold(tag).replace('-', ' ')}"
            narrower = [  # hard rock is rock
                column
                for column in by_last_word.get(words.rpartition(" ")[2], ())
                if model.tag_words[column].endswith(words)
                and tag_kind(model.keys[column]) == tag_kind(key) in ("genre", "instrument")
                and not model.tag_words[column].startswith(" post ")
            ]
            self._columns_of[tag] = {*by_meaning.get(tag_meaning(key), ()), *narrower}
        # Taking out all the tags' columns in one pass makes each later question quick.
        columns = sorted(set[int]().union(*self._columns_of.values()))
        self._place = {column: at for at, column in enumerate(columns)}
        with ThreadPoolExecutor(2) as threads:  # each reads millions of entries, without the GIL
            self._known, self._inferred = threads.map(
                lambda rows: rows.columns(columns).tocsc(), (model.known, model.inferred)
            )
        np.sqrt(self._known.data, out=self._known.data)  # a weak known tag still counts well

    def any_of(self, tags: Iterable[str]) -> Floats:
        """Each track's greatest strength in these tags."""
        places = {self._place[column] for tag in tags for column in self._columns_of[tag]}
        strengths = np.zeros(self._known.shape[0], np.float32)
        for part, place in product((self._known, self._inferred), places):
            span = slice(part.indptr[place], part.indptr[place + 1])
            values = part.data[span].astype(np.float32, copy=False)
            np.maximum.at(strengths, part.indices[span], values)
        return strengths.clip(max=1, out=strengths)


def related_styles(style: str) -> tuple[str, ...]:
    """The styles that the guide's artists of this style most often have too."""
    return styles_by_style().get(style, ()) if style in broad_genres() else ()


@cache
def styles_by_style() -> dict[str, tuple[str, ...]]:
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for artist in all_artists():
        styles = [tag for tag in artist.tags if tag in broad_genres()]
        for style in styles:
            together[style].update(styles)
    return {
        style: tuple(
            other
            for other, count in counts.most_common(1 + _RELATED_STYLES)
            if other != style and count >= _LEAST_SHARED * counts[style]
        )
        for style, counts in together.items()
    }
