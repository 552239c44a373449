"""Finding the artists, songs and albums that words may name, in the library and the guide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from musrec_desktop.arrays import Flags, Floats, id_array
from musrec_desktop.library.browse.artists import artists, composers
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import first_credit, is_somebody, plain_title
from musrec_desktop.mixes.describe.criteria import Name
from musrec_desktop.mixes.describe.lexicon import Words, lexicon, words_of
from musrec_desktop.mixes.typos import misspelled
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.tags.guide import GuideArtist, all_artists, find_artist, name_key
from musrec_desktop.tags.guide_matching import match_credit, same_artist
from musrec_desktop.text import fold_for_search

_FAME_BY_POPULARITY = (0, 0.4, 0.6, 0.75, 0.9, 1)
_LEAST_FAME_FOR_SHORT_NAMES = 0.55  # of an artist whom the library lacks
_OWNED_BONUS = 0.3  # as fame, in choosing between artists of one short name
_MOST_TITLES_COMPARED = 2000
_BACKING_BAND = re.compile(
    r" (?:&|and|with) (?:the|his|her) .*| (?:trio|quartet|quintet|sextet|band)$", re.I
)
_BRACKETS = re.compile(r"\s*[(\[][^)\]]*[)\]]")

TitleField = Literal["title", "album"]


class Artist(NamedTuple):
    name: str
    track_ids: tuple[int, ...]
    entry: GuideArtist | None

    @property
    def fame(self) -> float:
        """From 0 to 1, by the guide's word."""
        return _FAME_BY_POPULARITY[self.entry.popularity] if self.entry else 0

    def named(self) -> Name:
        name = self.name.replace('"', "")
        is_plain = re.fullmatch(r"[\w' -]+", name) and words_of(name) not in lexicon().meanings
        return Name(name if is_plain else f'"{name}"', self.track_ids, True, self.entry)


class ArtistMatch(NamedTuple):
    artist: Artist
    how: Literal["whole", "part", "misspelled"]


class ArtistIndex:
    """A library's artists and composers by the ways that people name them, and the guide's."""

    @collection_paused()
    def __init__(self, catalogue: Catalogue) -> None:
        self._ids = catalogue.ids  # the catalogue holds this index, so must not be held by it
        self._owned: dict[str, Artist] = {}  # by the key of the guide's name, or else its own
        for group in [*artists(catalogue), *composers(catalogue)]:
            if is_somebody(group.name):
                self._add(group.name, group.ids)
        self._by_short_name = _by_short_name(list(self._owned.values()))
        self._keys_by_initial = defaultdict(list)  # a misspelling keeps its first letter
        for key in [*self._owned, *self._by_short_name, *well_known_artists()]:
            self._keys_by_initial[key[:1]].append(key)

    def _add(self, credit: str, track_ids: list[int]) -> None:
        """Give the tracks to the credit's own artist, and to each whom the guide finds in it."""
        own = same_artist(credit)
        parts = (_BACKING_BAND.sub("", part) for part in credit.split("/"))
        within = match_credit(credit).artists or map(same_artist, parts)
        for entry in dict.fromkeys([own, *within]):
            name = entry.name if entry else credit
            known = self._owned.get(key := name_key(name)) or Artist(name, (), entry)
            ids = tuple(dict.fromkeys([*known.track_ids, *track_ids]))
            self._owned[key] = Artist(known.name, ids, known.entry)

    def matches(self, text: str, *, forgiving: bool = False) -> list[ArtistMatch]:
        """The artists whom the text may name, the likeliest first. `forgiving` allows a typo."""
        whole = self.named(lexicon().nicknames.get(words_of(text), text))
        key = name_key(text)
        short = [
            *self._by_short_name.get(key, ()),
            *map(self._owning, well_known_artists().get(key, ())),
        ]
        found = [ArtistMatch(whole, "whole")] if whole else []
        found += [ArtistMatch(one, "part") for one in dict.fromkeys(short) if one != whole]
        alike = self._keys_by_initial.get(key[:1], [])
        if not found and forgiving and (meant := misspelled(key, alike)):
            return [ArtistMatch(match.artist, "misspelled") for match in self.matches(meant)]
        return sorted(found, key=_likelihood, reverse=True)

    def named(self, name: str) -> Artist | None:
        """The artist with this whole name, or with one of the guide's spellings of it."""
        if owned := self._owned.get(name_key(name)):
            return owned
        entry = find_artist(name)
        return self._owning(Artist(entry.name, (), entry)) if entry else None

    def fame(self) -> Floats:
        """For each row of the catalogue, its artist's fame, from 0 to 100."""
        fame = np.zeros(len(self._ids), np.float32)
        owned = self._owned.values()
        rows = self._ids.searchsorted(id_array(chain.from_iterable(a.track_ids for a in owned)))
        fames = np.array([100 * artist.fame for artist in owned], np.float32)
        np.maximum.at(fame, rows, fames.repeat([len(artist.track_ids) for artist in owned]))
        return fame

    def _owning(self, artist: Artist) -> Artist:
        return self._owned.get(name_key(artist.name), artist)


