"""A listing as the user has searched and sorted it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.grouping import Facet, GroupKey, narrowed
from musrec_desktop.library.browse.groups import sort_names
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import QueryError
from musrec_desktop.library.search.sorting import sort_keys
from musrec_desktop.metadata.names import sort_key
from musrec_desktop.mixes.search import query_advice, without_typos
from musrec_desktop.text import counted, fold, span
from musrec_desktop.ui.listings.listing import Card, Listing
from musrec_desktop.ui.routes import Page, Route

_SUMMED_FIELDS = {"duration", "plays"}
Choices = Sequence[frozenset[GroupKey]]


class Sort(NamedTuple):
    column: str
    descending: bool = False


class View(NamedTuple):
    route: Route
    listing: Listing
    shown: Ints  # positions in the listing's ids or cards
    summary: str
    empty: str
    query: str
    sort: Sort | None
    facets: Sequence[Facet] = ()  # for the column browser
    is_narrowed: bool = False  # by a choice in the column browser

    def position_of(self, row: int) -> int:
        """The position in the listing's ids of a row that is shown, or their end."""
        return int(self.shown[row]) if row < len(self.shown) else len(self.listing.ids)


def view_of(
    snapshot: Snapshot,
    route: Route,
    listing: Listing,
    query: str,
    sort: Sort | None,
    choices: Choices = (),
) -> View:
    """`choices` are those in the column browser, or empty if that is not shown."""
    try:
        is_of_tracks = query and (listing.cards is None or listing.searched_by_tracks)
        meant = without_typos(snapshot.search, query) if is_of_tracks else query
        view = _view_of(snapshot, route, listing, meant, sort, choices)
        if meant != query:
            summary = " · ".join(filter(None, [f"Showing “{meant}”", view.summary]))
            return view._replace(summary=summary)
        return view
    except QueryError as error:
        return View(
            route, listing, id_array(), "", f"This search cannot be read\n{error}", query, sort
        )


def _view_of(
    snapshot: Snapshot,
    route: Route,
    listing: Listing,
    query: str,
    sort: Sort | None,
    choices: Choices,
) -> View:
    catalogue = snapshot.catalogue
    lists_all = route.page in (Page.TRACKS, Page.SEARCH)
    advice = "Try fewer words" if lists_all else "Press Enter to search everything"
    empty = f"Nothing matches “{query}”\n{advice}." if query else listing.empty
    if listing.cards is not None:
        shown = _matching_cards(snapshot, listing, query)
        if sort:
            shown = shown[
                _card_order(catalogue, [listing.cards[at] for at in shown.tolist()], sort)
            ]
        summary = f"{len(shown):,} found" if query else listing.subtitle
        return View(route, listing, shown, summary, empty, query, sort)
    shown = np.flatnonzero(np.isin(listing.ids, catalogue.ids))
    rows = catalogue.rows_of(listing.ids)
    facets: list[Facet] = []
    if query and listing.shelves_for_query:
        listing = replace(listing, shelves_above=listing.shelves_for_query(snapshot, query))
    if query or choices:
        matches = snapshot.search(query)
        if choices:
            matches, facets = narrowed(catalogue, matches, choices)
        shown, rows = shown[matches[rows]], rows[matches[rows]]
        if not len(shown) and (advice := query_advice(snapshot.search, query)):
            empty = f"Nothing matches “{query}”\n{advice}"
    if sort:
        rank = np.empty(len(catalogue), np.int64)
        rank[catalogue.order(sort.column)] = np.arange(len(catalogue))
        shown = shown[np.argsort(-rank[rows] if sort.descending else rank[rows])]
    length = span(float(catalogue.numbers["duration"][rows].sum()))
    parts = [listing.subtitle, counted(len(shown), "track"), length] if len(shown) else []
    summary = " · ".join(filter(None, parts))
    return View(route, listing, shown, summary, empty, query, sort, facets, any(choices))


def _matching_cards(snapshot: Snapshot, listing: Listing, query: str) -> Ints:
    cards = listing.cards or []
    if not query:
        return np.arange(len(cards))
    if not listing.searched_by_tracks:
        name = fold(query)
        return np.flatnonzero([name in fold(card.title) for card in cards])
    found = set(snapshot.catalogue.ids[snapshot.search(query)].tolist())
    return np.flatnonzero([not found.isdisjoint(card.ids) for card in cards])


def _card_order(catalogue: Catalogue, cards: list[Card], sort: Sort) -> Ints:
    """The cards' sorted order: by title, or by the sum or maximum of their tracks' values."""
    if sort.column in ("title", "album"):
        keys: NDArray[Any] = np.unique_inverse(_title_keys(catalogue, cards)).inverse_indices
    else:
        name = next(name for name, field in FIELDS.items() if field.key == sort.column)
        if name in catalogue.numbers:
            values = np.nan_to_num(catalogue.numbers[name])
        else:
            values = np.argsort(catalogue.order(sort.column))
        ids = np.fromiter(chain.from_iterable(card.ids for card in cards), np.int64)
        owners = np.repeat(np.arange(len(cards)), [len(card.ids) for card in cards])
        keys, combine = np.zeros(len(cards)), np.add if name in _SUMMED_FIELDS else np.maximum
        found = values[catalogue.rows_of(ids)].astype(float)
        combine.at(keys, owners[np.isin(ids, catalogue.ids)], found)
    return np.argsort(-keys if sort.descending else keys, kind="stable")


def _title_keys(catalogue: Catalogue, cards: list[Card]) -> NDArray[Any]:
    """Albums and artists go by their sort names, and all cards by `sort_key`."""
    if all(card.route.page is Page.ALBUM for card in cards):
        rows = catalogue.rows_of(card.ids[0] for card in cards)
        if len(rows) == len(cards):
            return sort_keys(catalogue, "album")[rows]
    sorted_as = sort_names(catalogue)
    return np.array([sort_key(sorted_as.get(card.title, card.title)) for card in cards], bytes)
