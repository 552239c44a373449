"""The page of one tag or genre: its artists, albums and styles, and then its tracks."""

from functools import partial
from itertools import islice

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.grouping import best_first
from musrec_desktop.mixes.search import by_catalogue_row
from musrec_desktop.mixes.stations import Station
from musrec_desktop.recommend.linear_algebra import column_values
from musrec_desktop.recommend.model import LIKELY, Model
from musrec_desktop.tags.guide_vocabulary import broad_genres, is_broad_genre
from musrec_desktop.tags.kinds import is_narrower, tag_kind
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.cards import GroupIndex, collage
from musrec_desktop.ui.listings.listing import Banner, Card, Listing, Shelf
from musrec_desktop.ui.listings.tags import tag_card
from musrec_desktop.ui.routes import Page, Route

_NO_TRACKS = "No track has this tag"
_CARDS_SHOWN = 12
_MIN_SHARE_OF_GROUP = 0.25  # of an artist's or album's tracks, that must have the tag
_MIN_SHARE_OF_STYLE = 0.6  # of an unknown style's tracks, that must have the genre
_TRACKS_SAMPLED = 400
_TAGS_CONSIDERED = 300  # the commonest among the tracks, from which styles are taken
_GROUPS = {Page.TAG_ARTISTS: (Page.ARTIST, "artist"), Page.TAG_ALBUMS: (Page.ALBUM, "album")}


def tag(snapshot: Snapshot, route: Route) -> Listing:
    catalogue, model, key = snapshot.catalogue, snapshot.model, snapshot.tag_key(route.name)
    if not model or not key:
        return Listing(route.name, empty=_NO_TRACKS)
    known, strengths = _strengths(snapshot, model, key)
    rows = catalogue.order()[strengths[catalogue.order()] > 0]
    rows = rows[np.argsort(-strengths[rows], kind="stable")]
    ids, is_genre = catalogue.ids[rows], tag_kind(key) == "genre"
    shelves = [
        Shelf(
            f"{noun.title()}s",
            _group_cards(snapshot, page, strengths, _CARDS_SHOWN),
            more=Route(more, route.name),
        )
        for more, (page, noun) in _GROUPS.items()
    ]
    styles = [tag_card(model, column) for column in _styles(model, key, ids)]
    artwork = collage(catalogue, ids[:40].tolist(), "tag", route.name)
    return Listing(
        route.name,
        ids,
        empty=_NO_TRACKS,
        banner=Banner("Genre" if is_genre else "Tag", artwork),
        shelves_above=[
            *shelves,
            Shelf("Styles" if is_genre else "Genres", styles, rows=2, as_tiles=True),
        ],
        tracks_title="Tracks",
        shows_covers=True,
        note_title="Tag",
        station=Station(route.name, tag=route.name),
        is_about_tags=True,
        note=lambda at: f"{strengths[rows[at]]:.0%} {'known' if known[rows[at]] else 'inferred'}",
    )


def tag_groups(snapshot: Snapshot, route: Route) -> Listing:
    """All of a tag's artists, or all of its albums."""
    (page, noun), model, key = _GROUPS[route.page], snapshot.model, snapshot.tag_key(route.name)
    cards = (
        _group_cards(snapshot, page, _strengths(snapshot, model, key)[1]) if model and key else []
    )
    return Listing(
        f"{noun.title()}s tagged {route.name}",
        cards=cards,
        subtitle=counted(len(cards), noun),
        empty=_NO_TRACKS,
        is_about_tags=True,
        searched_by_tracks=True,
    )


def _strengths(snapshot: Snapshot, model: Model, key: str) -> tuple[Floats, Floats]:
    """For each row of the catalogue, the tag's known strength, and its known or likely one."""
    values = partial(column_values, column=model.keys.index(key))
    known, inferred = (
        by_catalogue_row(snapshot.catalogue, model, tags.each(values))
        for tags in (model.known, model.inferred)
    )
    return known, np.where(known > 0, known, inferred * (inferred >= LIKELY))


def _group_cards(
    snapshot: Snapshot, page: Page, strengths: Floats, most: int | None = None
) -> list[Card]:
    """The artists or albums that have the tag, those with many strong tracks of it first."""
    index = GroupIndex.of(snapshot.catalogue, page)
    shares = index.grouping.totals(strengths > 0) / index.grouping.sizes
    scores = index.grouping.totals(strengths) * shares * (shares >= _MIN_SHARE_OF_GROUP)
    return [index.cards[at] for at in best_first(scores, most)]


def _styles(model: Model, key: str, ids: Ints) -> list[int]:
    """The columns of a genre's styles or, for another kind of tag, of its tracks' genres."""
    step = 1 + len(ids) // _TRACKS_SAMPLED
    rows = model.rows_of(ids[::step])
    tags = model.known[rows] + (model.inferred[rows] >= LIKELY)
    shared, counts = np.bincount(tags.indices, minlength=len(model.keys)) * step, model.tag_counts

    def is_listed(column: int) -> bool:
        other = model.keys[column]
        if tag_kind(other) != "genre" or other == key:
            return False
        if tag_kind(key) != "genre" or is_narrower(other, key):
            return True
        if parents := broad_genres().get(model.tag_name(column)):
            return key in (tag_name(parent).key for parent in parents)
        is_within = shared[column] >= _MIN_SHARE_OF_STYLE * counts[column]
        return bool(is_within and counts[column] < len(ids) and not is_broad_genre(other))

    candidates = best_first(shared * (counts > 0), _TAGS_CONSIDERED)
    return list(islice(filter(is_listed, candidates), _CARDS_SHOWN))
