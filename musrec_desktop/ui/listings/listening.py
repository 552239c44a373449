"""What the page Your listening shows for a period, and the mixes that each part leads to."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.history.statistics import (
    Listening,
    Period,
    Plays,
    dated_plays,
    listening_in,
    unheard_count,
)
from musrec_desktop.library.browse.grouping import best_first
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.text import counted, span
from musrec_desktop.ui.listings.cards import GroupIndex, collage, track_cards
from musrec_desktop.ui.listings.listing import Card, Shelf
from musrec_desktop.ui.listings.map_colours import leading_tags
from musrec_desktop.ui.routes import Page, Route

_CARDS_SHOWN = 12
_TOP_TRACKS_LISTED = 50
_SEEDS = 20
_GENRES_CHARTED = 6


class Taste(NamedTuple):
    """How the top genres' shares of the plays moved. The last column is of all other genres."""

    names: list[str]
    shares: Floats  # shaped (steps, names + 1)
    mixes: list[Route]  # one for each name


class ListeningReport(NamedTuple):
    period: Period
    months: list[Period]  # from the first play to the last
    listening: Listening
    figures: list[tuple[str, str]]  # each a number, and what it counts
    shelves: list[Shelf]
    taste: Taste
    mix: Route  # like all that was played in the period
    unheard: int
    track_count: int
    unheard_mix: Route


def period_route(period: Period) -> Route:
    return Route(Page.LISTENING, ids=period if period.year else ())


def all_time_report(snapshot: Snapshot) -> ListeningReport:
    return _report(snapshot, Period())


def listening_report(snapshot: Snapshot, route: Route) -> ListeningReport:
    return _report(snapshot, Period(*route.ids)) if route.ids else snapshot.derived(all_time_report)


def _report(snapshot: Snapshot, period: Period) -> ListeningReport:
    catalogue, every_play = snapshot.catalogue, snapshot.derived(_plays)
    listening = listening_in(catalogue, every_play, period)
    counts, when = listening.counts, f"of {period}"
    top_rows = np.array(best_first(counts, _TOP_TRACKS_LISTED), np.int64)
    top_ids = tuple(catalogue.ids[top_rows].tolist())
    tracks = [
        card._replace(reason=_plays_text(plays))
        for card, plays in zip(
            track_cards(Route(Page.LISTENING), catalogue.select(top_ids), _CARDS_SHOWN),
            counts[top_rows],
            strict=False,
        )
    ]
    genres, taste = _genres(snapshot, listening, when)
    genre_seeds = tuple(one for card in genres for one in card.route.ids[:3])[:_SEEDS]
    shelves = [
        _group_shelf(snapshot, Page.ARTIST, counts, when),
        _group_shelf(snapshot, Page.ALBUM, counts, when),
        _shelf(
            "tracks", tracks, Route(Page.CHOSEN, f"Your top tracks {when}", top_ids), tiles=True
        ),
        _shelf("genres", genres, _like(f"your top genres {when}", genre_seeds), tiles=True),
    ]
    artists = GroupIndex.of(catalogue, Page.ARTIST).grouping.totals(counts)
    numbers = {
        "play": round(float(counts.sum())),
        "artist": int(np.count_nonzero(artists)),
        "track": int(np.count_nonzero(counts)),
    }
    figures = [(f"{number:,}", noun + "s" * (number != 1)) for noun, number in numbers.items()]
    figures.insert(1, (span(listening.seconds), "of music"))
    seeds = top_ids[:_SEEDS]
    return ListeningReport(
        period,
        every_play.months(),
        listening,
        figures,
        shelves,
        taste,
        _like(f"your music {when}", seeds),
        unheard_count(catalogue),
        len(catalogue),
        _like(f"your music {when}, but unheard", seeds, RecommendOptions(only="plays:0")),
    )


def _plays(snapshot: Snapshot) -> Plays:
    return dated_plays(snapshot.library, snapshot.catalogue)


def _leading_genres(snapshot: Snapshot) -> Ints:
    """For each played row of the catalogue, the model's column of its main genre; else -1."""
    catalogue, found = snapshot.catalogue, np.full(len(snapshot.catalogue), -1)
    if snapshot.model:
        rows = np.flatnonzero(catalogue.numbers["plays"])
        found[rows] = leading_tags(snapshot.model, catalogue.ids[rows], "genre")
    return found


def _group_shelf(snapshot: Snapshot, page: Page, counts: Floats, when: str) -> Shelf:
    """The top artists or albums. Their mix starts from the most played track of each."""
    catalogue, index = snapshot.catalogue, GroupIndex.of(snapshot.catalogue, page)
    totals, cards, seeds = index.grouping.totals(counts), [], []
    for at in best_first(totals, _CARDS_SHOWN):
        card = index.cards[at]
        seeds.append(card.ids[counts[catalogue.rows_of(card.ids)].argmax()])
        plays = _plays_text(totals[at])
        cards.append(
            card._replace(subtitle=plays)
            if page is Page.ARTIST
            else card._replace(subtitle=index.groups[at].artist, reason=plays)
        )
    return _shelf(f"{page}s", cards, _like(f"your top {page}s {when}", tuple(seeds)))


def _genres(snapshot: Snapshot, listening: Listening, when: str) -> tuple[list[Card], Taste]:
    """Cards for the top genres, each of which opens a mix, and the chart of the first few."""
    catalogue, model, counts = snapshot.catalogue, snapshot.model, listening.counts
    leading = snapshot.derived(_leading_genres)
    rows = np.flatnonzero((counts > 0) & (leading >= 0))
    totals, cards = np.bincount(leading[rows], counts[rows]), []
    classes = np.full(len(catalogue), min(_GENRES_CHARTED, np.count_nonzero(totals)))
    for rank, column in enumerate(best_first(totals, _CARDS_SHOWN)):
        assert model
        name, own = model.tag_name(column), rows[leading[rows] == column]
        seeds = catalogue.ids[own[best_first(counts[own], _SEEDS)]].tolist()
        route = _like(f"your {name} {when}", tuple(seeds), RecommendOptions(more=(name,)))
        subtitle = f"{_plays_text(totals[column])} · {totals[column] / counts.sum():.0%}"
        cards.append(Card(route, name, subtitle, [], collage(catalogue, seeds, "tag", name)))
        classes[own] = min(rank, _GENRES_CHARTED)
    charted = cards[:_GENRES_CHARTED]
    shares = listening.shares_by_step(classes, len(charted) + 1)
    return cards, Taste([one.title for one in charted], shares, [one.route for one in charted])


def _shelf(noun: str, cards: list[Card], mix: Route, *, tiles: bool = False) -> Shelf:
    rows = 2 if tiles else 1
    return Shelf(f"Top {noun}", cards, rows=rows, as_tiles=tiles, more=mix, more_title="Make a mix")


def _like(name: str, seeds: tuple[int, ...], options: RecommendOptions | None = None) -> Route:
    return Route(Page.SIMILAR, name, seeds, options or RecommendOptions())


def _plays_text(plays: float) -> str:
    return counted(max(1, round(plays)), "play")
