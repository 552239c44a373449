"""Fetching missing covers in the background, once the owner has agreed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.store import Store
from musrec_desktop.editing.covers import CoverChange, as_cover, set_covers
from musrec_desktop.errors import UserError
from musrec_desktop.library.browse.groups import albums_of
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.library.undo import Done, reversible
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.main_thread import Signal
from musrec_desktop.runtime.progress import Activity, Progress
from musrec_desktop.text import counted

CONSENT = (
    "musrec will send MusicBrainz the artist and name of each of these albums, and the Cover Art "
    "Archive their MusicBrainz ids. The pictures come from the Internet Archive. Names that were "
    "read from a file's path are never sent. You are asked each time."
)


class CoverFetching:
    def __init__(self, store: Store, edits: Edits) -> None:
        self.progressed = Signal[()](store.main)
        self.progress: Progress | None = None
        self._store, self._edits = store, edits
        self._track_ids: Sequence[int] = ()
        self._contact, self._is_stopping = "", False
        self._covered: list[CoverChange] = []  # each undoes a cover that was stored
        self._loop = BackgroundLoop("covers", self._fetch, store.failed.emit)
        self.close = self._loop.close

    def start(self, track_ids: Sequence[int], contact: str) -> None:
        """Fetch a cover for the album of each of these tracks, unless a fetch is under way."""
        if not self.progress:
            self._track_ids, self._contact = track_ids, contact
            self._is_stopping, self._covered = False, []
            self._show_progress(Progress(Activity.FETCHING_COVERS, 0, len(track_ids)))
            self._loop.request()

    def stop(self) -> None:
        self._is_stopping = True

    def _fetch(self) -> None:
        """This runs on the background thread."""
        from musrec_desktop.online.cover_art import CoverArchive, WantedCover  # HTTP loads slowly

        main, library = self._store.main, self._store.library
        catalogue = self._store.snapshot.catalogue
        try:
            albums = list(filter(None, albums_of(catalogue, catalogue.rows_of(self._track_ids))))
            wanted = [
                WantedCover.of(library, album, catalogue.select(album.ids)) for album in albums
            ]
            pictures = CoverArchive(self._contact).front_covers(wanted)
            for done, (album, picture) in enumerate(zip(albums, pictures, strict=True), 1):
                with suppress(UserError):  # what is no picture counts as none
                    if picture:
                        change = CoverChange(album.ids, as_cover(picture))
                        main.post(self._store.write, partial(self._save, change))
                main.post(
                    self._show_progress, Progress(Activity.FETCHING_COVERS, done, len(albums))
                )
                if self._is_stopping or self._loop.is_closed:
                    break
        finally:
            main.post(self._store.after_writes, self._finish)

    def _save(self, change: CoverChange, library: Library) -> None:
        """Store a cover, unless the owner has chosen one meanwhile."""
        if not any(track.cover_id for track in tracks_by_id(library, change.track_ids)):
            self._covered += set_covers(library, [change])

    def _finish(self) -> None:
        asked = self.progress.done if self.progress else 0
        covered: Sequence[CoverChange] = self._covered
        if covered:
            self._edits.make("fetch covers", lambda _: Done(None, reversible(set_covers, covered)))
        self._store.message.emit(f"Found covers for {len(covered):,} of {counted(asked, 'album')}")
        self._show_progress(None)

    def _show_progress(self, progress: Progress | None) -> None:
        self.progress = progress
        self.progressed.emit()
