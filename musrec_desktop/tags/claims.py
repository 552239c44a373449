"""Settling, for many tracks at once, which source's word on each tag stands."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, factorised, id_array, ranges
from musrec_desktop.tags.normalising import TagName, clean_tags, tag_name
from musrec_desktop.tags.targets import Scope


class Origin(NamedTuple):
    source: str
    scope: Scope = "song"
    artist: str = ""  # whose song, album or name an import or a service tagged


class KnownTags(NamedTuple):
    """Many tracks' tags. The last three arrays have an entry for each, by track and strength."""

    names: list[TagName]
    rows: Ints  # of tracks; with `origins`, one for each set that applies to a track
    origins: list[Origin]
    name: Ints  # in `names`
    origin: Ints  # in `rows` and `origins`
    weight: Floats


class Claims:
    """Sets of weighted tags, each held once however many tracks it applies to."""

    def __init__(self, renamed: Mapping[str, TagName]) -> None:
        """`renamed` has the tag that stands for each renamed one, by the old key."""
        self._renamed = renamed
        self._origins: list[Origin] = []
        self._shares: list[float] = []
        self._sizes: list[int] = []
        self._tags: list[str | TagName] = []
        self._weights: list[float] = []

    def add(
        self, origin: Origin, weights: Mapping[str, float] | Mapping[TagName, float], share: float
    ) -> int:
        """Add a set and return its number. A source's text may hold no tag or several."""
        self._origins.append(origin)
        self._shares.append(share)
        self._sizes.append(len(weights))
        self._tags += weights
        self._weights += weights.values()
        return len(self._origins) - 1

    def strongest(
        self, sets: list[list[int]], hidden: set[str], rejected: Mapping[int, Collection[str]]
    ) -> KnownTags:
        """Each track's strongest claim to each tag, from its `sets`; of equals, the first."""
        names, name, weight, sizes = self._spelt_out(hidden)
        keys, key_of_name = factorised([tag.key for tag in names])
        rows = np.repeat(np.arange(len(sets)), id_array(map(len, sets)))
        applied = id_array(number for own in sets for number in own)
        claims = ranges(sizes.cumsum()[applied] - sizes[applied], sizes[applied])
        origin = np.repeat(np.arange(len(applied)), sizes[applied])
        weakness = np.unique_inverse(-weight).inverse_indices
        order = np.argsort(rows[origin] * len(weight) + weakness[claims], kind="stable")
        claims, origin = claims[order], origin[order]
        pairs = rows[origin] * len(keys) + key_of_name[name[claims]]
        column = {key: at for at, key in enumerate(keys)} if rejected else {}
        unwanted = [
            row * len(keys) + column[key]
            for row, own in rejected.items()
            for key in own
            if key in column
        ]
        kept = _is_first(pairs) & ~np.isin(pairs, unwanted)
        origins = [self._origins[number] for number in applied.tolist()]
        return KnownTags(
            names, rows, origins, name[claims[kept]], origin[kept], weight[claims[kept]]
        )

    def _spelt_out(self, hidden: set[str]) -> tuple[list[TagName], Ints, Floats, Ints]:
        """The names; a name and a weight for each claim that counts; and each set's new size."""
        texts, text = factorised(self._tags)
        sets = np.repeat(np.arange(len(self._sizes)), self._sizes)
        weight = np.array(self._weights, float) * np.array(self._shares)[sets]
        tags: list[Sequence[TagName]] = list(map(_tags_in, texts))
        if hidden or self._renamed:
            shown = ([self._renamed.get(tag.key, tag) for tag in own] for own in tags)
            tags = [[tag for tag in own if tag.key not in hidden] for own in shown]
        sizes = id_array(map(len, tags))
        counts = sizes[text] * ((weight > 0) & ~self._names_its_artist(texts, text, sets))
        return (
            [tag for own in tags for tag in own],
            ranges((sizes.cumsum() - sizes)[text], counts),
            weight.repeat(counts),
            np.bincount(sets.repeat(counts), minlength=len(self._sizes)),
        )

    def _names_its_artist(self, texts: list[str | TagName], text: Ints, sets: Ints) -> Flags:
        """Whether each claim is only its artist's own name, which listeners often give."""
        artists = {key for origin in self._origins for key in keys_of_artist(origin.artist)}
        keys = [isinstance(one, str) and tag_name(one).key for one in texts]
        found: Flags = np.array([key in artists for key in keys], bool)[text]
        for at in np.flatnonzero(found):
            found[at] = keys[text[at]] in keys_of_artist(self._origins[sets[at]].artist)
        return found


@lru_cache(maxsize=20_000)
def keys_of_artist(artist: str) -> set[str]:
    return {tag_name(artist).key, tag_name(artist.lower().removeprefix("the ")).key}


def _tags_in(text: str | TagName) -> tuple[TagName, ...]:
    return clean_tags(text) if isinstance(text, str) else (text,)


def _is_first(values: Ints) -> Flags:
    first = np.zeros(len(values), bool)
    first[np.unique(values, return_index=True)[1]] = True
    return first
