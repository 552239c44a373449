"""Evidence that the same people play two artists, or two songs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse, id_array

_MEETING_DISTANCE = 5  # tracks further apart in a playlist or session say little about each other
_CHANCE_DEVIATIONS = 3  # standard deviations of meetings that are put down to chance
_CHANCE_LINKS = 0.05  # that a shuffled history may be expected to make
_HALF_WEIGHT_SURPLUS = 2  # meetings beyond those
_PRIOR_MEETINGS = 10  # for each artist of the library, since a short history is no guide


class Links(NamedTuple):
    """Directed edges between the codes that `Traits` has for artists or songs."""

    sources: Ints = id_array()
    targets: Ints = id_array()  # which the library need not have
    weights: Floats = np.zeros(0, np.float32)  # from 0 to 1

    @classmethod
    def joined(cls, parts: Sequence["Links"]) -> "Links":
        return cls(*(np.concatenate(column) for column in zip(cls(), *parts, strict=True)))

    @property
    def codes(self) -> Ints:
        """The sorted codes of everything that is linked."""
        return np.union1d(self.sources, self.targets)

    def matrix(self, codes: Ints) -> Sparse:
        """The edges between `codes`, which are sorted. Of repeated edges the strongest stands."""
        rows, columns = index_of(codes, self.sources), index_of(codes, self.targets)
        kept = np.flatnonzero((np.maximum(rows, columns) < len(codes)) & (rows != columns))
        kept = kept[np.argsort(-self.weights[kept], kind="stable")]
        kept = kept[np.unique(rows[kept] * len(codes) + columns[kept], return_index=True)[1]]
        places = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
        return scipy.sparse.csr_array((self.weights[kept], places), (len(codes), len(codes)))


class CoListening(NamedTuple):
    """All the links that a library has."""

    song_codes: Ints  # of the tracks that are being fitted
    artists: Links = Links()  # from the services' lists of similar artists and songs
    songs: Links = Links()
    owner: Links = Links()  # between artists, from the owner's playlists and sessions


def index_of(codes: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` stands in the sorted `codes`; len(codes) if it is absent."""
    found = codes.searchsorted(wanted)
    return np.where(np.append(codes, 0)[found] == wanted, found, len(codes))


def co_occurrences(artists: Ints, groups: Ints, counts: Floats, artist_count: int) -> Links:
    """Links between artists who stand near each other more often than by chance.

    The arguments run in parallel over the tracks of playlists and sessions, in order: the artist,
    which playlist or session it is, and how many meetings one meeting there counts as. With c
    meetings where e are expected, s = c - 1 - e - 3 √e and the weight is s / (s + 2). So one
    meeting links nobody. Among thousands of pairs some pass that by luck, so a pair that never met
    by design must also have met more often than shuffling would bring any pair together.
    """
    codes, artist = np.unique(artists, return_inverse=True)
    first = np.repeat(np.arange(len(artists)), _MEETING_DISTANCE)
    second = first + np.tile(np.arange(1, _MEETING_DISTANCE + 1), len(artists))
    first, second = first[second < len(artists)], second[second < len(artists)]
    meeting = (groups[first] == groups[second]) & (artist[first] != artist[second])
    if not meeting.any():
        return Links()
    first, second = first[meeting], second[meeting]
    # Two albums played in a row are one meeting, however many of their tracks are neighbours.
    pairs = np.sort([artist[first], artist[second]], axis=0)
    keys = (groups[first] * len(codes) + pairs[0]) * len(codes) + pairs[1]
    once = np.unique(keys, return_index=True)[1]
    half = scipy.sparse.csr_array((counts[first[once]], tuple(pairs[:, once])), (len(codes),) * 2)
    met = (half + half.T).tocoo()
    totals = met.sum(axis=1)
    expected = totals[met.row] * totals[met.col] / (totals.sum() + _PRIOR_MEETINGS * artist_count)
    surplus = met.data - 1 - expected - _CHANCE_DEVIATIONS * np.sqrt(expected)
    kept = np.flatnonzero(surplus > 0)
    by_design = np.isin(
        np.minimum(met.row, met.col)[kept] * np.int64(len(codes))
        + np.maximum(met.row, met.col)[kept],
        (pairs[0] * len(codes) + pairs[1])[counts[first] > 1],
    )
    luck = scipy.special.pdtrc(met.data[kept] - 1, expected[kept])  # Poisson's upper tail
    kept = kept[by_design | (luck * half.nnz < _CHANCE_LINKS)]
    weights = (surplus[kept] / (surplus[kept] + _HALF_WEIGHT_SURPLUS)).astype(np.float32)
    return Links(codes[met.row[kept]], codes[met.col[kept]], weights)
