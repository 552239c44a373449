"""Evidence from the rest of a track's album, and less from the rest of its artist's tracks."""

from typing import NamedTuple

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.features import Features
from musrec_desktop.recommend.linear_algebra import has_any, row_sizes, strongest
from musrec_desktop.tags.kinds import tag_kind

_ALBUM_SHARE, _ARTIST_SHARE = 0.4, 0.3
# An album keeps to its genre and its time, far more than to one mood or one singer.
_SHARE_BY_KIND = {"genre": 1, "era": 1, "instrument": 0.4}
_USUAL_SHARE = 0.25
_KNOWN_TAGS_LENT, _LENT_SHARE = 12, 0.7


class GroupMeans(NamedTuple):
    """The mean chances of the built-in tags, for each album or artist with several tracks."""

    codes: Ints  # sorted
    means: Floats

    @classmethod
    def of(cls, codes: Ints, built_in: Floats) -> "GroupMeans":
        found, averaging, sizes = _averaging(codes, has_any(built_in))
        return cls(found[sizes > 1], (averaging[sizes > 1] @ built_in).astype(np.float16))

    def pull(self, codes: Ints, built_in: Floats) -> Floats:
        """From each track towards its group's mean; zeros for a track without one."""
        pull, grouped = np.zeros_like(built_in), np.isin(codes, self.codes) & has_any(built_in)
        pull[grouped] = self.means[self.codes.searchsorted(codes[grouped])] - built_in[grouped]
        return pull

    def joined(self, newer: "GroupMeans") -> "GroupMeans":
        """With the groups that only `newer` has."""
        codes, first = np.unique(np.concatenate([self.codes, newer.codes]), return_index=True)
        return GroupMeans(codes, np.vstack([self.means, newer.means])[first])


def pooled(features: Features, albums: GroupMeans, artists: GroupMeans) -> Floats:
    """The chances of the built-in tags, moved part of the way to the album's and the artist's."""
    own = features.built_in
    pull = _ALBUM_SHARE * albums.pull(features.albums, own)
    pull += _ARTIST_SHARE * artists.pull(features.artists, own)
    keys = features.keys[: own.shape[1]]
    shares = np.array([_SHARE_BY_KIND.get(tag_kind(key), _USUAL_SHARE) for key in keys], "f4")
    return np.asarray(own + shares * pull)


def lent_tags(features: Features) -> Sparse:
    """For each untagged track, the known tags that its album's tagged tracks have in common."""
    tagged = row_sizes(features.tags) > 0
    albums, averaging, sizes = _averaging(features.albums, tagged)
    borrowers = np.flatnonzero(~tagged & np.isin(features.albums, albums))
    lenders, lender_of = np.unique(
        albums.searchsorted(features.albums[borrowers]), return_inverse=True
    )
    common = strongest(averaging[lenders] @ features.tags, _KNOWN_TAGS_LENT)
    # One tagged track says less of an album than nine do.
    shares = (_LENT_SHARE * sizes / (sizes + 1))[lenders[lender_of]].astype(np.float32)
    lending = scipy.sparse.csr_array((shares, (borrowers, lender_of)), (len(tagged), len(lenders)))
    return scipy.sparse.csr_array(lending @ common)


def _averaging(codes: Ints, counted: np.ndarray) -> tuple[Ints, Sparse, Ints]:
    """The groups with counted tracks, a (groups, tracks) matrix that averages them, and sizes."""
    rows = np.flatnonzero(counted)
    found, group_of, sizes = np.unique(codes[rows], return_inverse=True, return_counts=True)
    entries = (1 / sizes[group_of]).astype(np.float32), (group_of, rows)
    return found, scipy.sparse.csr_array(entries, (len(found), len(codes))), sizes
