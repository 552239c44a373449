"""Merging, renaming and splitting artists."""

from collections.abc import Callable, Sequence
from functools import partial

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.editing import artists
from musrec_desktop.errors import UserError
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.library.undo import Edit
from musrec_desktop.metadata.names import artist_key
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.selection import Section, SelectionActions
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.dialogs.split_artist import SplitArtistDialog
from musrec_desktop.ui.listings.cards import GroupIndex
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import action

_ARTIST_PAGES = Page.ARTIST, Page.ALBUM_ARTIST


class ArtistActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        self._navigator, self._selection = context.navigator, selection
        self.entries = [
            action(
                self._window, "Merge or rename artists…", partial(self._find, self._ask_to_merge)
            ),
            action(self._window, "Split artist…", partial(self._find, self._ask_to_split)),
        ]
        selection.groups[Section.TAGS] += self.entries

    def _find(self, then: Callable[[list[TrackGroup]], object]) -> None:
        """Find the selected artists, or else the page's, or else the selected tracks'."""
        cards = [card for card in self._selection.cards() if not card.is_track]
        routes = [card.route for card in cards if card.route.page in _ARTIST_PAGES]
        if not routes and self._navigator.route.page in _ARTIST_PAGES:
            routes = [self._navigator.route]
        ids = [] if routes else self._selection.ids()
        self._store.ask(partial(_artists_at, routes=routes, track_ids=ids), then)

    def _ask_to_merge(self, groups: list[TrackGroup]) -> None:
        def merge(name: str) -> None:
            self._store.ask(partial(_merging, groups=groups, name=name), partial(save, name))

        def save(name: str, edit: Edit[None]) -> None:
            self._edits.make("merge artists", edit, lambda _: saved(name))

        def saved(name: str) -> None:
            self._store.message.emit(f"Shown as “{name}”")
            if (route := self._navigator.route).page in _ARTIST_PAGES and route.name in names:
                self._navigator.go(route._replace(name=name))

        names = [group.name for group in sorted(groups, key=lambda group: -len(group.ids))]
        if len(groups) > 1:
            title = f"Merge {counted(len(groups), 'artist')} under this name"
            ask_text(self._window, title, "Merge", merge, text=names[0], choices=list({*names}))
        else:
            title = f"Rename “{names[0]}”, or merge into another artist"
            self._store.ask(
                _all_names,
                lambda all_names: ask_text(
                    self._window, title, "Rename", merge, text=names[0], choices=all_names
                ),
            )

    def _ask_to_split(self, groups: list[TrackGroup]) -> None:
        SplitArtistDialog(self._window, self._store, self._edits, groups[0]).open()


def _artists_at(
    snapshot: Snapshot, routes: Sequence[Route], track_ids: Sequence[int]
) -> list[TrackGroup]:
    tracks = {
        (main_artist(one), one.namesake): one.id for one in snapshot.catalogue.select(track_ids)
    }
    found = {}
    of_tracks = [Route(Page.ARTIST, name, (one,)) for (name, _), one in tracks.items()]
    for route in routes or of_tracks:
        index = GroupIndex.of(snapshot.catalogue, route.page)
        if (at := index.named(route.name, *route.ids)) is not None:
            found[route.page, at] = index.groups[at]
    if not found:
        raise UserError("Select an artist first")
    return list(found.values())


def _all_names(snapshot: Snapshot) -> list[str]:
    return list({group.name for group in GroupIndex.of(snapshot.catalogue, Page.ARTIST).groups})


def _merging(snapshot: Snapshot, groups: list[TrackGroup], name: str) -> Edit[None]:
    """The edit that merges the artists, with any other who has the new name already."""
    index = GroupIndex.of(snapshot.catalogue, Page.ARTIST)
    is_new = all(artist_key(group.name) != artist_key(name) for group in groups)
    if is_new and (at := index.named(name)) is not None:
        groups = [*groups, index.groups[at]]
    return artists.merge(snapshot.catalogue, groups, name)
