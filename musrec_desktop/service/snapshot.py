"""The library as the window sees it at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from musrec_desktop.jobs.refit import caught_up, stored_fit
from musrec_desktop.library.database import Library
from musrec_desktop.library.playlists import Playlist, all_playlists
from musrec_desktop.library.revisions import changes_since, latest_revision
from musrec_desktop.library.roots import Root, all_roots
from musrec_desktop.library.tag_sets import has_tags_from
from musrec_desktop.library.tracks import all_tracks, tracks_by_id
from musrec_desktop.online.services import LASTFM
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.service import groups
from musrec_desktop.service.advisor import Advisor
from musrec_desktop.service.catalogue import Catalogue


@dataclass(frozen=True)
class Snapshot:
    """Never changes, so a background thread can work on one while the next is made."""

    library: Library
    revision: int | None = None  # None until every track has been read
    catalogue: Catalogue = field(default_factory=Catalogue)
    roots: list[Root] = field(default_factory=list)
    playlists: list[Playlist] = field(default_factory=list)
    fit: Fit | None = None
    has_lastfm_tags: bool = False  # and so must credit it

    def with_glimpse(self, track_ids: Iterable[int]) -> "Snapshot":
        """A few tracks, to show and play while a large library is read."""
        return replace(
            self, catalogue=Catalogue(tracks_by_id(self.library, sorted(set(track_ids))))
        )

    def refreshed(self) -> "Snapshot":
        """Reads only the tracks that changed."""
        library, catalogue = self.library, self.catalogue
        if self.revision is None:
            revision, catalogue = latest_revision(library), Catalogue(all_tracks(library))
        else:
            revision, changed, _ = changes_since(library, self.revision)
            if changed:
                catalogue = catalogue.updated(changed, tracks_by_id(library, changed))
        fit = self.fit and caught_up(library, self.fit)
        return Snapshot(
            library,
            revision,
            catalogue,
            all_roots(library),
            all_playlists(library),
            fit,
            has_tags_from(library, LASTFM),
        )

    def with_stored_fit(self, method: str) -> "Snapshot":
        return replace(self, fit=stored_fit(self.library, method)).refreshed()

    def prepare(self) -> None:
        """Work out now what the first search, sort or page would otherwise wait for."""
        self.catalogue.prepare()
        self.catalogue.derived(groups.albums)
        self.catalogue.derived(groups.artists)

    def advisor(self) -> Advisor | None:
        return Advisor(self.library, self.fit) if self.fit else None

    def playlist(self, playlist_id: int) -> Playlist | None:
        return next((playlist for playlist in self.playlists if playlist.id == playlist_id), None)
