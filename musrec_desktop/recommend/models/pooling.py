"""The mean sound of each album and each artist, as evidence about their tracks."""

from typing import NamedTuple

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Features
from musrec_desktop.recommend.linear_algebra import has_any


class GroupMeans(NamedTuple):
    """The mean chances of the built-in tags, for each album or artist with several tracks."""

    codes: Ints  # sorted
    means: Floats

    @classmethod
    def of(cls, codes: Ints, built_in: Floats) -> "GroupMeans":
        found, averaging, sizes = group_averaging(codes, has_any(built_in))
        return cls(found[sizes > 1], (averaging[sizes > 1] @ built_in).astype(np.float16))

    def by_track(self, codes: Ints, otherwise: Floats) -> Floats:
        """Each track's group's means, or its row of `otherwise` if it has no group or no sound."""
        means, grouped = otherwise.copy(), np.isin(codes, self.codes) & has_any(otherwise)
        means[grouped] = self.means[self.codes.searchsorted(codes[grouped])]
        return means

    def joined(self, newer: "GroupMeans") -> "GroupMeans":
        """These groups, and those that only `newer` has."""
        codes, first = np.unique(np.concatenate([self.codes, newer.codes]), return_index=True)
        return GroupMeans(codes, np.vstack([self.means, newer.means])[first])


def group_means(features: Features) -> tuple[GroupMeans, GroupMeans]:
    """The albums' means, and the artists'."""
    albums = GroupMeans.of(features.albums, features.built_in)
    return albums, GroupMeans.of(features.artists, features.built_in)


def pooled(features: Features, albums: GroupMeans, artists: GroupMeans) -> Floats:
    """The chances of the built-in tags, moved part of the way to the album's and the artist's."""
    own = features.built_in
    of_artist = artists.by_track(features.artists, own)
    pull = parameters.ARTIST_SHARE * (of_artist - own)
    pull += parameters.ALBUM_SHARE * (albums.by_track(features.albums, of_artist) - own)
    shares = features.by_kind(parameters.POOLING_BY_KIND)
    chances = own + shares * pull
    grouped = np.isin(features.artists, artists.codes) | np.isin(features.albums, albums.codes)
    powers = 1 + parameters.POOLED_SHARPENING * shares
    chances[grouped] = _sharpened(chances[grouped], powers).clip(max=features.tag_priors.ceilings)
    return np.asarray(chances)


def _sharpened(chances: Floats, powers: Floats) -> Floats:
    """Chances moved away from an undecided one, as a mean understates what several tracks say."""
    undecided = parameters.UNDECIDED_CHANCE
    for_it = undecided * (chances / undecided) ** powers
    against = (1 - undecided) * ((1 - chances).clip(min=0) / (1 - undecided)) ** powers
    return np.asarray(for_it / (for_it + against))


def group_averaging(codes: Ints, counted: Flags) -> tuple[Ints, Sparse, Ints]:
    """The groups with counted tracks, a (groups, tracks) matrix that averages them, and sizes."""
    rows = np.flatnonzero(counted)
    found, group_of, sizes = np.unique(codes[rows], return_inverse=True, return_counts=True)
    entries = (1 / sizes[group_of]).astype(np.float32), (group_of, rows)
    return found, scipy.sparse.csr_array(entries, (len(found), len(codes))), sizes
