"""The albums and artists that apps browse, with ids that survive rescans and moves."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import chain

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.library.browse.artists import album_artists, artists
from musrec_desktop.library.browse.groups import TrackGroup, albums
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.metadata.names import artist_key, sort_key
from musrec_desktop.text import fold, fold_for_search, spellings

# Apps reach a song only through an album and an artist.
UNKNOWN_ALBUM = "Unknown Album"
UNKNOWN_ARTIST = "Unknown Artist"


class Groups:
    """All albums or all artists. A group is known by its position among them."""

    def __init__(self, catalogue: Catalogue, groups: list[TrackGroup], prefix: str) -> None:
        self.all = groups
        self.ids = _stable_ids(groups, prefix)
        self.positions = {group_id: at for at, group_id in enumerate(self.ids)}
        self.sizes = id_array(len(group.ids) for group in groups)
        self.starts = self.sizes.cumsum() - self.sizes
        # Each group's tracks in turn: their ids, their rows of the catalogue, and the group.
        self.member_ids = id_array(chain.from_iterable(group.ids for group in groups))
        self.member_rows = catalogue.rows_of(self.member_ids)
        self.member_groups: Ints = np.repeat(np.arange(len(groups)), self.sizes)

    def __len__(self) -> int:
        return len(self.all)

    def rows(self, at: int) -> Ints:
        return self.member_rows[self.starts[at] :][: self.sizes[at]]

    def named(self, query: str) -> Ints:
        """The groups whose name or artist has every word of the query."""
        found = np.ones(len(self), bool)
        for word in query.split():
            if forms := spellings(word):
                found &= np.logical_or.reduce(list(map(self._names.containing, forms)))
            else:
                found &= self._names.containing_exactly(word)
        return np.flatnonzero(found)

    @cached_property
    def by_name(self) -> Ints:
        return id_array(sorted(range(len(self)), key=lambda at: sort_key(self.all[at].name)))

    @cached_property
    def _names(self) -> TextColumn:
        return TextColumn.of([f"{one.name} {one.artist}" for one in self.all], fold_for_search)


class Index:
    """Every track's album and artists. Get it with `catalogue.derived(Index)`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.artists = Groups(catalogue, _every_artist(catalogue), "ar")
        self._artists_by_key = defaultdict(list)
        for at, artist in enumerate(self.artists.all):
            self._artists_by_key[artist_key(artist.name)].append(at)
        self.artist_of_row, self.joint_credits = self._credits(catalogue)
        named = albums(catalogue)
        self.albums = Groups(catalogue, named + self._unknown_albums(catalogue, named), "al")
        self.album_of_row = np.zeros(len(catalogue), np.int64)
        self.album_of_row[self.albums.member_rows] = self.albums.member_groups
        self.album_years = id_array(album.year for album in self.albums.all)
        self.artists_of_album = self._album_artists(catalogue)
        self.albums_of_artist = self._discographies()
        self.album_artists = sorted(set(chain.from_iterable(self.artists_of_album)))

    def artists_named(self, name: str) -> list[int]:
        return self._artists_by_key.get(artist_key(name), [])

    def _credits(self, catalogue: Catalogue) -> tuple[Ints, dict[int, list[int]]]:
        """Each row's main artist, and all the artists of the rows that credit several."""
        rows, groups = self.artists.member_rows, self.artists.member_groups
        main = np.full(len(catalogue), next(iter(self.artists_named(UNKNOWN_ARTIST)), 0))
        main[rows] = groups
        is_joint = np.bincount(rows, minlength=len(catalogue))[rows] > 1
        joint = defaultdict(list)
        for row, artist in zip(rows[is_joint].tolist(), groups[is_joint].tolist(), strict=True):
            joint[row].append(artist)
        for row, credited in joint.items():
            credited[:] = self._in_order_of(catalogue.texts["artist_lines"].at(row), credited)
            main[row] = credited[0]
        return main, dict(joint)

    def _unknown_albums(self, catalogue: Catalogue, named: list[TrackGroup]) -> list[TrackGroup]:
        """An album for each artist's tracks that are on none."""
        rows = _rows_outside(catalogue, named)
        ids = defaultdict(list)
        for row, artist in zip(rows.tolist(), self.artist_of_row[rows].tolist(), strict=True):
            ids[artist].append(catalogue.ids.item(row))
        return [TrackGroup(UNKNOWN_ALBUM, self.artists.all[at].name, ids[at]) for at in sorted(ids)]

    def _album_artists(self, catalogue: Catalogue) -> list[list[int]]:
        """Each album's artists. Of namesakes, it is the one whom its first track credits."""
        firsts = self.artist_of_row[self.albums.member_rows[self.albums.starts]].tolist()
        found: list[list[int]] = [[] for _ in firsts]
        for artist in album_artists(catalogue):
            namesakes = self.artists_named(artist.name)
            for album in set(self.album_of_row[catalogue.rows_of(artist.ids)].tolist()):
                found[album].append(firsts[album] if firsts[album] in namesakes else namesakes[0])
        return [
            self._in_order_of(album.artist, own) or [first]
            for album, own, first in zip(self.albums.all, found, firsts, strict=True)
        ]

    def _in_order_of(self, credit: str, artists: list[int]) -> list[int]:
        def place(artist: int) -> int:
            return len(fold(credit).partition(artist_key(self.artists.all[artist].name))[0])

        return sorted(artists, key=place) if len(artists) > 1 else artists

    def _discographies(self) -> list[list[int]]:
        """Each artist's own albums, and then those that they appear on, both oldest first."""
        found: list[set[int]] = [set() for _ in self.artists.all]
        appearances = self.album_of_row[self.artists.member_rows].tolist()
        for artist, album in zip(self.artists.member_groups.tolist(), appearances, strict=True):
            found[artist].add(album)
        owners, years = self.artists_of_album, self.album_years.tolist()
        for album, own in enumerate(owners):
            for artist in own:
                found[artist].add(album)
        return [
            sorted(own, key=lambda at: (artist not in owners[at], years[at] or np.inf, at))
            for artist, own in enumerate(found)
        ]


