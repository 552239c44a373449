"""What lists of similar artists and songs say outright about the library's tracks, for queries.

Factors keep the lists' broad shape. In a large library they cannot keep each entry, so the entries
between the library's own artists and songs are stored beside them.
"""

from typing import Any

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Arrays, Features
from musrec_desktop.recommend.links import CoListening, index_of


class LinkTable:
    """The links between the library's artists, or between its songs. Each is a node."""

    def __init__(self, arrays: Arrays, name: str, code_of_track: Ints) -> None:
        codes = arrays.get(f"{name}.codes", code_of_track[:0])
        self.node = index_of(codes, code_of_track)  # the last node stands for all without links
        shape = len(codes) + 1, len(codes) + 1
        parts: Any = tuple(arrays.get(f"{name}.{part}") for part in ("data", "indices", "indptr"))
        self._links = scipy.sparse.csr_array(parts if len(codes) else shape, shape, np.float32)

    @staticmethod
    def arrays(name: str, codes: Ints, links: Sparse) -> Arrays:
        """A table in its stored form, from the links between the sorted `codes`."""
        indptr = np.append(links.indptr, links.indptr[-1])
        parts = {"codes": codes, "data": links.data, "indices": links.indices, "indptr": indptr}
        return {f"{name}.{part}": array for part, array in parts.items()}

    def listed_for(self, rows: Ints, weights: Floats | None = None) -> Floats:
        """For each node, its mean weight in these tracks' lists."""
        shares = self._shares(rows, weights)
        nodes = np.flatnonzero(shares)
        return np.asarray(self._links[nodes].T @ shares[nodes])

    def mutual(self, rows: Ints) -> Floats:
        """For each node, the geometric mean of the links between it and these tracks."""
        weights = self.listed_for(rows)
        nodes = np.flatnonzero(weights)
        weights[nodes] *= self._links[nodes] @ self._shares(rows, None)
        return np.sqrt(weights)

    def add_to(self, scores: Floats, by_node: Floats) -> None:
        """Add to each track's score its node's value."""
        if by_node.any():
            scores += by_node.take(self.node)

    def weight(self, row: int, other: int) -> float:
        """The weight of the link from one track's node to another's; 0 if there is none."""
        span = slice(*self._links.indptr[self.node[row] :][:2])  # indexing takes ten times as long
        return float(self._links.data[span][self._links.indices[span] == self.node[other]].sum())

    def _shares(self, rows: Ints, weights: Floats | None) -> Floats:
        """Each node's share of these tracks."""
        totals = np.bincount(self.node[rows], weights, self._links.shape[0])
        return np.asarray(totals / (totals.sum() or 1), np.float32)


class Listeners:
    """The services' lists and the guide's. `arrays` may lack either."""

    def __init__(self, arrays: Arrays, artists: Ints, songs: Ints) -> None:
        self.artists = LinkTable(arrays, "lists.artists", artists)
        self.songs = LinkTable(arrays, "lists.songs", songs)
        self.guide = LinkTable(arrays, "guide.artists", artists)
        # By node, standardised, and 0 for those without links.
        self.popularity, self.guide_popularity = (
            np.append(arrays.get(f"{name}.popularity", ()), 0).astype(np.float32)
            for name in ("lists", "guide")
        )

    def bonus(self, seeds: Ints) -> Floats:
        """What the lists add to each track's similarity to these."""
        scores = np.zeros(len(self.artists.node), np.float32)
        if len(self.popularity) > 1:
            links = parameters.MUTUAL_LINK_WEIGHT * self.artists.mutual(seeds)
            self.artists.add_to(scores, links + parameters.POPULARITY_WEIGHT * self.popularity)
            self.songs.add_to(scores, parameters.SONG_LINK_WEIGHT * self.songs.listed_for(seeds))
        if len(self.guide_popularity) > 1:
            links = parameters.GUIDE_LINK_WEIGHT * self.guide.listed_for(seeds)
            popularity = parameters.GUIDE_POPULARITY_WEIGHT * self.guide_popularity
            self.guide.add_to(scores, links + popularity)
        return scores


def listener_arrays(evidence: CoListening, artists: Ints) -> Arrays:
    """The services' links within the library, and how much of those lists each artist takes up."""
    if not len(codes := np.intersect1d(artists, evidence.artists.codes)):
        return {}
    links = evidence.artists.matrix(codes)
    linked_songs = np.intersect1d(evidence.song_codes, evidence.songs.codes)
    return {
        **LinkTable.arrays("lists.artists", codes, links),
        **LinkTable.arrays("lists.songs", linked_songs, evidence.songs.matrix(linked_songs)),
        "lists.popularity": _standardised(np.log1p(links.sum(axis=0))),
    }


def guide_arrays(features: Features, guided: Flags) -> Arrays:
    """The same from the guide, for the artists of the `guided` tracks."""
    if not guided.any():
        return {}
    codes, first = np.unique(features.artists[guided], return_index=True)
    entries = features.guide_rows[guided][first]
    return {
        **LinkTable.arrays("guide.artists", codes, features.guide.links[entries][:, entries]),
        "guide.popularity": _standardised(features.guide.popularity[entries]),
    }


def _standardised(popularity: Floats) -> Floats:
    spread = max(popularity.std(), parameters.LEAST_POPULARITY_SPREAD)
    return np.asarray((popularity - popularity.mean()) / spread)
