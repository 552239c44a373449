"""An endless list that stays near where it began, and heeds skips and loves."""

from dataclasses import dataclass

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.mixes.contrast import without_clashes
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.playing_time import Length, track_count
from musrec_desktop.mixes.similar import Pick, kinds_of, mean_vectors, picks, placed, similarities
from musrec_desktop.mixes.steering import Steering, steer
from musrec_desktop.recommend.linear_algebra import top
from musrec_desktop.recommend.model import Model

_LOVE_PULL = 0.4
_SKIP_PUSH = 0.7
_REACTIONS_HEEDED = 5  # the latest loves, and as many skips
_NOISE = 0.2  # as a share of the best score, like the next
_SKIPPED_ARTIST_PENALTY = 0.3
_POOL_SHARE = 0.04  # of the library, from which the next tracks are drawn
_LARGEST_POOL = 100


@dataclass(frozen=True)
class Reactions:
    loved: Ints
    skipped: Ints


def next_tracks(
    model: Model,
    seeds: Ints,
    reactions: Reactions,
    diversity: DiversityFilter,
    steering: Steering,
    rng: np.random.Generator,
    length: Length,
) -> list[Pick]:
    """The station's next picks. Likeness is to the seeds, so that the station cannot drift."""
    if not len(seeds := placed(model, seeds)):
        return []
    kinds, count = kinds_of(model, seeds), track_count(length)
    kinds = [kinds[at] for at in rng.permutation(len(kinds))[:count]]
    anchors = mean_vectors(model, kinds)
    # Rocchio's feedback: towards what was loved, and away from what was skipped.
    pull, push = (_offset(model, rows, anchors) for rows in (reactions.loved, reactions.skipped))
    anchors += _LOVE_PULL * pull - _SKIP_PUSH * push
    artists = model.trait("artist")
    skipped_artists = np.isin(artists, artists[reactions.skipped[-_REACTIONS_HEEDED:]])
    rankings = [
        steer(model, without_clashes(model, kind, scores), steering)
        for kind, scores in zip(kinds, similarities(model, anchors), strict=True)
    ]
    shuffled = [
        _shuffled(
            scores - _SKIPPED_ARTIST_PENALTY * abs(scores.max()) * skipped_artists,
            diversity,
            count,
            rng,
        )
        for scores in rankings
    ]
    return picks(model, diversity.take(shuffled, length), rankings, seeds)


def _shuffled(
    scores: Floats, diversity: DiversityFilter, count: int, rng: np.random.Generator
) -> Floats:
    """The scores with chance added among the best, so that no two evenings are alike."""
    pool_size = min(_LARGEST_POOL, round(_POOL_SHARE * len(scores))) + count
    pool = top(np.where(diversity.allowed, scores, -np.inf), pool_size)
    luck = rng.standard_normal(len(pool), np.float32)
    shuffled = scores.copy()
    shuffled[pool] += _NOISE * abs(scores.max()) * (luck - luck.min())
    return shuffled


def _offset(model: Model, rows: Ints, anchors: Floats) -> Floats:
    rows = placed(model, rows)[-_REACTIONS_HEEDED:]
    return model.dense(rows).mean(axis=0) - anchors if len(rows) else np.zeros_like(anchors)
