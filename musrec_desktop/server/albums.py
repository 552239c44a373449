"""What is known of each album as a whole. Every array goes by the albums' positions."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.core.genres import Genres
from musrec_desktop.playback.sources import mean_gains
from musrec_desktop.server.index import Groups, Index


class AlbumTotals:
    def __init__(self, numbers: Mapping[str, NDArray[Any]], albums: Groups) -> None:
        """`numbers` are the catalogue's columns."""
        self._numbers, self._albums = numbers, albums
        self.seconds: Ints = self._reduced(np.add, "duration").round().astype(np.int64)
        self.plays: Ints = self._reduced(np.add, "plays")
        self.last_played: Ints = self._reduced(np.maximum, "last_played")
        self.added: Ints = self._reduced(np.maximum, "added")

    @cached_property
    def mean_ratings(self) -> Floats:
        """The mean stars of the rated tracks; 0 if none is rated."""
        rated = np.bincount(self._albums.member_groups, self._of_members("rating") > 0)
        return np.asarray(self._reduced(np.add, "rating") / np.maximum(rated, 1))

    @cached_property
    def gains(self) -> Floats:
        """The album gain in dB from the tracks' gains; NaN if none has one."""
        gains, seconds = self._of_members("gain"), self._of_members("duration")
        return mean_gains(gains, seconds, self._albums.member_groups)

    def _of_members(self, field: str) -> NDArray[Any]:
        return self._numbers[field][self._albums.member_rows]

    def _reduced(self, operation: np.ufunc, field: str) -> NDArray[Any]:
        return operation.reduceat(self._of_members(field), self._albums.starts)


class AlbumGenres:
    """The genres of songs and albums, and how many of both each genre has."""

    def __init__(self, of_songs: Genres, index: Index) -> None:
        self.of_songs = of_songs
        width = max(1, len(of_songs.sets))
        pairs, sizes = np.unique_counts(index.album_of_row * width + of_songs.codes)
        songs: dict[int, Counter[str]] = defaultdict(Counter)
        self.song_counts, self.album_counts = Counter[str](), Counter[str]()
        for pair, size in zip(pairs.tolist(), sizes.tolist(), strict=True):
            for name in of_songs.sets[pair % width]:
                songs[pair // width][name] += size
                self.song_counts[name] += size
        self.of_albums = [  # the commonest first
            [name for name, _ in songs[at].most_common()] for at in range(len(index.albums))
        ]
        self.album_counts.update(name for names in self.of_albums for name in names)
