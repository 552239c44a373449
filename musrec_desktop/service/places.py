"""Where the window can be, and what it shows there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.service.recommender import RecommendOptions
from musrec_desktop.tags.merging import Tag

_LASTING = {"albums", "album", "artists", "artist", "playlists", "playlist", "loved", "history"}


class Route(NamedTuple):
    kind: str
    name: str = ""  # of an artist, a tag or a mix, or of what the seeds are
    ids: tuple[int, ...] = ()  # a playlist's, one track of an album, seeds, or a journey's ends
    options: RecommendOptions = RecommendOptions()

    @classmethod
    def restored(cls, saved: list[Any]) -> "Route":
        kind, name, *ids = saved or ["tracks", ""]
        return cls(kind, name, tuple(ids))

    def saved(self) -> list[Any]:
        """Empty for a place that is not worth coming back to."""
        return [self.kind, self.name, *self.ids] if self.kind in _LASTING else []


class Card(NamedTuple):
    route: Route
    title: str
    subtitle: str
    ids: list[int]


@dataclass(frozen=True)
class Listing:
    """Tracks in their natural order, or cards that lead to them."""

    title: str
    ids: Ints = field(default_factory=id_array)
    cards: list[Card] | None = None
    subtitle: str = ""
    empty: str = "Nothing here yet"
    has_cover: bool = False
    tags: list[Tag] = field(default_factory=list)
    related: list[Card] = field(default_factory=list)
    note_title: str = ""
    note: Callable[[int], str] | None = None  # by position in `ids`
    recommended: bool = False
