"""The pages that group tracks: albums, artists, album artists, composers and folders."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from musrec_desktop.arrays import id_array
from musrec_desktop.recommend.playlists.similar import nearest_groups
from musrec_desktop.service import artists as people
from musrec_desktop.service import groups
from musrec_desktop.service.folder_tree import folder_at
from musrec_desktop.service.groups import Group
from musrec_desktop.service.records import Catalogue
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.text import counted, one_line
from musrec_desktop.ui.listings.listing import Card, Link, Listing
from musrec_desktop.ui.routes import Page, Route

_RELATED_SHOWN = 6
_TAGS_SHOWN = 8
_PEOPLE_PAGES = {
    Page.ARTISTS: "Artists",
    Page.ALBUM_ARTISTS: "Album artists",
    Page.COMPOSERS: "Composers",
}


def albums(snapshot: Snapshot, _: Route) -> Listing:
    cards = snapshot.catalogue.derived(_album_cards)
    empty = "No albums\nAlbums are made from the album names in your files, or from their folders."
    return Listing(
        "Albums",
        cards=cards,
        subtitle=counted(len(cards), "album"),
        empty=empty,
        searched_by_tracks=True,
    )


def album(snapshot: Snapshot, route: Route) -> Listing:
    every = groups.albums(snapshot.catalogue)
    found = next((group for group in every if route.ids[0] in group.ids), None)
    listing = _group_listing(snapshot, found, every, _album_card)
    discs = groups.disc_labels(snapshot.catalogue.select(listing.ids))
    return replace(
        listing,
        related_title="Similar albums",
        columns={"number": True, "album": False},
        note_title="Disc",
        note=discs.__getitem__ if any(discs) else None,
    )


def artists(snapshot: Snapshot, route: Route) -> Listing:
    cards = [_person_card(Page.ARTIST, one) for one in people.artists(snapshot.catalogue)]
    return _people_listing(route, "artist", cards)


def album_artists(snapshot: Snapshot, route: Route) -> Listing:
    every = people.album_artists(snapshot.catalogue)
    cards = [_person_card(Page.ALBUM_ARTIST, one) for one in every]
    return _people_listing(route, "album artist", cards)


def composers(snapshot: Snapshot, route: Route) -> Listing:
    cards = [_person_card(Page.COMPOSER, one) for one in people.composers(snapshot.catalogue)]
    return _people_listing(route, "composer", cards)


def artist(snapshot: Snapshot, route: Route) -> Listing:
    return _person_listing(snapshot, route, people.artists(snapshot.catalogue), "Similar artists")


def album_artist(snapshot: Snapshot, route: Route) -> Listing:
    """Their albums."""
    person = people.find_by_name(people.album_artists(snapshot.catalogue), route.name)
    own = set(person.ids) if person else set()
    cards = [card for card in snapshot.catalogue.derived(_album_cards) if card.ids[0] in own]
    return Listing(
        route.name,
        cards=cards,
        subtitle=counted(len(cards), "album"),
        empty="This is no longer in the library",
        searched_by_tracks=True,
    )


def composer(snapshot: Snapshot, route: Route) -> Listing:
    every = people.composers(snapshot.catalogue)
    listing = _person_listing(snapshot, route, every, "Similar composers")
    has_works = any(snapshot.catalogue.values("work", snapshot.catalogue.rows_of(listing.ids)))
    return replace(listing, columns={"work": has_works})


def folder(snapshot: Snapshot, route: Route) -> Listing:
    """Its subfolders; or its own tracks, if it has no subfolders or the route names a track."""
    path, parents, subfolders, own_ids = folder_at(snapshot.catalogue, route.name)
    shows_tracks = bool(route.ids) or not subfolders
    above = [*parents, path] if subfolders and shows_tracks else parents
    links = [Link(_folder_name(parent), Route(Page.FOLDERS, parent)) for parent in above]
    title = _folder_name(path) if route.name else "Folders"
    listing = Listing(title, links=links, empty="No music here")
    if shows_tracks:
        return replace(listing, ids=id_array(own_ids))
    cards = [
        _folder_card(Route(Page.FOLDERS, path + name + os.sep), one_line(name), ids)
        for name, _, ids, _ in subfolders
    ]
    if own_ids:
        own = Route(Page.FOLDERS, path, (own_ids[0],))
        cards.insert(0, _folder_card(own, "In this folder", own_ids))
    subtitle = f"{one_line(path)} · {counted(len(subfolders), 'folder')}"
    return replace(listing, cards=cards, subtitle=subtitle, searched_by_tracks=True)


def _folder_name(path: str) -> str:
    return one_line(os.path.basename(path[:-1]) or path)


def _folder_card(route: Route, title: str, ids: list[int]) -> Card:
    return Card(route, title, counted(len(ids), "track"), ids, "folder")


def _album_cards(catalogue: Catalogue) -> list[Card]:
    return list(map(_album_card, groups.albums(catalogue)))


def _album_card(album: Group) -> Card:
    subtitle = f"{album.artist} · {album.year}" if album.year else album.artist
    return Card(Route(Page.ALBUM, ids=(album.ids[0],)), album.name, subtitle, album.ids, "disc")


def _person_card(page: Page, person: Group) -> Card:
    subtitle = " · ".join(filter(None, [counted(len(person.ids), "track"), person.artist]))
    return Card(
        Route(page, person.name, (person.ids[0],)), person.name, subtitle, person.ids, "user"
    )


def _people_listing(route: Route, noun: str, cards: list[Card]) -> Listing:
    return Listing(
        _PEOPLE_PAGES[route.page],
        cards=cards,
        subtitle=counted(len(cards), noun),
        empty=f"No {noun}s\nNone of your files names its {noun}.",
        links=[Link(title, Route(to)) for to, title in _PEOPLE_PAGES.items() if to != route.page],
        searched_by_tracks=True,
    )


def _person_listing(snapshot: Snapshot, route: Route, every: list[Group], related: str) -> Listing:
    found = people.find_by_name(every, route.name, *route.ids)
    listing = _group_listing(snapshot, found, every, partial(_person_card, route.page))
    return replace(listing, related_title=related)


def _group_listing(
    snapshot: Snapshot,
    group: Group | None,
    every: list[Group],
    card: Callable[[Group], Card],
) -> Listing:
    if group is None:
        return Listing("Not found", empty="This is no longer in the library")
    listing = Listing(
        group.name,
        id_array(group.ids),
        subtitle=card(group).subtitle if group.year else group.artist,
        has_cover=True,
    )
    if not (recommender := snapshot.recommender()) or not snapshot.model:
        return listing
    others = [other for other in every if other is not group]
    nearest = nearest_groups(
        snapshot.model, group.ids, [other.ids for other in others], _RELATED_SHOWN
    )
    return replace(
        listing,
        tags=recommender.shared_tags(group.ids, _TAGS_SHOWN),
        related=[card(others[index]) for index in nearest],
    )
