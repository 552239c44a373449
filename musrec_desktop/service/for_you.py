"""Mixes for the owner's tastes, from what they play, love, skip and rate."""

import time
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.jobs.traits import name_code
from musrec_desktop.library.history import lastfm_history
from musrec_desktop.recommend.playlists import taste
from musrec_desktop.recommend.playlists.similar import Pick, picks
from musrec_desktop.service.recommender import Recommendation, Recommender, RecommendOptions

EVERYTHING, FORGOTTEN = "All your tastes", "Forgotten favourites"
_FAVOURITE_PLAYS = 3
_FORGOTTEN_SECONDS = 45 * 86_400
_TRACKS_NAMED_BY = 100


class TasteMix(NamedTuple):
    name: str
    picks: list[Pick]

    def explained(self, recommender: Recommender) -> list[Recommendation]:
        found = recommender.explain(self.picks)
        if self.name != FORGOTTEN:
            return found
        return [
            entry._replace(why="a favourite that you have not played lately") for entry in found
        ]


def for_you(recommender: Recommender, length: int, *, only: str | None = None) -> list[TasteMix]:
    """Every mix, or `only` the one of that name. None until something is played, loved or rated."""
    model, r = recommender.model, _strengths(recommender)
    tastes = {
        name: rows for name, rows in _named_tastes(recommender, r).items() if only in (None, name)
    }
    disliked, mixes = taste.strongest(model, -r), []
    if tastes:
        rated = [np.append(liked, disliked) for liked in tastes.values()]
        listeners = np.stack([taste.listener_vector(model, rows, r[rows]) for rows in rated])
        rankings = np.where(r >= 0, model.cosines(listeners), np.float32(-np.inf))
        for (name, liked), rows, scores in zip(tastes.items(), rated, rankings, strict=True):
            diversity = recommender.diversity(id_array(), RecommendOptions())
            diversity.rule_out(rows)
            mixes.append(
                TasteMix(name, picks(model, diversity.take([scores], length), [scores], liked))
            )
    if only in (None, FORGOTTEN):
        mixes.append(TasteMix(FORGOTTEN, _forgotten(recommender, r, length)))
    return [mix for mix in mixes if mix.picks]


def _strengths(recommender: Recommender) -> Floats:
    """How much each track of the model is liked, here and on Last.fm."""
    model = recommender.model
    plays, skips, opinions, ratings = (
        model.trait(name).astype(np.float32) for name in ("plays", "skips", "opinion", "rating")
    )
    outside = {name_code(name) or 0: rest for name, *rest in lastfm_history(recommender.library)}
    for row in np.flatnonzero(np.isin(model.trait("song"), list(outside))):
        scrobbles, loved = outside[model.trait("song")[row]]
        plays[row] = max(plays[row], scrobbles)  # scrobbles include the plays made here
        opinions[row] = opinions[row] or loved
    return taste.strength(plays, skips, opinions, ratings)


def _named_tastes(recommender: Recommender, r: Floats) -> dict[str, Ints]:
    kinds = taste.tastes(recommender.model, r)
    named = {EVERYTHING: np.concatenate(kinds)} if len(kinds) > 1 else {}
    for rows in kinds:
        ids = recommender.model.ids[rows[:_TRACKS_NAMED_BY]].tolist()
        tags = [tag.name for tag in recommender.shared_tags(ids, 3)]
        names = [" and ".join(tags[start : start + 2]).capitalize() for start in range(len(tags))]
        named[next((name for name in names if name not in named), f"Mix {len(named) + 1}")] = rows
    return named


def _forgotten(recommender: Recommender, r: Floats, length: int) -> list[Pick]:
    long_ago = recommender.model.trait("last_played") < time.time() - _FORGOTTEN_SECONDS
    scores = np.where((r >= _FAVOURITE_PLAYS) & long_ago, r, np.float32(-np.inf))
    rows = recommender.diversity(id_array(), RecommendOptions()).take([scores], length)
    return [Pick(row, float(r[row]), row) for row in rows]
