"""Radio stations and journeys."""

from dataclasses import dataclass, field

import numpy as np

from musrec_desktop.errors import UserError
from musrec_desktop.recommend.journey import journey
from musrec_desktop.recommend.linear import top
from musrec_desktop.recommend.radio import Reactions, next_tracks
from musrec_desktop.recommend.ranking import Pick, steps
from musrec_desktop.service.advisor import Advisor, Recommendation
from musrec_desktop.service.wishes import Wishes

_TAG_SEEDS = 40


@dataclass(frozen=True)
class Station:
    name: str
    seed_ids: tuple[int, ...] = ()
    tag: str = ""  # in place of seeds
    wishes: Wishes = field(default_factory=Wishes)
    loved: tuple[int, ...] = ()
    skipped: tuple[int, ...] = ()


def tune_in(
    advisor: Advisor, station: Station, played: list[int], count: int
) -> list[Recommendation]:
    """What follows `played`. A track comes again only when no other is left."""
    fit, wishes = advisor.fit, station.wishes
    seeds = fit.rows_of(station.seed_ids)
    if station.tag:
        strengths = fit.strength(advisor.column_of(station.tag))
        seeds = top(strengths, min(_TAG_SEEDS, max(1, int(np.count_nonzero(strengths)))))
        wishes = wishes._replace(more=(*wishes.more, station.tag))
    reactions = Reactions(fit.rows_of(station.loved), fit.rows_of(station.skipped))
    history = fit.rows_of(played)
    while True:
        mix = advisor.mix(
            seeds, wishes, seeds_may_play=bool(station.tag) or len(history) < len(played)
        )
        mix.follow(history)
        found = next_tracks(
            fit, seeds, reactions, mix, advisor.steering(wishes), np.random.default_rng(), count
        )
        if found or len(history) <= 1:
            return advisor.explain(found)
        history = history[len(history) // 2 :]


def travel(advisor: Advisor, start_id: int, end_id: int, length: int) -> list[Recommendation]:
    """Each track's score and reason are about the one before it."""
    ends = advisor.fit.rows_of([start_id, end_id])
    if len(ends) < 2 or not advisor.fit.placed[ends].all():
        return []
    if start_id == end_id:
        raise UserError("A journey needs two different tracks")
    rows = journey(advisor.fit, int(ends[0]), int(ends[1]), length, advisor.mix(ends, Wishes()))
    first, *rest = advisor.explain([Pick(rows[0], 1.0, rows[0]), *steps(advisor.fit, rows)])
    return [first._replace(why="the start"), *rest]
