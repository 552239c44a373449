"""Mixes for the owner's tastes, from what they play, love, skip and rate."""

import time
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.jobs.traits import name_code
from musrec_desktop.library.history import feelings, outside_taste
from musrec_desktop.recommend import taste
from musrec_desktop.recommend.linear import clusters, top, unit
from musrec_desktop.recommend.ranking import Pick, picks
from musrec_desktop.service.advisor import Advisor, Recommendation
from musrec_desktop.service.wishes import Wishes

FORGOTTEN = "Forgotten favourites"
_MOST_TASTES, _MOST_LIKED = 4, 1000
_FAVOURITE_PLAYS = 3
_FORGOTTEN_SECONDS = 45 * 86_400
_NO_SEEDS = np.empty(0, np.int64)


class TasteMix(NamedTuple):
    name: str
    tracks: list[Recommendation]


def for_you(advisor: Advisor, length: int) -> list[TasteMix]:
    """Empty until something has been played, loved or rated."""
    fit = advisor.fit
    r, last_played = _strengths(advisor)
    liked, disliked = np.flatnonzero((r > 0) & fit.placed), np.flatnonzero(r < 0)
    if not len(liked):
        return []
    liked = liked[top(r[liked], _MOST_LIKED)]
    mixes: dict[str, list[Recommendation]] = {}
    for kind in clusters(fit.points[liked], _MOST_TASTES, alike=0.3):
        heard = np.concatenate([liked[kind], disliked])
        scores = fit.cosines(
            unit(taste.listener_vector(fit.spread, len(fit.ids), fit.points[heard], r[heard]))[None]
        )[0]
        mix = advisor.mix(_NO_SEEDS, Wishes())
        mix.rule_out(np.concatenate([heard[: len(kind)], disliked]))
        found = advisor.explain(picks(fit, mix.take([scores], length), [scores], liked[kind]))
        mixes[_name(advisor, liked[kind], taken=mixes)] = found
    forgotten = (r >= _FAVOURITE_PLAYS) & (last_played < time.time() - _FORGOTTEN_SECONDS)
    rows = advisor.mix(_NO_SEEDS, Wishes()).take(
        [np.where(forgotten, r, np.float32(-np.inf))], length
    )
    mixes[FORGOTTEN] = [
        entry._replace(why="a favourite that you have not played lately")
        for entry in advisor.explain([Pick(row, float(r[row]), row) for row in rows])
    ]
    return [TasteMix(name, tracks) for name, tracks in mixes.items() if tracks]


def _strengths(advisor: Advisor) -> tuple[Floats, Floats]:
    """For each row of the fit: how much it is liked, and when it was last played here."""
    fit = advisor.fit
    own = np.array(feelings(advisor.library), np.float64).reshape(-1, 6)
    own = own[np.isin(own[:, 0], fit.ids)]
    table = np.zeros((5, len(fit.ids)), np.float32)
    table[:, fit.rows_of(own[:, 0].astype(np.int64))] = own[:, 1:].T
    plays, skips, opinions, ratings, last_played = table
    outside = {name_code(name) or 0: rest for name, *rest in outside_taste(advisor.library)}
    for row in np.flatnonzero(np.isin(fit.trait("song"), list(outside))):
        scrobbles, loved = outside[fit.trait("song")[row]]
        plays[row] = max(plays[row], scrobbles)  # scrobbles include the plays made here
        opinions[row] = opinions[row] or loved
    return taste.strength(plays, skips, opinions, ratings), last_played


def _name(advisor: Advisor, rows: Ints, *, taken: Collection[str]) -> str:
    names = [tag.name for tag in advisor.shared_tags(advisor.fit.ids[rows].tolist(), 3)]
    options = [" and ".join(names[start : start + 2]).capitalize() for start in range(len(names))]
    return next((name for name in options if name not in taken), f"Mix {len(taken) + 1}")
