"""Radio stations and journeys."""

from dataclasses import dataclass, field

import numpy as np

from musrec_desktop.errors import UserError
from musrec_desktop.mixes.journey import journey
from musrec_desktop.mixes.playing_time import Length, PlayingTime
from musrec_desktop.mixes.radio import Reactions, next_tracks
from musrec_desktop.mixes.recommender import Recommendation, Recommender, RecommendOptions
from musrec_desktop.mixes.similar import Pick, likeness_to, steps
from musrec_desktop.recommend.linear_algebra import top

_TAG_SEEDS = 40
_MOST_LIKENESS_TO_UNWANTED = 0.6  # in a journey


@dataclass(frozen=True)
class Station:
    name: str
    seed_ids: tuple[int, ...] = ()
    tag: str = ""  # in place of seeds
    options: RecommendOptions = field(default_factory=RecommendOptions)
    loved: tuple[int, ...] = ()
    skipped: tuple[int, ...] = ()


def next_radio_tracks(
    recommender: Recommender, station: Station, played: list[int], length: Length
) -> list[Recommendation]:
    """The tracks that follow `played`. One comes again only when no other is left."""
    model, options = recommender.model, station.options
    seeds = model.rows_of(station.seed_ids)
    if station.tag:
        strengths = model.strength(recommender.column_of(station.tag))
        seeds = top(strengths, min(_TAG_SEEDS, max(1, int(np.count_nonzero(strengths)))))
        options = options._replace(more=(*options.more, station.tag))
    reactions = Reactions(model.rows_of(station.loved), model.rows_of(station.skipped))
    history = model.rows_of(played)
    while True:
        diversity = recommender.diversity(
            seeds, options, seeds_may_play=bool(station.tag) or len(history) < len(played)
        )
        diversity.follow(history)
        found = next_tracks(
            model,
            seeds,
            reactions,
            diversity,
            recommender.steering(options),
            np.random.default_rng(),
            length,
        )
        if found or len(history) <= 1:
            return recommender.explain(found)
        history = history[len(history) // 2 :]


def station_playlist(recommender: Recommender, station: Station) -> list[Recommendation]:
    """The tracks that a station would play first, for the length in its options."""
    options, length = station.options, recommender.length(station.options)
    seeds = recommender.model.rows_of(station.seed_ids)
    allowed = recommender.diversity(seeds, options, seeds_may_play=True).allowed
    if len(seeds) != 1 or not length or not (allowed & recommender.model.placed)[seeds[0]]:
        return next_radio_tracks(recommender, station, [], length)
    if isinstance(length, PlayingTime):
        length.spend(seeds[0])
    else:
        length -= 1
    (first,) = recommender.explain([Pick(seeds[0], 1.0, seeds[0])])
    rest = next_radio_tracks(recommender, station, [first.track.id], length) if length else []
    return [first._replace(why="the start"), *rest]


def plan_journey(
    recommender: Recommender, start_id: int, end_id: int, options: RecommendOptions
) -> list[Recommendation]:
    """The tracks from one to another. Each score and reason is about the track before."""
    ends = recommender.model.rows_of([start_id, end_id])
    if len(ends) < 2 or not recommender.model.placed[ends].all():
        return []
    if start_id == end_id:
        raise UserError("A journey needs two different tracks")
    diversity = recommender.diversity(ends, options)
    unwanted = likeness_to(recommender.model, recommender.model.rows_of(options.away_from))
    diversity.hold_back(unwanted > _MOST_LIKENESS_TO_UNWANTED)
    rows = journey(
        recommender.model,
        int(ends[0]),
        int(ends[1]),
        recommender.length(options),
        diversity,
    )
    first, *rest = recommender.explain(
        [Pick(rows[0], 1.0, rows[0]), *steps(recommender.model, rows)]
    )
    return [first._replace(why="the start"), *rest]
