"""Mixes for the owner's tastes, from what they play, love, skip and rate."""

import time
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.jobs.traits import name_code
from musrec_desktop.library.history import outside_taste
from musrec_desktop.recommend import taste
from musrec_desktop.recommend.ranking import Pick, picks
from musrec_desktop.service.advisor import Advisor, Recommendation
from musrec_desktop.service.wishes import Wishes

EVERYTHING, FORGOTTEN = "All your tastes", "Forgotten favourites"
_FAVOURITE_PLAYS = 3
_FORGOTTEN_SECONDS = 45 * 86_400
_TRACKS_NAMED_BY = 100


class TasteMix(NamedTuple):
    name: str
    picks: list[Pick]

    def explained(self, advisor: Advisor) -> list[Recommendation]:
        found = advisor.explain(self.picks)
        if self.name != FORGOTTEN:
            return found
        return [
            entry._replace(why="a favourite that you have not played lately") for entry in found
        ]


def for_you(advisor: Advisor, length: int, *, only: str | None = None) -> list[TasteMix]:
    """Every mix, or `only` the one of that name. None until something is played, loved or rated."""
    fit, r = advisor.fit, _strengths(advisor)
    tastes = {
        name: rows for name, rows in _named_tastes(advisor, r).items() if only in (None, name)
    }
    disliked, mixes = taste.strongest(fit, -r), []
    if tastes:
        heard = [np.append(liked, disliked) for liked in tastes.values()]
        listeners = np.stack([taste.listener_vector(fit, rows, r[rows]) for rows in heard])
        rankings = np.where(r >= 0, fit.cosines(listeners), np.float32(-np.inf))
        for (name, liked), rows, scores in zip(tastes.items(), heard, rankings, strict=True):
            mix = advisor.mix(id_array(), Wishes())
            mix.rule_out(rows)
            mixes.append(TasteMix(name, picks(fit, mix.take([scores], length), [scores], liked)))
    if only in (None, FORGOTTEN):
        mixes.append(TasteMix(FORGOTTEN, _forgotten(advisor, r, length)))
    return [mix for mix in mixes if mix.picks]


def _strengths(advisor: Advisor) -> Floats:
    """How much each track of the fit is liked, here and on Last.fm."""
    fit = advisor.fit
    plays, skips, opinions, ratings = (
        fit.trait(name).astype(np.float32) for name in ("plays", "skips", "opinion", "rating")
    )
    outside = {name_code(name) or 0: rest for name, *rest in outside_taste(advisor.library)}
    for row in np.flatnonzero(np.isin(fit.trait("song"), list(outside))):
        scrobbles, loved = outside[fit.trait("song")[row]]
        plays[row] = max(plays[row], scrobbles)  # scrobbles include the plays made here
        opinions[row] = opinions[row] or loved
    return taste.strength(plays, skips, opinions, ratings)


def _named_tastes(advisor: Advisor, r: Floats) -> dict[str, Ints]:
    kinds = taste.tastes(advisor.fit, r)
    named = {EVERYTHING: np.concatenate(kinds)} if len(kinds) > 1 else {}
    for rows in kinds:
        ids = advisor.fit.ids[rows[:_TRACKS_NAMED_BY]].tolist()
        tags = [tag.name for tag in advisor.shared_tags(ids, 3)]
        names = [" and ".join(tags[start : start + 2]).capitalize() for start in range(len(tags))]
        named[next((name for name in names if name not in named), f"Mix {len(named) + 1}")] = rows
    return named


def _forgotten(advisor: Advisor, r: Floats, length: int) -> list[Pick]:
    long_ago = advisor.fit.trait("last_played") < time.time() - _FORGOTTEN_SECONDS
    scores = np.where((r >= _FAVOURITE_PLAYS) & long_ago, r, np.float32(-np.inf))
    rows = advisor.mix(id_array(), Wishes()).take([scores], length)
    return [Pick(row, float(r[row]), row) for row in rows]
