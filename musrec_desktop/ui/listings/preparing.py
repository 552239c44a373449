"""Working out, between the window's events, what the slower pages would otherwise wait for."""

from collections.abc import Iterator

from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.ui.listings.cards import GroupIndex
from musrec_desktop.ui.listings.home import home
from musrec_desktop.ui.listings.recommendations import mix_cards
from musrec_desktop.ui.listings.tags import tag_cards
from musrec_desktop.ui.routes import Page


def preparations(snapshot: Snapshot) -> Iterator[object]:
    """Short steps, each of which is remembered by the snapshot or its catalogue."""
    catalogue = snapshot.catalogue
    yield from snapshot.preparations()
    for page in (Page.ALBUM, Page.ARTIST):
        yield GroupIndex.of(catalogue, page)
    # During analysis a new snapshot comes twice a second, and the cores are needed for that.
    if not catalogue.texts["status"].equal_to("pending").any():
        yield snapshot.derived(home)
        yield snapshot.derived(mix_cards)
        yield snapshot.derived(tag_cards)
