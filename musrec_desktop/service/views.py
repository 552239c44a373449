"""A place as the user has searched and sorted it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.service import browsing, discovery
from musrec_desktop.service.places import Card, Listing, Route
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.text import counted, fold, span

_LISTINGS: dict[str, Callable[[Snapshot, Route], Listing]] = {
    "tracks": browsing.tracks,
    "albums": browsing.albums,
    "album": browsing.album,
    "artists": browsing.artists,
    "artist": browsing.artist,
    "tags": browsing.tags,
    "tag": browsing.tag,
    "teachers": browsing.tag_examples,
    "chosen": browsing.chosen,
    "untagged": browsing.untagged,
    "loved": browsing.loved,
    "history": browsing.history,
    "playlists": browsing.playlists,
    "playlist": browsing.playlist,
    "similar": discovery.similar,
    "journey": discovery.journey,
    "mixes": discovery.mixes,
    "mix": discovery.mix,
}


class Sort(NamedTuple):
    column: str
    descending: bool = False


class View(NamedTuple):
    route: Route
    listing: Listing
    shown: Ints  # positions in the listing's ids or cards
    summary: str
    empty: str


def listing_of(snapshot: Snapshot, route: Route) -> Listing:
    return _LISTINGS[route.kind](snapshot, route)


def view_of(
    snapshot: Snapshot, route: Route, listing: Listing, query: str, sort: Sort | None
) -> View:
    catalogue = snapshot.catalogue
    empty = f"Nothing matches “{query}”\nTry fewer words." if query else listing.empty
    if listing.cards is not None:
        shown = _matching_cards(snapshot, route, listing.cards, query)
        return View(route, listing, shown, listing.subtitle, empty)
    shown = np.flatnonzero(np.isin(listing.ids, catalogue.ids))
    rows = catalogue.rows_of(listing.ids)
    if query:
        matches = snapshot.search(query)[rows]
        shown, rows = shown[matches], rows[matches]
    if sort:
        rank = np.empty(len(catalogue), np.int64)
        rank[catalogue.order(sort.column)] = np.arange(len(catalogue))
        shown = shown[np.argsort(-rank[rows] if sort.descending else rank[rows])]
    length = span(float(catalogue.numbers["duration"][rows].sum()))
    parts = [listing.subtitle, counted(len(shown), "track"), length] if len(shown) else []
    return View(route, listing, shown, " · ".join(filter(None, parts)), empty)


def _matching_cards(snapshot: Snapshot, route: Route, cards: list[Card], query: str) -> Ints:
    """Albums and artists match by any of their tracks, and the rest by name."""
    if not query:
        return np.arange(len(cards))
    if route.kind not in ("albums", "artists"):
        name = fold(query)
        return np.flatnonzero([name in fold(card.title) for card in cards])
    found = set(snapshot.catalogue.ids[snapshot.search(query)].tolist())
    return np.flatnonzero([not found.isdisjoint(card.ids) for card in cards])
