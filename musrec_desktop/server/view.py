"""The library as one request sees it, and finding what an id names.

A song's id is its track's number. Albums' and artists' start with "al-" and "ar-".
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.core.genres import Genres
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.stand_ins import first_stand_ins, with_stand_ins
from musrec_desktop.server.albums import AlbumGenres, AlbumTotals
from musrec_desktop.server.backend import Backend
from musrec_desktop.server.index import Groups, Index
from musrec_desktop.server.marks import Mark, MarkKey, all_marks
from musrec_desktop.server.protocol import not_found

_SONG_ID = re.compile(r"[0-9]{1,15}")


class View:
    """Each part is worked out when it is first needed."""

    def __init__(self, backend: Backend) -> None:
        self.backend, self.library = backend, backend.library

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.backend.snapshot()

    @property
    def catalogue(self) -> Catalogue:
        return self.snapshot.catalogue

    @cached_property
    def index(self) -> Index:
        with self.backend.indexing:
            return self.catalogue.derived(Index)

    @cached_property
    def totals(self) -> AlbumTotals:
        albums = self.index.albums
        version = self.snapshot.revision, albums
        return self.backend.remembered(
            "totals", None, version, lambda: AlbumTotals(self.catalogue.numbers, albums)
        )

    @cached_property
    def genres(self) -> AlbumGenres:
        model, index = self.snapshot.model, self.index
        version = index, model and int(model.placed.sum())
        return self.backend.remembered(
            "genres", model, version, lambda: AlbumGenres(Genres(self.catalogue, model), index)
        )

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """The marks by the id that their album or artist has now."""
        return {
            group_id: Mark(*map(max, zip(*own.values(), strict=True)))
            for group_id, own in self._stored_marks.items()
        }

    def mark_keys(self, group_id: str) -> list[MarkKey]:
        """The keys of an album's or artist's marks: several if it was merged, or else a new one."""
        if stored := self._stored_marks.get(group_id):
            return list(stored)
        groups, group_of_row = self._groups_like(group_id)
        rows = np.flatnonzero(group_of_row == groups.positions[group_id])
        return [MarkKey(group_id, self.catalogue.ids.item(rows[0]) if len(rows) else 0)]

    @cached_property
    def _stored_marks(self) -> dict[str, dict[MarkKey, Mark]]:
        found: dict[str, dict[MarkKey, Mark]] = {}
        for key, mark in all_marks(self.library).items():
            group_id, track_id = key
            groups, group_of_row = self._groups_like(group_id)
            if group_id not in groups.positions and self.catalogue.get(track_id):
                group_id = groups.ids[group_of_row[self.catalogue.rows_of([track_id])[0]]]
            found.setdefault(group_id, {})[key] = mark
        return found

    def _groups_like(self, group_id: str) -> tuple[Groups, Ints]:
        """The albums or the artists, whichever the id is of, and each row's place among them."""
        if group_id.startswith("al-"):
            return self.index.albums, self.index.album_of_row
        return self.index.artists, self.index.artist_of_row

    def track(self, song_id: str) -> Track:
        """The song with this id or, if its file is missing, its stand-in."""
        if not (track := self.find_track(song_id)):
            raise not_found("song")
        return track

    def find_track(self, song_id: str) -> Track | None:
        listed = first_stand_ins(self.library, track_numbers([song_id]))
        return self.catalogue.get(listed[0]) if listed else None

    def rows(self, track_ids: Sequence[int]) -> Ints:
        """The catalogue's rows for a list of tracks, with stand-ins, less any that have gone."""
        # Ids come from outside, and looking one up may take a table as long as the largest.
        shown = id_array(with_stand_ins(self.library, track_ids))
        return self.catalogue.rows_of(shown[np.isin(shown, self.catalogue.ids)])

    def track_ids(self, song_ids: Sequence[str]) -> list[int]:
        """The listed tracks for these songs. Raises ApiError if none of them is known."""
        ids: list[int] = self.catalogue.ids[self.rows(track_numbers(song_ids))].tolist()
        if song_ids and not ids:
            raise not_found("song")
        return ids

    def album(self, album_id: str) -> int:
        return _position(self.index.albums, album_id, "album")

    def artist(self, artist_id: str) -> int:
        return _position(self.index.artists, artist_id, "artist")

    def artist_rows(self, artist: int) -> Ints:
        """The tracks that credit an artist or, if none does, those of their albums."""
        index = self.index
        if len(rows := index.artists.rows(artist)):
            return rows
        return id_array(
            row for at in index.albums_of_artist[artist] for row in index.albums.rows(at)
        )

    def rows_of(self, any_id: str) -> Ints:
        """The tracks of a song, an album or an artist."""
        if any_id.startswith("al-"):
            return self.index.albums.rows(self.album(any_id))
        if any_id.startswith("ar-"):
            return self.artist_rows(self.artist(any_id))
        return self.catalogue.rows_of([self.track(any_id).id])


def track_numbers(song_ids: Sequence[str]) -> list[int]:
    return [int(song_id) for song_id in song_ids if _SONG_ID.fullmatch(song_id)]


def _position(groups: Groups, group_id: str, noun: str) -> int:
    if (at := groups.positions.get(group_id)) is None:
        raise not_found(noun)
    return at
