"""The page of search results: artists, albums, tags and playlists above the tracks."""

import numpy as np

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.grouping import best_first
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.name_index import NameIndex
from musrec_desktop.library.search.query import Term, parse_query
from musrec_desktop.mixes.search import tags_called
from musrec_desktop.ui.listings.cards import GroupIndex
from musrec_desktop.ui.listings.described import smart_playlist_card
from musrec_desktop.ui.listings.library import playlist_card
from musrec_desktop.ui.listings.listing import Card, Listing, Shelf
from musrec_desktop.ui.listings.tags import tag_card
from musrec_desktop.ui.routes import Page, Route

_CARDS_SHOWN = 12
_MAX_TRACKS_GROUPED_AT_ONCE = 2000  # grouping more would hold up the tracks


def search(snapshot: Snapshot, _: Route) -> Listing:
    catalogue = snapshot.catalogue
    return Listing(
        "Search",
        catalogue.ids[catalogue.order()],
        tracks_title="Tracks",
        shelves_for_query=_shelves,
    )


def name_index(catalogue: Catalogue, page: Page) -> NameIndex:
    """The names of all artists, or of all albums, which are found by their artist too."""
    groups = GroupIndex.of(catalogue, page).groups
    return NameIndex([one.name for one in groups], [one.artist for one in groups])


def _shelves(snapshot: Snapshot, query: str) -> list[Shelf]:
    words = _plain_words(query)
    found = {
        "Artists": _group_cards(snapshot, Page.ARTIST, query, words),
        "Albums": _group_cards(snapshot, Page.ALBUM, query, words),
        "Tags": _tag_cards(snapshot, " ".join(words)) if words else [],
        "Playlists": _playlist_cards(snapshot, words) if words else [],
    }
    more = {"Artists": Page.ARTISTS, "Albums": Page.ALBUMS, "Tags": Page.TAGS}
    return [
        Shelf(title, cards, as_tiles=True, more=Route(more.get(title, Page.PLAYLISTS), query=query))
        for title, cards in found.items()
        if cards
    ]


def _plain_words(query: str) -> list[str]:
    """The query's words, or none if it has a field, an exclusion or alternatives."""
    alternatives = parse_query(query).alternatives
    parts = alternatives[0] if len(alternatives) == 1 else ()
    plain = [one for one in parts if isinstance(one, Term) and not (one.prefix or one.excluded)]
    return " ".join(term.value for term in plain).split() if len(plain) == len(parts) else []


def _group_cards(snapshot: Snapshot, page: Page, query: str, words: list[str]) -> list[Card]:
    """The groups with these words in their names or, without words, the most matching tracks."""
    catalogue = snapshot.catalogue
    if len(catalogue) > _MAX_TRACKS_GROUPED_AT_ONCE and not catalogue.has_derived(name_index, page):
        return []  # the page is shown again once the snapshot is prepared
    index = GroupIndex.of(catalogue, page)
    grouping = index.grouping
    if words:
        fit, plays = catalogue.derived(name_index, page).scores(words), catalogue.numbers["plays"]
        # Of those that fit equally, the largest and most played come first.
        scores = fit * (1 - 0.1 / np.log(2 + grouping.sizes + grouping.totals(plays)))
    else:
        scores = np.asarray(grouping.totals(snapshot.search(query)))
    return [index.cards[at] for at in best_first(scores, _CARDS_SHOWN)]


def _tag_cards(snapshot: Snapshot, text: str) -> list[Card]:
    if not (model := snapshot.model):
        return []
    columns, scores = tags_called(model, text), np.zeros(len(model.keys))
    scores[columns] = model.tag_counts[columns] if columns else 0
    if key := snapshot.tag_key(text):
        scores[model.keys.index(key)] *= len(model.ids) + 1
    return [tag_card(model, column) for column in best_first(scores, _CARDS_SHOWN)]


def _playlist_cards(snapshot: Snapshot, words: list[str]) -> list[Card]:
    stored, smart = snapshot.playlists, snapshot.smart_playlists
    names = [*(one.name for one in stored), *(one.name for one in smart)]
    return [
        playlist_card(snapshot, stored[at])
        if at < len(stored)
        else smart_playlist_card(snapshot, smart[at - len(stored)])
        for at in best_first(NameIndex(names).scores(words), _CARDS_SHOWN)
    ]
