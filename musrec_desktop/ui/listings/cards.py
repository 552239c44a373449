"""Cards for albums, artists and lists of tracks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Ints, positions
from musrec_desktop.library.browse import artists, groups
from musrec_desktop.library.browse.grouping import Grouping
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import artist_key
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.widgets.artwork import Artwork, CoverShape

_COLLAGE_TRACKS_SAMPLED = 40
_COLLAGE_COVERS_TRIED = 6
_GROUPS = {
    Page.ALBUM: groups.albums,
    Page.ARTIST: artists.artists,
    Page.ALBUM_ARTIST: artists.album_artists,
    Page.COMPOSER: artists.composers,
}


class GroupIndex:
    """Every album, or every artist, album artist or composer, with its card."""

    def __init__(self, catalogue: Catalogue, page: Page) -> None:
        self.grouping = Grouping.of(catalogue, _GROUPS[page])
        self.groups = self.grouping.groups
        self.cards = [group_card(page, group) for group in self.groups]
        # Pairs of a track and its group's position, in order of track id.
        self.member_ids: Ints = catalogue.ids[self.grouping.member_rows]
        self.member_groups = self.grouping.member_groups
        self._by_name: dict[str, list[int]] = defaultdict(list)
        if page is not Page.ALBUM:
            for at, group in enumerate(self.groups):
                self._by_name[artist_key(group.name)].append(at)

    @classmethod
    def of(cls, catalogue: Catalogue, page: Page) -> "GroupIndex":
        """The cached index for the kind of group that `page` shows, such as Page.ALBUM."""
        return catalogue.derived(cls, page)

    def holding(self, track_ids: Sequence[int]) -> list[int]:
        """Positions of these tracks' groups, each once, in the tracks' order."""
        found = self.member_groups[positions(self.member_ids, track_ids)]
        return list(dict.fromkeys(found.tolist()))

    def named(self, name: str, track_id: int | None = None) -> int | None:
        """The position of the group with this name. Among namesakes, `track_id` decides."""
        namesakes = self._by_name.get(artist_key(name), [])
        return max(namesakes, key=lambda at: track_id in self.groups[at].ids, default=None)


def group_card(page: Page, group: groups.TrackGroup) -> Card:
    first, ids = (group.ids[0],), group.ids
    if page is Page.ALBUM:
        subtitle = f"{group.artist} · {group.year}" if group.year else group.artist
        return Card(Route(page, ids=first), group.name, subtitle, ids, Artwork(first, "disc"))
    subtitle = " · ".join(filter(None, [counted(len(ids), "track"), group.artist]))
    artwork = Artwork((ids[0], ids[-1]), "user", group.name, CoverShape.ROUND)
    return Card(Route(page, group.name, first), group.name, subtitle, ids, artwork)


def list_card(catalogue: Catalogue, route: Route, name: str, ids: list[int], icon: str) -> Card:
    return Card(route, name, counted(len(ids), "track"), ids, collage(catalogue, ids, icon, name))


def collage(catalogue: Catalogue, ids: Sequence[int], icon: str, name: str) -> Artwork:
    """An artwork made of the covers of the first few albums among the tracks."""
    rows = catalogue.rows_of(ids[:_COLLAGE_TRACKS_SAMPLED])
    firsts = np.sort(np.unique(catalogue.texts["album"].codes[rows], return_index=True)[1])
    return Artwork(
        tuple(catalogue.ids[rows[firsts[:_COLLAGE_COVERS_TRIED]]].tolist()),
        icon,
        name,
        CoverShape.COLLAGE,
    )


def track_cards(route: Route, tracks: Sequence[Track], most: int) -> list[Card]:
    """Cards for the first `most` tracks. A click on one plays the list from there."""
    ids = [track.id for track in tracks]
    return [
        Card(
            route,
            track.title,
            track.artist,
            ids[at:],
            Artwork((track.id,)),
            plays=True,
            is_track=True,
        )
        for at, track in enumerate(tracks[:most])
    ]
