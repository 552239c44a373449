"""The pages of albums, artists, album artists and composers."""

import numpy as np

from musrec_desktop.arrays import id_array
from musrec_desktop.core.similar_artists import similar_elsewhere
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse import groups
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import credited_artists
from musrec_desktop.mixes.similar import nearest_groups
from musrec_desktop.tags.merging import Tag
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.cards import GroupIndex, track_cards
from musrec_desktop.ui.listings.listing import Banner, Card, Listing, PageLink, Shelf
from musrec_desktop.ui.routes import Page, Route

_SIMILAR_SHOWN = 12
_TAGS_SHOWN = 8
_TOP_TRACKS_SHOWN = 6
_PEOPLE = {  # for each list of people: the page of one person, and the noun for one
    Page.ARTISTS: (Page.ARTIST, "artist"),
    Page.ALBUM_ARTISTS: (Page.ALBUM_ARTIST, "album artist"),
    Page.COMPOSERS: (Page.COMPOSER, "composer"),
}
_NOT_FOUND = Listing("Not found", empty="This is no longer in the library")


def albums(snapshot: Snapshot, _: Route) -> Listing:
    cards = GroupIndex.of(snapshot.catalogue, Page.ALBUM).cards
    empty = "No albums\nAlbums are made from the album names in your files, or from their folders."
    subtitle = counted(len(cards), "album")
    return Listing("Albums", cards=cards, subtitle=subtitle, empty=empty, searched_by_tracks=True)


def album(snapshot: Snapshot, route: Route) -> Listing:
    catalogue = snapshot.catalogue
    index = GroupIndex.of(catalogue, Page.ALBUM)
    if not (found := index.holding(route.ids[:1])):
        return _NOT_FOUND
    group, artwork = index.groups[found[0]], index.cards[found[0]].artwork
    tracks = catalogue.select(group.ids)
    listed = tracks[0].album_artist_names if tracks[0].album_artist else ""
    artist = next(iter(credited_artists(group.artist, listed)), "")  # the first of several
    is_credited = GroupIndex.of(catalogue, Page.ARTIST).named(artist) is not None
    artist_page = Page.ARTIST if is_credited else Page.ALBUM_ARTIST
    discs = groups.disc_labels(tracks)
    has_others = any(track.artist != group.artist for track in tracks)
    return Listing(
        group.name,
        id_array(group.ids),
        subtitle=str(group.year or ""),
        banner=Banner("Album", artwork, group.artist, Route(artist_page, artist, route.ids)),
        tags=_tags(snapshot, group.ids),
        shelves_below=[Shelf("Similar albums", _similar(snapshot, index, found[0]))],
        columns={"number": True, "album": False, "artist": has_others},
        note_title="Disc",
        note=discs.__getitem__ if any(discs) else None,
    )


def people(snapshot: Snapshot, route: Route) -> Listing:
    """Every artist, album artist or composer."""
    page, noun = _PEOPLE[route.page]
    cards = GroupIndex.of(snapshot.catalogue, page).cards
    titles = {other: f"{name.capitalize()}s" for other, (_, name) in _PEOPLE.items()}
    return Listing(
        titles[route.page],
        cards=cards,
        subtitle=counted(len(cards), noun),
        empty=f"No {noun}s\nNone of your files names its {noun}.",
        links=[PageLink(title, Route(to)) for to, title in titles.items() if to != route.page],
        searched_by_tracks=True,
    )


def person(snapshot: Snapshot, route: Route) -> Listing:
    """One artist, album artist or composer."""
    catalogue, noun = snapshot.catalogue, dict(_PEOPLE.values())[route.page]
    index, album_index = GroupIndex.of(catalogue, route.page), GroupIndex.of(catalogue, Page.ALBUM)
    if (found := index.named(route.name, *route.ids)) is None:
        return _NOT_FOUND
    group = index.groups[found]
    years = {at: album_index.groups[at].year for at in album_index.holding(group.ids)}
    own_albums = [
        album_index.cards[at]._replace(subtitle=str(years[at] or ""))
        for at in sorted(years, key=lambda at: years[at] or np.inf)
    ]
    parts = [group.artist, counted(len(own_albums), "album") if own_albums else ""]
    columns = {}
    if route.page is Page.COMPOSER:
        columns["work"] = any(catalogue.values("work", catalogue.rows_of(group.ids)))
    return Listing(
        group.name,
        id_array(group.ids),
        subtitle=" · ".join(filter(None, parts)),
        banner=Banner(noun.capitalize(), index.cards[found].artwork),
        tags=_tags(snapshot, group.ids),
        shelves_above=[
            Shelf("Top tracks", _top_tracks(catalogue, group.ids), rows=2, as_tiles=True),
            Shelf("Albums", own_albums, rows=0),
            Shelf(
                f"Similar {noun}s",
                _similar(snapshot, index, found),
                _elsewhere(snapshot, group.name),
            ),
        ],
        tracks_title="All tracks",
        columns=columns,
    )


def _tags(snapshot: Snapshot, ids: list[int]) -> list[Tag]:
    recommender = snapshot.recommender()
    return recommender.shared_tags(ids, _TAGS_SHOWN) if recommender else []


def _top_tracks(catalogue: Catalogue, ids: list[int]) -> list[Card]:
    """Cards for the most played of these tracks. A click plays the list from there."""
    rows = catalogue.rows_of(ids)
    rows = rows[np.argsort(-catalogue.numbers["plays"][rows], kind="stable")[:_TOP_TRACKS_SHOWN]]
    tracks = [track for track in catalogue.at(rows) if track.plays]
    cards = track_cards(Route(Page.ARTIST), tracks, _TOP_TRACKS_SHOWN)
    return [
        card._replace(subtitle=counted(track.plays, "play"))
        for card, track in zip(cards, tracks, strict=True)
    ]


def _elsewhere(snapshot: Snapshot, artist: str) -> str:
    names, source = similar_elsewhere(snapshot, artist)
    return f"Beyond your library, from {source}: {' · '.join(names)}" if names else ""


def _similar(snapshot: Snapshot, index: GroupIndex, own: int) -> list[Card]:
    if not (model := snapshot.model):
        return []
    found = nearest_groups(model, index.member_ids, index.member_groups, own, _SIMILAR_SHOWN)
    return [index.cards[at] for at in found]
