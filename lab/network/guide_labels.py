"""The artist guide's labels for the training clips. They are model-labelled."""

import zlib
from collections import Counter

import numpy as np
from scipy.special import logit

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.listener_model import listeners_chances, tagged_entries
from lab.network.logistic import fit_logistic, with_bias
from musrec_desktop.metadata.names import first_credit
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.tags.guide import GuideArtist, all_artists, find_artist
from musrec_desktop.tags.guide_matching import match_credit
from musrec_desktop.tags.guide_vocabulary import broad_genres

FOLDS = 5
WELL_TAGGED = 30  # votes, from which a tag that listeners never gave is taken not to fit
_ODDS_PRIOR = np.array([1.0, 0]), np.array([1e6, 1])  # the slope stays 1, and only the bias moves
_ODDS_RANGE = 0.2, 2  # any more would make a merely implied genre look sure
_MOST_REWEIGHTED = 4  # times, either way
_CATALOGUE = "allmusic"  # the source whose clips are drawn from all commercial releases


def guide_artist(clip: Clip, hetrec: Hetrec) -> GuideArtist | None:
    names = clip.artist, first_credit(clip.artist), hetrec.artist_names.get(clip.hetrec_id, "")
    return next((one for name in names if name for one in match_credit(name).artists), None)


def without_artists(clips: list[Clip], hetrec: Hetrec, unseen: set[str]) -> list[Clip]:
    """The clips less those by HetRec's artists in `unseen`, however a clip spells the name."""
    entries = {find_artist(hetrec.artist_names[artist]) for artist in unseen} - {None}
    return [clip for clip in clips if guide_artist(clip, hetrec) not in entries]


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
        self.in_catalogue = np.array([clip.source == _CATALOGUE for clip in clips])
        vocabulary, unknown = built_in_vocabulary(), np.where(self.known, 0, np.nan)[:, None]
        count = len(vocabulary)
        guide, rows = guide_entries([(one,) if one else () for one in self.artists], vocabulary)
        self.chances = unknown + guide.tags[rows, :count].toarray()
        self.agreement = unknown + listeners_chances(self.artists, hetrec, unseen)

    def library_weights(self) -> np.ndarray:
        """Weights that make the clips more like a collection of records.

        Half goes to a cross-section of commercial releases, as most other clips are free music or
        examples of one genre. The other half goes by genre.
        """
        by_genre, commercial = self._by_genre(), self.known * self.weights * self.in_catalogue
        return (by_genre + commercial * by_genre.sum() / commercial.sum()) / 2

    def _by_genre(self) -> np.ndarray:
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
    both, vocabulary = tagged_entries(hetrec, unseen, WELL_TAGGED), dict.fromkeys(keys, "")
    guide, rows = guide_entries([(entry,) for entry in both.values()], vocabulary)
    chances = guide.tags[rows, : len(keys)].toarray()
    given = hetrec.tag_matrix(list(both), keys) > 0
    shifts = [
        fit_logistic(with_bias(logit(own[own > 0.3])), said[own > 0.3], *_ODDS_PRIOR)[1]
        for own, said in zip(chances.T, given.T, strict=True)
    ]
    return np.exp(shifts).clip(*_ODDS_RANGE)


def _main_genre(artist: GuideArtist) -> str:
    return broad_genres().get(artist.tags[0], artist.tags)[0]
