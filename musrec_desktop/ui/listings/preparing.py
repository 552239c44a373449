"""Filling caches ahead of time, so that the slower pages open at once."""

from collections.abc import Iterator

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse.grouping import Grouping, genres
from musrec_desktop.ui.listings.cards import GroupIndex
from musrec_desktop.ui.listings.folders import top_folder
from musrec_desktop.ui.listings.home import home
from musrec_desktop.ui.listings.listening import all_time_report
from musrec_desktop.ui.listings.map_colours import map_so_far
from musrec_desktop.ui.listings.recommendations import mix_cards
from musrec_desktop.ui.listings.search import name_index
from musrec_desktop.ui.listings.tags import tag_cards
from musrec_desktop.ui.routes import Page


def preparations(snapshot: Snapshot) -> Iterator[object]:
    """Fill the quick caches of a new snapshot, yielding after each. Most carry over to the next."""
    yield from snapshot.preparations()
    for page in (Page.ALBUM, Page.ARTIST):
        yield GroupIndex.of(snapshot.catalogue, page)
        yield snapshot.catalogue.derived(name_index, page)


def prefetch(snapshot: Snapshot) -> Iterator[object]:
    """Fill the slow caches, yielding after each. This runs once the library stops changing."""
    for derive in (home, mix_cards, tag_cards, map_so_far, all_time_report):
        yield snapshot.derived(derive)
    for page in (Page.ALBUM_ARTIST, Page.COMPOSER):
        yield GroupIndex.of(snapshot.catalogue, page)
    yield Grouping.of(snapshot.catalogue, genres)
    yield snapshot.catalogue.derived(top_folder)