def _every_artist(catalogue: Catalogue) -> list[TrackGroup]:
    """The credited artists, and with no tracks of their own, those who only head an album."""
    found = list(artists(catalogue))
    uncredited = catalogue.ids[_rows_outside(catalogue, found)].tolist()
    keys = {artist_key(artist.name) for artist in found}
    if uncredited and artist_key(UNKNOWN_ARTIST) not in keys:
        found.append(TrackGroup(UNKNOWN_ARTIST, "", uncredited))
        keys.add(artist_key(UNKNOWN_ARTIST))
    others = (one for one in album_artists(catalogue) if artist_key(one.name) not in keys)
    return [*found, *(TrackGroup(one.name, "", []) for one in others)]


def _rows_outside(catalogue: Catalogue, groups: list[TrackGroup]) -> Ints:
    is_outside = np.ones(len(catalogue), bool)
    is_outside[catalogue.rows_of(chain.from_iterable(group.ids for group in groups))] = False
    return catalogue.order()[is_outside[catalogue.order()]]


def _stable_ids(groups: Sequence[TrackGroup], prefix: str) -> list[str]:
    """Ids from the groups' names. Namesakes are numbered in the order that they were added."""
    ids, seen = [""] * len(groups), Counter[str]()
    for at in sorted(range(len(groups)), key=lambda at: min(groups[at].ids, default=0)):
        group = groups[at]
        name = artist_key(group.name) + (f"\n{artist_key(group.artist)}" if prefix == "al" else "")
        seen[name] += 1
        ids[at] = hashed_id(prefix, f"{name}\n{seen[name]}")
    return ids


def hashed_id(prefix: str, name: str) -> str:
    return f"{prefix}-{blake2b(name.encode(), digest_size=8).hexdigest()}"
