"""The page of all tags, and that of the examples which a tag was inferred from."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from musrec_desktop.arrays import id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse import groups
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.listing import Card, Listing, Shelf
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.widgets.artwork import Artwork

_EXAMPLES_SHOWN = 20
_ROWS_PER_KIND = 3
_TRACKS_SAMPLED = 2000
_COVERS_CONSIDERED = 12
_KIND_HEADINGS = {
    "genre": "Genres",
    "mood": "Moods",
    "instrument": "Instruments",
    "voice": "Voices",
    "era": "Eras",
    "other": "Other tags",
}


def tags(snapshot: Snapshot, route: Route) -> Listing:
    """Every tag or, if the route names a kind, those of that kind."""
    by_kind = snapshot.derived(tag_cards)
    cards = by_kind.get(route.name) or [card for some in by_kind.values() for card in some]
    shelves = [
        Shelf(
            _KIND_HEADINGS[kind],
            some,
            rows=_ROWS_PER_KIND,
            as_tiles=True,
            more=Route(Page.TAGS, kind),
        )
        for kind, some in by_kind.items()
    ]
    return Listing(
        _KIND_HEADINGS.get(route.name, "Tags"),
        cards=cards,
        subtitle=counted(len(cards), "tag"),
        empty="No tags yet\nThey appear as musrec analyses your music.",
        shelves_above=[] if route.name else shelves,
        only_shelves=True,
        as_tiles=True,
        is_about_tags=True,
    )


def tag_cards(snapshot: Snapshot) -> dict[str, list[Card]]:
    """A card for each tag, grouped by kind, with the commonest tags first."""
    by_kind: dict[str, list[Card]] = {kind: [] for kind in _KIND_HEADINGS}
    if model := snapshot.model:
        counts = model.tag_counts
        columns = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        for column, cover in zip(columns, _cover_tracks(snapshot, columns), strict=True):
            card = tag_card(model, column, cover)
            by_kind[tag_kind(model.keys[column])].append(card)
    return by_kind


def tag_card(model: Model, column: int, cover_ids: tuple[int, ...] = ()) -> Card:
    name, count = model.tag_name(column), counted(int(model.tag_counts[column]), "track")
    return Card(Route(Page.TAG, name), name, count, [], Artwork(cover_ids, "tag", name))


def _cover_tracks(snapshot: Snapshot, columns: list[int]) -> Iterator[tuple[int, ...]]:
    """For each tag, a strong example whose cover to show, avoiding albums already used."""
    model, catalogue = snapshot.model, snapshot.catalogue
    assert model
    rows = np.flatnonzero(np.isin(model.ids, catalogue.ids))[
        :: 1 + len(model.ids) // _TRACKS_SAMPLED
    ]
    ids = model.ids[rows]
    albums = groups.album_name_ranks(catalogue)[catalogue.rows_of(ids)].tolist()
    entries = model.known[rows].maximum(model.inferred[rows]).tocoo()
    order = np.lexsort((-entries.data, entries.col))
    bounds = entries.col[order].searchsorted(np.arange(len(model.keys) + 1)).tolist()
    ranked, uses = entries.row[order].tolist(), Counter[int]()
    for column in columns:
        first, last = bounds[column : column + 2]
        candidates = ranked[first : min(last, first + _COVERS_CONSIDERED)]
        if candidates:
            best = min(candidates, key=lambda row: uses[albums[row]])
            uses[albums[best]] += 1
        yield (int(ids[best]),) if candidates else ()


def tag_examples(snapshot: Snapshot, route: Route) -> Listing:
    recommender, track = snapshot.recommender(), snapshot.catalogue.get(route.ids[0])
    ids = (
        recommender.tag_examples(track, route.name, _EXAMPLES_SHOWN)
        if recommender and track
        else []
    )
    return Listing(
        f"Why “{route.name}”?",
        id_array(ids),
        shows_covers=True,
        subtitle="The most similar tracks that are known to have it",
        empty=(
            "No examples in your library\nNo other track of yours has this tag; the built-in "
            "network inferred it."
        ),
    )
