"""An artist's top songs."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.mixes.for_you import liking
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.recommend.linear_algebra import unit

_TYPICALITY_PLAYS = 0.2  # so little that it only orders songs which are liked equally


def top_songs(recommender: Recommender, track_ids: Sequence[int], count: int) -> Ints:
    """Ids of the most liked of these tracks, and then the most typical, under the mix rules."""
    model = recommender.model
    if not len(rows := model.rows_of(track_ids)):
        return rows
    points = unit(model.points[rows])
    scores = np.full(len(model.ids), -np.inf, np.float32)
    scores[rows] = liking(recommender)[rows] + _TYPICALITY_PLAYS * points @ points.mean(axis=0)
    diversity = recommender.diversity(rows, RecommendOptions(), seeds_may_play=True)
    chosen = np.array(diversity.take([scores], count), np.int64)
    return model.ids[chosen[np.argsort(-scores[chosen], kind="stable")]]
