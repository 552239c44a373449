"""The library as a front end sees it at one moment."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from musrec_desktop.library.browse import artists, groups
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.problems import FAIR_SAMPLE, mass_failure
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.scan.differences import inner_drives
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.storage import caught_up_catalogue, current_catalogue
from musrec_desktop.library.stand_ins import final_links
from musrec_desktop.mixes.describe.lexicon import lexicon
from musrec_desktop.mixes.describe.names import artist_fame, well_known_artists
from musrec_desktop.mixes.describe.tag_strengths import styles_by_style
from musrec_desktop.mixes.recommender import Recommender
from musrec_desktop.mixes.search import Search
from musrec_desktop.playlists.smart import SmartPlaylist, all_smart_playlists
from musrec_desktop.playlists.stored import Playlist, all_playlists
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.refit import caught_up, stored_model
from musrec_desktop.tags.merging import Tag, TagMerger
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.tags.sources import LASTFM, has_tags_from

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Snapshot:
    """Its fields never change, so one thread can use it while another makes the next.

    Known tags and the history are not copied: they are read from the live `library`.
    """

    library: Library
    revision: int | None = None  # None until the tracks have been read
    catalogue: Catalogue = field(default_factory=Catalogue.of)
    roots: list[Root] = field(default_factory=list)
    playlists: list[Playlist] = field(default_factory=list)
    smart_playlists: list[SmartPlaylist] = field(default_factory=list)
    model: Model | None = None  # None too while a new one loads
    vocabulary: dict[str, str] = field(default_factory=dict)  # kept while `model` is None
    has_lastfm_tags: bool = False  # if so, pages of tags credit Last.fm
    inner_drives: tuple[bytes, ...] = ()

    @classmethod
    def unread(cls, library: Library) -> "Snapshot":
        """A snapshot that holds only the folders, and so is quick to make."""
        return cls(library, roots=all_roots(library))

    @property
    def is_open(self) -> bool:
        return self.revision is not None

    def refreshed(self) -> "Snapshot":
        library = self.library
        if self.revision is None:
            revision, catalogue = current_catalogue(library)
        else:
            revision, catalogue = caught_up_catalogue(library, self.revision, self.catalogue)
        model = self.model and caught_up(library, self.model)
        return Snapshot(
            library,
            revision,
            catalogue,
            all_roots(library),
            all_playlists(library),
            all_smart_playlists(library),
            model,
            model.vocabulary if model else {},
            has_tags_from(library, LASTFM),
            inner_drives(library),
        )

    def with_stored_model(self, method: str) -> "Snapshot":
        return replace(self, model=stored_model(self.library, method)).refreshed()

    def preparations(self) -> Iterator[object]:
        """Work out, in short steps, what a first question, sort or page would wait for."""
        if self.model:
            yield from self.model.preparations()
        yield self.catalogue.order("title")
        yield from groups.album_batches(self.catalogue)
        yield groups.albums(self.catalogue)
        yield artists.artists(self.catalogue)
        yield artists.artist_keys(self.catalogue)
        yield lexicon()
        yield styles_by_style()
        yield well_known_artists()
        yield artist_fame(self.catalogue)

    def derived(self, derive: Callable[["Snapshot"], Derived]) -> Derived:
        """`derive(self)`, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        result: Derived = self._derived[derive]
        return result

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    @cached_property
    def search(self) -> Search:
        return Search(self.catalogue, self.model)

    def recommender(self) -> Recommender | None:
        return Recommender(self.library, self.model, self.search) if self.model else None

    def tag_key(self, text: str) -> str | None:
        """The key in `vocabulary` of a tag in any spelling, if a track has that tag."""
        key = tag_name(text).key
        return key if key in self.vocabulary else None

    def known_tags(self, track: Track) -> list[Tag]:
        return TagMerger(self.library).known(track)

    def stand_ins(self, track_ids: Sequence[int]) -> dict[int, list[int]]:
        """The listed tracks that stand in for those of these that are missing."""
        return {
            track_id: [link.stand_in_id for link in links]
            for track_id, links in final_links(self.library, track_ids).items()
            if self.catalogue.get(links[0].stand_in_id)
        }

    def returned(self, originals: Mapping[int, list[int]]) -> dict[int, list[int]]:
        """Of the tracks that each stand-in replaced, those that can all be played again."""
        return {
            stand_in: ids
            for stand_in, ids in originals.items()
            if all(track and track.status != "offline" for track in map(self.catalogue.get, ids))
        }

    def playlist(self, playlist_id: int) -> Playlist | None:
        return next((playlist for playlist in self.playlists if playlist.id == playlist_id), None)

    def smart_playlist(self, playlist_id: int) -> SmartPlaylist | None:
        return next((one for one in self.smart_playlists if one.id == playlist_id), None)


class Health(NamedTuple):
    problems: int
    warning: str


def health(snapshot: Snapshot) -> Health:
    """The number of problems, and a warning if most files failed. It is quick to work out."""
    statuses = snapshot.catalogue.texts["status"]
    failed, ready = (int(statuses.equal_to(status).sum()) for status in ("failed", "ready"))
    warning = (
        mass_failure(failed, ready)
        if failed >= min(FAIR_SAMPLE, len(snapshot.catalogue) / 2)
        else ""
    )
    return Health(failed + len(snapshot.library.setting("unreadable", {})), warning)
