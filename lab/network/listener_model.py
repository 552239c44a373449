"""The chance that Last.fm's listeners would give an artist each tag, from the guide's entry.

Few training clips have an artist whom HetRec's listeners tagged much, but thousands of artists have
both tags there and an entry. What is learned from those labels every clip that has an entry.
"""

import numpy as np
from scipy.special import expit

from lab.hetrec import Hetrec
from lab.network.logistic import fit_logistic
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.tags.guide import GuideArtist, find_artist

_LEAST_VOTES = 8
_USUAL_VOTES = 65  # a little under the usual, 71, for the artists whom five or more listeners play
_COMPONENTS = 40  # of the entries' profiles
# For the bias, the logarithm of the artist's votes, the tag's chance, and its part of the profile.
_PRIORS = np.r_[-3, 0.8, 3, 10, np.zeros(_COMPONENTS)]
_PENALTIES = np.r_[0.1, 1, 0.5, 0.05, np.full(_COMPONENTS, 0.3)]


def tagged_entries(hetrec: Hetrec, unseen: set[str], least_votes: int) -> dict[str, GuideArtist]:
    """The guide's entries for HetRec's artists with so many votes, by their ids."""
    return {
        artist: entry
        for artist, votes in hetrec.votes.items()
        if artist not in unseen and votes.total() >= least_votes
        if (entry := find_artist(hetrec.artist_names.get(artist, "")))
    }


def listeners_chances(
    artists: list[GuideArtist | None], hetrec: Hetrec, unseen: set[str]
) -> np.ndarray:
    """Shape (artists, built-in tags), were each tagged as often as usual. `unseen` is not read."""
    tagged, keys = tagged_entries(hetrec, unseen, _LEAST_VOTES), list(built_in_vocabulary())
    credits = [(one,) if one else () for one in [*tagged.values(), *artists]]
    guide, rows = guide_entries(credits, built_in_vocabulary())
    chances, profiles = guide.tags[rows].toarray(), guide.profiles[rows].toarray()
    examples, wanted = slice(len(tagged)), slice(len(tagged), None)
    centred = profiles - profiles[examples].mean(axis=0)
    components = centred @ np.linalg.svd(centred[examples], full_matrices=False).Vh[:_COMPONENTS].T
    fame = np.zeros(len(rows))
    fame[examples] = np.log([hetrec.votes[artist].total() / _USUAL_VOTES for artist in tagged])

    def predicted(tag: int, given: np.ndarray) -> np.ndarray:
        own = chances[:, tag], profiles[:, tag]
        inputs = np.column_stack([np.ones(len(rows)), fame, *own, components])
        return expit(inputs[wanted] @ fit_logistic(inputs[examples], given, _PRIORS, _PENALTIES))

    given = hetrec.tag_matrix(list(tagged), keys) > 0
    return np.column_stack([predicted(tag, own) for tag, own in enumerate(given.T)])
