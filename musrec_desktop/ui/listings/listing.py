"""What a page lists: tracks, or cards that lead to other pages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.service.radio import Station
from musrec_desktop.service.records import Tag
from musrec_desktop.ui.routes import Route


class Card(NamedTuple):
    route: Route
    title: str
    subtitle: str
    ids: list[int]
    icon: str  # shown where there is no cover


class Link(NamedTuple):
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
    has_cover: bool = False
    links: list[Link] = field(default_factory=list)  # to pages beside or above this one
    tags: list[Tag] = field(default_factory=list)
    related_title: str = ""
    related: list[Card] = field(default_factory=list)
    note_title: str = ""  # of an extra column
    note: Callable[[int], str] | None = None  # by position in `ids`
    columns: dict[str, bool] = field(default_factory=dict)  # shown or hidden, whatever is set
    recommended: bool = False  # so it stays as it is while it is looked at
    station: Station | None = None  # for "Start radio", if not the listed tracks
    playlist_id: int | None = None  # set if the user can reorder and remove the tracks
    offers_accepting: bool = False  # its tracks' inferred tags
    is_about_tags: bool = False  # and so credits their source
    searched_by_tracks: bool = False  # a card matches by its tracks, and not by its title
