"""The artist guide's labels for the training clips. They are model-labelled."""

import zlib
from collections import Counter

import numpy as np
from scipy.special import expit, logit

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.factors import with_bias
from lab.network.logistic import fit_logistic
from musrec_desktop.metadata.names import first_credit
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.tags.guide import GuideArtist, all_artists, find_artist
from musrec_desktop.tags.guide_vocabulary import broad_genres

FOLDS = 5
WELL_TAGGED = 30  # votes, from which a tag that listeners never gave is taken not to fit
# Of a tag's agreement: the logit's bias, and its weights on the tag's chance and the profile's.
_USUAL_AGREEMENT, _AGREEMENT_PENALTIES = np.array([-3.5, 3, 10]), np.array([0.3, 0.5, 0.05])
_ODDS_PRIOR = np.array([1.0, 0]), np.array([1e6, 1])  # the slope stays 1, and only the bias moves
_ODDS_RANGE = 0.2, 2  # any more would make a merely implied genre look sure
_MOST_REWEIGHTED = 4  # times, either way


def guide_artist(clip: Clip, hetrec: Hetrec) -> GuideArtist | None:
    names = clip.artist, first_credit(clip.artist), hetrec.artist_names.get(clip.hetrec_id, "")
    return next(filter(None, map(find_artist, filter(None, names))), None)


class GuideLabels:
    """Arrays have a row for each clip, and NaN where the guide lacks its artist."""

    def __init__(self, clips: list[Clip], hetrec: Hetrec, unseen: set[str]) -> None:
        """HetRec's tags for the artists in `unseen` are not read."""
        self.artists = [guide_artist(clip, hetrec) for clip in clips]
        self.known = np.array([artist is not None for artist in self.artists])
        names = [
            artist.name if artist else clip.hetrec_id or clip.artist or clip.path.name
            for clip, artist in zip(clips, self.artists, strict=True)
        ]
        self.folds = np.array([zlib.crc32(name.encode()) % FOLDS for name in names])
        # An artist with many clips must not outvote one with few.
        self.weights = np.array(list(map(Counter(names).get, names))) ** -0.5
        chances, profiles = _chances_and_profiles(self.artists)
        self.chances = np.where(self.known[:, None], chances, np.nan)
        self.agreement = self.chances * 0 + _agreement(chances, profiles, hetrec, unseen)

    def library_weights(self) -> np.ndarray:
        """Weights that give the clips the broad genres of the guide's best-known artists."""
        wanted = Counter(_main_genre(artist) for artist in all_artists() if artist.similar)
        genres = [artist and _main_genre(artist) for artist in self.artists]
        found = Counter[str | None]()
        for genre, weight in zip(genres, self.weights * self.known, strict=True):
            found[genre] += weight
        scale = found.total() / wanted.total()
        ratios = np.array([scale * wanted[genre] / max(1, found[genre]) for genre in genres])
        return self.known * self.weights * ratios.clip(1 / _MOST_REWEIGHTED, _MOST_REWEIGHTED)


def listeners_odds(hetrec: Hetrec, unseen: set[str], keys: list[str]) -> np.ndarray:
    """For each tag, the factor on the odds of the guide's chance that best predicts listeners."""
    both, vocabulary = _well_tagged(hetrec, unseen), dict.fromkeys(keys, "")
    guide, rows = guide_entries([(entry,) for entry in both.values()], vocabulary)
    chances = guide.tags[rows, : len(keys)].toarray()
    given = hetrec.tag_matrix(list(both), keys) > 0
    shifts = [
        fit_logistic(with_bias(logit(own[own > 0.3])), said[own > 0.3], *_ODDS_PRIOR)[1]
        for own, said in zip(chances.T, given.T, strict=True)
    ]
    return np.exp(shifts).clip(*_ODDS_RANGE)


def _well_tagged(hetrec: Hetrec, unseen: set[str]) -> dict[str, GuideArtist]:
    """The guide's entries for HetRec's well-tagged artists, by their ids."""
    return {
        artist: entry
        for artist, votes in hetrec.votes.items()
        if artist not in unseen and votes.total() >= WELL_TAGGED
        if (entry := find_artist(hetrec.artist_names.get(artist, "")))
    }


def _main_genre(artist: GuideArtist) -> str:
    return broad_genres().get(artist.tags[0], artist.tags)[0]


def _chances_and_profiles(artists: list[GuideArtist | None]) -> tuple[np.ndarray, np.ndarray]:
    """Of the built-in tags, as the product has them: each (artists, built-in)."""
    credits, count = [(one,) if one else () for one in artists], len(built_in_vocabulary())
    guide, rows = guide_entries(credits, built_in_vocabulary())
    return guide.tags[rows, :count].toarray(), guide.profiles[rows, :count].toarray()


def _agreement(
    chances: np.ndarray, profiles: np.ndarray, hetrec: Hetrec, unseen: set[str]
) -> np.ndarray:
    """The chance that listeners would give each tag, were the artist well tagged on Last.fm.

    It is learned from the artists who are, and whom the guide has too. Stray votes, which any
    artist gets, do not count.
    """
    both = _well_tagged(hetrec, unseen)
    given = hetrec.tag_matrix(list(both), list(built_in_vocabulary())) > 0
    examples = np.stack([given * 0 + 1, *_chances_and_profiles(list(both.values()))], axis=2)
    weights = [
        fit_logistic(examples[:, tag], given[:, tag], _USUAL_AGREEMENT, _AGREEMENT_PENALTIES)
        for tag in range(given.shape[1])
    ]
    logits = (np.stack([chances * 0 + 1, chances, profiles], axis=2) * weights).sum(axis=2)
    strays = expit(np.array(weights)[:, 0])
    return ((expit(logits) - strays) / (1 - strays)).clip(0)
