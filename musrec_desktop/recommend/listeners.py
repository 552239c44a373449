"""What the services' lists say outright about tracks of the library, for use in a query.

Factors keep the lists' broad shape. In a large library they cannot keep each entry, so the entries
between the library's own artists and songs are stored beside them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.links import CoListening, index_of

Arrays = Mapping[str, NDArray[Any]]

_MUTUAL_WEIGHT, _SECOND_DEGREE_WEIGHT = 0.05, 0.1
_SONG_WEIGHT, _POPULARITY_WEIGHT = 0.15, 0.055
_LEAST_SPREAD = 0.5  # a handful of lists must not make anybody very popular


class LinkTable:
    """The links between the library's artists, or its songs, by track."""

    def __init__(self, arrays: Arrays, name: str, code_of_track: Ints) -> None:
        codes = arrays.get(f"{name}.codes", code_of_track[:0])
        self.node = index_of(codes, code_of_track)  # the last node stands for all without links
        shape = len(codes) + 1, len(codes) + 1
        parts: Any = tuple(arrays.get(f"{name}.{part}") for part in ("data", "indices", "indptr"))
        self._links = scipy.sparse.csr_array(parts if len(codes) else shape, shape, np.float32)

    @staticmethod
    def arrays(name: str, codes: Ints, links: Sparse) -> Arrays:
        indptr = np.append(links.indptr, links.indptr[-1])
        parts = {"codes": codes, "data": links.data, "indices": links.indices, "indptr": indptr}
        return {f"{name}.{part}": array for part, array in parts.items()}

    def listed_for(self, rows: Ints, weights: Floats | None = None) -> Floats:
        """For each node, its mean weight in these tracks' lists."""
        return self._mean_list(self._shares(rows, weights))

    def second_degree(self, listed: Floats) -> Floats:
        """For each node, its mean weight in the lists of the nodes that are `listed`."""
        return self._mean_list(listed / (listed.sum() or 1))

    def mutual(self, rows: Ints, listed: Floats) -> Floats:
        """For each node, the geometric mean of its `listed` weight and these rows' in its list."""
        weights, nodes = listed.copy(), np.flatnonzero(listed)
        weights[nodes] *= self._links[nodes] @ self._shares(rows, None)
        return np.sqrt(weights)

    def add_to(self, scores: Floats, by_node: Floats) -> None:
        if by_node.any():
            scores += by_node.take(self.node)

    def weight(self, row: int, other: int) -> float:
        span = slice(*self._links.indptr[self.node[row] :][:2])  # indexing takes ten times as long
        return float(self._links.data[span][self._links.indices[span] == self.node[other]].sum())

    def _mean_list(self, shares: Floats) -> Floats:
        nodes = np.flatnonzero(shares)
        return np.asarray(self._links[nodes].T @ shares[nodes])

    def _shares(self, rows: Ints, weights: Floats | None) -> Floats:
        totals = np.bincount(self.node[rows], weights, self._links.shape[0])
        return np.asarray(totals / (totals.sum() or 1), np.float32)


class Listeners:
    def __init__(self, arrays: Arrays, artists: Ints, songs: Ints) -> None:
        """`arrays` hold those of `listener_arrays`, or else nothing is known."""
        self.artists = LinkTable(arrays, "lists.artists", artists)
        self.songs = LinkTable(arrays, "lists.songs", songs)
        # By node, standardised, and 0 for those without links.
        self.popularity = np.append(arrays.get("lists.popularity", ()), 0).astype(np.float32)

    def bonus(self, seeds: Ints) -> Floats:
        """What the lists add to each track's similarity to these."""
        scores = np.zeros(len(self.artists.node), np.float32)
        if len(self.popularity) > 1:
            listed = self.artists.listed_for(seeds)
            links = _MUTUAL_WEIGHT * self.artists.mutual(seeds, listed)
            links += _SECOND_DEGREE_WEIGHT * self.artists.second_degree(listed)
            self.artists.add_to(scores, links + _POPULARITY_WEIGHT * self.popularity)
            self.songs.add_to(scores, _SONG_WEIGHT * self.songs.listed_for(seeds))
        return scores


def listener_arrays(evidence: CoListening, artists: Ints) -> Arrays:
    """Popularity is how much of the library's lists an artist takes up, on a log scale."""
    lists = evidence.artists
    if not len(codes := np.intersect1d(artists, lists.codes)):
        return {}
    links = lists.matrix(codes)
    listed = np.log1p(links.sum(axis=0))
    linked_songs = np.intersect1d(evidence.song_codes, evidence.songs.codes)
    return {
        **LinkTable.arrays("lists.artists", codes, links),
        **LinkTable.arrays("lists.songs", linked_songs, evidence.songs.matrix(linked_songs)),
        "lists.popularity": (listed - listed.mean()) / max(listed.std(), _LEAST_SPREAD),
    }
