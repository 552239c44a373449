"""A blind listening test of the methods, after chapter 9 of the thesis."""

import random
from collections import Counter
from statistics import fmean
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.history.listening import Rating, all_ratings
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.recommend.method_names import METHODS
from musrec_desktop.recommend.refit import current_model

SAMPLE_SECONDS = 30
TRACKS_RATED = 5
BEST_RATING = 5
_SEEDS_TRIED = 20


class Round(NamedTuple):
    method: str  # hidden from the listener
    seed: Track
    tracks: list[Track]


class Result(NamedTuple):
    method: str
    ratings: int
    quality: float  # the mean rating
    novelty: float  # the share of tracks that the listener did not know

    @property
    def cells(self) -> list[str]:
        return [
            METHODS[self.method],
            str(self.ratings),
            f"{self.quality:.1f}",
            f"{self.novelty:.0%}",
        ]


RESULT_TITLES = ["Method", "Ratings", f"Quality (1 to {BEST_RATING})", "New to you"]


def new_round(library: Library) -> Round:
    """A round of one of the least rated methods. It is slow if that method must be fitted."""
    rated = Counter(rating.method for rating in all_ratings(library))
    method = min(METHODS, key=lambda name: rated[name] // (2 * TRACKS_RATED) + random.random())
    model = current_model(library, method)
    ids = model.ids[model.trait("playable") & model.trait("analysed")].tolist()
    for seed in tracks_by_id(library, random.sample(ids, min(len(ids), _SEEDS_TRIED))):
        found = Recommender(library, model).similar(
            [seed.id], RecommendOptions(length=TRACKS_RATED)
        )
        if len(found) == TRACKS_RATED:
            return Round(
                method, seed, random.sample([entry.track for entry in found], TRACKS_RATED)
            )
    raise UserError(f"A blind test needs at least {TRACKS_RATED + 1} different analysed songs")


def sample_start(track: Track) -> float:
    """Where the track's sample starts, in seconds."""
    return max(0, (track.duration - SAMPLE_SECONDS) / 2)


def results(library: Library) -> list[Result]:
    """Each rated method's result, best first."""
    ratings = all_ratings(library)
    found = (
        _result(method, [one for one in ratings if one.method == method])
        for method in {one.method for one in ratings}
    )
    return sorted(found, key=lambda result: (-result.quality, result.method))


def _result(method: str, ratings: list[Rating]) -> Result:
    return Result(
        method,
        len(ratings),
        fmean(one.rating for one in ratings),
        fmean(not one.knew for one in ratings),
    )
