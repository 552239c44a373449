"""Every page of the window. To add one, name it in `routes.Page` and describe it here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.ui.actions.all import Actions
from musrec_desktop.ui.actions.cards import CardActions
from musrec_desktop.ui.listings import (
    browsing,
    described,
    folders,
    library,
    recommendations,
    search,
    tag_page,
    tags,
)
from musrec_desktop.ui.listings.listing import Listing
from musrec_desktop.ui.pages.home_page import HomePage
from musrec_desktop.ui.pages.listening_page import ListeningPage
from musrec_desktop.ui.pages.map.page import MapPage
from musrec_desktop.ui.pages.now_playing_page import NowPlayingPage
from musrec_desktop.ui.pages.problems_page import ProblemsPage
from musrec_desktop.ui.pages.tidy_page import TidyPage
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context


@dataclass(frozen=True)
class PageSpec:
    """A page has either a `listing`, which the shared ListingPage shows, or its own `widget`."""

    listing: Callable[[Snapshot, Route], Listing] | None = None
    widget: Callable[[Context, Actions], QWidget] | None = None
    title: str = ""  # with an icon, puts it in the sidebar and the View menu
    icon: str = ""
    parent: Page | None = None  # the sidebar's entry to highlight, if it has none of its own
    restored: bool = False  # the window opens here if it was closed here


def _home(context: Context, actions: Actions) -> QWidget:
    cards = CardActions(context.store, context.navigator, context.player)
    return HomePage(context.store, context.covers, cards, actions.describe)


def _listening(context: Context, _: Actions) -> QWidget:
    cards = CardActions(context.store, context.navigator, context.player)
    return ListeningPage(context.store, context.covers, context.navigator, cards)


def _now_playing(context: Context, actions: Actions) -> QWidget:
    return NowPlayingPage(
        context.store, context.covers, context.player, context.navigator, actions.tags
    )


def _map(context: Context, _: Actions) -> QWidget:
    return MapPage(context.store, context.player, context.navigator)


def _tidy(context: Context, actions: Actions) -> QWidget:
    return TidyPage(context.tidying, context.cover_fetching, actions.tidy)


def _problems(context: Context, _: Actions) -> QWidget:
    return ProblemsPage(context.store, context.indexing)


PAGES: dict[Page, PageSpec] = {  # in the sidebar's order
    Page.HOME: PageSpec(widget=_home, title="Home", icon="house"),
    Page.TRACKS: PageSpec(library.tracks, title="Tracks", icon="music-notes"),
    Page.SEARCH: PageSpec(search.search),
    Page.ALBUMS: PageSpec(browsing.albums, title="Albums", icon="disc", restored=True),
    Page.ALBUM: PageSpec(browsing.album, parent=Page.ALBUMS, restored=True),
    Page.ARTISTS: PageSpec(browsing.people, title="Artists", icon="users", restored=True),
    Page.ARTIST: PageSpec(browsing.person, parent=Page.ARTISTS, restored=True),
    Page.ALBUM_ARTISTS: PageSpec(browsing.people, parent=Page.ARTISTS, restored=True),
    Page.ALBUM_ARTIST: PageSpec(browsing.person, parent=Page.ARTISTS, restored=True),
    Page.COMPOSERS: PageSpec(browsing.people, parent=Page.ARTISTS, restored=True),
    Page.COMPOSER: PageSpec(browsing.person, parent=Page.ARTISTS, restored=True),
    Page.TAGS: PageSpec(tags.tags, title="Tags", icon="tag"),
    Page.TAG: PageSpec(tag_page.tag, parent=Page.TAGS),
    Page.TAG_ARTISTS: PageSpec(tag_page.tag_groups, parent=Page.TAGS),
    Page.TAG_ALBUMS: PageSpec(tag_page.tag_groups, parent=Page.TAGS),
    Page.TAG_EXAMPLES: PageSpec(tags.tag_examples),
    Page.PLAYLISTS: PageSpec(library.playlists, title="Playlists", icon="playlist", restored=True),
    Page.PLAYLIST: PageSpec(library.playlist, parent=Page.PLAYLISTS, restored=True),
    Page.SMART_PLAYLIST: PageSpec(described.smart_playlist, parent=Page.PLAYLISTS, restored=True),
    Page.MIXES: PageSpec(recommendations.mixes, title="For you", icon="sparkle"),
    Page.MIX: PageSpec(recommendations.mix, parent=Page.MIXES),
    Page.DESCRIBE: PageSpec(described.mix, parent=Page.HOME),
    Page.SIMILAR: PageSpec(recommendations.similar),
    Page.JOURNEY: PageSpec(recommendations.journey),
    Page.MAP: PageSpec(widget=_map, title="Map", icon="map-trifold"),
    Page.NOW_PLAYING: PageSpec(widget=_now_playing),
    Page.CHOSEN: PageSpec(library.chosen),
    Page.LOVED: PageSpec(library.loved, title="Loved", icon="heart", restored=True),
    Page.HISTORY: PageSpec(
        library.history, title="History", icon="clock-counter-clockwise", restored=True
    ),
    Page.LISTENING: PageSpec(widget=_listening, title="Your listening", icon="chart-bar"),
    Page.UNTAGGED: PageSpec(library.untagged, title="Untagged", icon="circle-dashed"),
    Page.FOLDERS: PageSpec(folders.folder, title="Folders", icon="folder", restored=True),
    Page.TIDY: PageSpec(widget=_tidy, title="Tidy", icon="magic-wand"),
    Page.PROBLEMS: PageSpec(widget=_problems, title="Problems", icon="warning-circle"),
}
SIDEBAR = [page for page, spec in PAGES.items() if spec.title]


def saved_route(route: Route) -> list[Any]:
    """The route as it is stored in settings, or [] for a page that is not restored."""
    return [route.page, route.name, *route.ids] if PAGES[route.page].restored else []


def restored_route(saved: list[Any]) -> Route | None:
    if not saved or saved[0] not in PAGES:
        return None
    page, name, *ids = saved
    return Route(Page(page), name, tuple(ids))