def artist_index(catalogue: Catalogue) -> ArtistIndex:
    return catalogue.derived(ArtistIndex)


def artist_fame(catalogue: Catalogue) -> Floats:
    return catalogue.derived(_artist_fame)


def rows_containing(catalogue: Catalogue, field: TitleField, text: str) -> Flags:
    """The rows whose title or album has the text in it, with or without its punctuation."""
    forms = {fold_for_search(text), fold_for_search(text, " ")} - {""}
    found = [catalogue.texts[field].containing(form) for form in forms]
    return np.asarray(np.logical_or.reduce(found)) if found else np.zeros(len(catalogue), bool)


def titled(
    catalogue: Catalogue, field: TitleField, text: str, among: Flags, *, partly: bool = False
) -> list[Name]:
    """The songs or albums of this title among some rows, one an artist, the best known first.

    With `partly`, a title that only holds these words will do, for want of a whole one.
    """
    rows = np.flatnonzero(among)[:_MOST_TITLES_COMPARED]
    titles, places = catalogue.distinct(field, rows)
    key, words = name_key(text), f" {' '.join(words_of(text))} "
    fits = [key in (name_key(title), name_key(_bare(title))) for title in titles]
    if partly and not any(fits):
        fits = [words in f" {' '.join(words_of(title))} " for title in titles]
    rows = rows[np.array(fits, bool)[places]]
    likelihood = artist_fame(catalogue)[rows] + catalogue.numbers["plays"][rows]
    by_artist = defaultdict(list)
    for track in catalogue.at(rows[np.argsort(-likelihood, kind="stable")]):
        owner = "" if field == "album" and track.album_artist else first_credit(track.artist_lines)
        by_artist[owner].append(track)
    names = []
    for owner, tracks in by_artist.items():
        title = _bare(getattr(tracks[0], field)).replace('"', "")
        label = f'{"album " * (field == "album")}"{title}"'
        if len(by_artist) > 1 and owner:
            label += f" by {Artist(owner, (), None).named().label}"
        names.append(Name(label, tuple(track.id for track in tracks)))
    return names


def _bare(title: str) -> str:
    return _BRACKETS.sub("", plain_title(title)) or title


def _artist_fame(catalogue: Catalogue) -> Floats:
    return artist_index(catalogue).fame()


def _likelihood(match: ArtistMatch) -> float:
    is_owned, is_whole = bool(match.artist.track_ids), match.how == "whole"
    return match.artist.fame + _OWNED_BONUS * (is_owned + is_whole + 2 * (is_owned and is_whole))


@cache
def well_known_artists() -> dict[str, list[Artist]]:
    """The guide's better-known artists, by their whole and their short names."""
    everybody = (Artist(entry.name, (), entry) for entry in all_artists() if entry.similar)
    known = [artist for artist in everybody if artist.fame >= _LEAST_FAME_FOR_SHORT_NAMES]
    return {name_key(artist.name): [] for artist in known} | _by_short_name(known)


def _by_short_name(some: list[Artist]) -> dict[str, list[Artist]]:
    found = defaultdict(list)
    for artist in some:
        for words in _short_names(artist.name):
            found[name_key(" ".join(words))].append(artist)
    return dict(found)


def _short_names(name: str) -> Iterator[Words]:
    """Surname, first name, the last or first two words, the other word order and initials."""
    leader = _BACKING_BAND.sub("", name)
    words = words_of(leader)
    words = words[1:] if words[:1] == ("the",) else words
    if leader != name:
        yield words
    if len(words) > 1:
        yield from (words[-1:], words[:1], (words[-1], *words[:-1]))
    if len(words) > 2:
        yield from (words[-2:], words[:2], ("".join(word[0] for word in words),))
