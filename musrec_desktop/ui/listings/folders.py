"""The page of a folder."""

import os
from dataclasses import replace

from musrec_desktop.arrays import id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.folders import folder_at
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.text import counted, one_line
from musrec_desktop.ui.listings.listing import Card, Listing, PageLink
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.widgets.artwork import Artwork


def folder(snapshot: Snapshot, route: Route) -> Listing:
    """A folder's subfolders or, if it has none or the route names a track, its own tracks."""
    if route == Route(Page.FOLDERS):
        return snapshot.catalogue.derived(top_folder)
    return _folder_listing(snapshot.catalogue, route)


def top_folder(catalogue: Catalogue) -> Listing:
    return _folder_listing(catalogue, Route(Page.FOLDERS))


def _folder_listing(catalogue: Catalogue, route: Route) -> Listing:
    path, parents, subfolders, own_ids = folder_at(catalogue, route.name)
    shows_tracks = bool(route.ids) or not subfolders
    above = [*parents, path] if subfolders and shows_tracks else parents
    links = [PageLink(_folder_name(parent), Route(Page.FOLDERS, parent)) for parent in above]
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
    subtitle = f"{one_line(path) or _folder_name(path)} · {counted(len(subfolders), 'folder')}"
    return replace(listing, cards=cards, subtitle=subtitle, searched_by_tracks=True)


def _folder_name(path: str) -> str:
    return one_line(os.path.basename(path[:-1]) or path or "All drives")


def _folder_card(route: Route, title: str, ids: list[int]) -> Card:
    return Card(
        route, title, counted(len(ids), "track"), ids, Artwork(tuple(ids[:1]), "folder", title)
    )
