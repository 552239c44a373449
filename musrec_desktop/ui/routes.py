"""The names of the pages, and routes to them."""

from enum import StrEnum, auto
from typing import NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.mixes.recommender import RecommendOptions


class Page(StrEnum):
    """`pages/registry.py` describes each. The values are stored in settings."""

    ALBUM = auto()
    ALBUM_ARTIST = auto()
    ALBUM_ARTISTS = auto()
    ALBUMS = auto()
    ARTIST = auto()
    ARTISTS = auto()
    CHOSEN = auto()
    COMPOSER = auto()
    COMPOSERS = auto()
    FOLDERS = auto()
    DESCRIBE = auto()
    HISTORY = auto()
    HOME = auto()
    JOURNEY = auto()
    LISTENING = auto()
    LOVED = auto()
    MAP = auto()
    MIX = auto()
    MIXES = auto()
    NOW_PLAYING = auto()
    PLAYLIST = auto()
    PLAYLISTS = auto()
    PROBLEMS = auto()
    SEARCH = auto()
    SIMILAR = auto()
    SMART_PLAYLIST = auto()
    TAG = auto()
    TAG_ALBUMS = auto()
    TAG_ARTISTS = auto()
    TAG_EXAMPLES = auto()
    TAGS = auto()
    TIDY = auto()
    TRACKS = auto()
    UNTAGGED = auto()


MIX_PAGES = Page.SIMILAR, Page.JOURNEY, Page.MIX, Page.DESCRIBE  # which follow a route's options


class Route(NamedTuple):
    """A page, and what it is about."""

    page: Page
    name: str = ""  # of an artist, a folder, a tag or a mix, or of what the seeds are
    ids: tuple[int, ...] = ()  # a playlist's, one track of an album, seeds, or a journey's ends
    options: RecommendOptions = RecommendOptions()
    query: str = ""  # what the search box holds when the page first opens


def album_route(track: Track) -> Route:
    return Route(Page.ALBUM, ids=(track.id,))


def artist_route(track: Track) -> Route:
    return Route(Page.ARTIST, main_artist(track), (track.id,))
