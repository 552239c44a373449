"""What a page lists: tracks, or cards that lead to other pages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.mixes.describe.criteria import Description
from musrec_desktop.mixes.stations import Station
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.tags.merging import Tag
from musrec_desktop.ui.routes import Route
from musrec_desktop.ui.widgets.artwork import Artwork


class Card(NamedTuple):
    route: Route
    title: str
    subtitle: str
    ids: list[int]
    artwork: Artwork
    plays: bool = False  # a click plays its tracks, in place of opening its route
    reason: str = ""  # why it is offered
    is_track: bool = False  # it shows the first of `ids`, and the others are what plays after it


class Shelf(NamedTuple):
    """Cards under a heading, on a page that holds other things too."""

    title: str
    cards: list[Card]
    subtitle: str = ""
    rows: int = 1  # at most; 0 for all of the cards
    as_tiles: bool = False  # small, with the text beside the picture
    more: Route | None = None  # where the link beside the heading leads
    more_title: str = "See all"


class Banner(NamedTuple):
    """A heading with a picture, on a background tinted from it."""

    kind: str  # such as "Album"
    artwork: Artwork
    byline: str = ""
    byline_route: Route | None = None


class PageLink(NamedTuple):
    title: str
    route: Route


@dataclass(frozen=True)
class Listing:
    """Tracks in their natural order, or cards that lead to them."""

    title: str
    ids: Ints = field(default_factory=id_array)
    cards: list[Card] | None = None
    subtitle: str = ""
    empty: str = "Nothing here yet"  # the first line is a heading
    banner: Banner | None = None
    links: list[PageLink] = field(default_factory=list)  # to pages beside or above this one
    tags: list[Tag] = field(default_factory=list)
    # With shelves, the page scrolls as a whole; without, its tracks or cards scroll by themselves.
    shelves_above: list[Shelf] = field(default_factory=list)
    shelves_below: list[Shelf] = field(default_factory=list)
    # Makes the shelves above from a query, on a page where searching does not hide them.
    shelves_for_query: Callable[[Snapshot, str], list[Shelf]] | None = None
    tracks_title: str = ""  # a heading between the shelves and the tracks
    only_shelves: bool = False  # the cards are listed only while they are searched or sorted
    as_tiles: bool = False  # the cards are small
    shows_covers: bool = False  # beside the tracks
    note_title: str = ""  # of an extra column
    note: Callable[[int], str] | None = None  # by position in `ids`
    columns: dict[str, bool] = field(default_factory=dict)  # overrides which are shown, by key
    recommended: bool = False  # if so, library changes do not refresh it while it is shown
    station: Station | None = None  # for "Start radio", if not the listed tracks
    playlist_id: int | None = None  # set if the user can reorder and remove the tracks
    smart_playlist: SmartPlaylist | None = None  # set on a smart playlist's page
    description: Description = field(default_factory=Description)  # of a described mix
    remarks: list[str] = field(default_factory=list)  # how the description was understood and met
    offers_accepting: bool = False  # shows the button that accepts inferred tags
    is_about_tags: bool = False  # if so, the page credits the tags' source
    searched_by_tracks: bool = False  # a card matches by its tracks, and not by its title
