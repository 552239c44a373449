"""Keeping the open library scanned and analysed as its folders change, and telling the progress."""

from functools import partial
from pathlib import Path

from musrec_desktop.core.indexer import Indexer
from musrec_desktop.core.store import Store
from musrec_desktop.library.fields import Track
from musrec_desktop.library.roots import add_roots
from musrec_desktop.library.scan.watcher import Watcher
from musrec_desktop.runtime.main_thread import Signal, Timer
from musrec_desktop.runtime.progress import Activity, Progress

_REFRESH_SECONDS = 0.5
_SORTED_A_SECOND = 40_000  # new tracks mean sorting all of them, so a large library waits longer


class Indexing:
    def __init__(self, store: Store) -> None:
        self.progressed = Signal[()](store.main)
        self.scanned = Signal[()](store.main)  # every file is listed, though not yet analysed
        self._store = store
        self.progress: Progress | None = None
        self.paused = self._user_waits = False
        self._indexer = Indexer(
            store.library, store.main.posting(self._on_progress), store.failed.emit
        )
        self._watcher = Watcher(store.main.posting(self.rescan), store.failed.emit)
        self._throttle = Timer(store.main, store.refresh)
        store.opened.connect(self._on_opened)

    def add_paths(self, paths: list[Path]) -> None:
        """Add folders and files. The scan starts a moment later, so that a window paints first."""
        adding = partial(add_roots, paths=paths)
        self._store.write(adding, lambda _: self._store.main.post(self.rescan))

    def rescan(self) -> None:
        self._show_progress(Progress(Activity.SEARCHING, 0))
        self._indexer.rescan()

    def prioritise(self, track: Track) -> None:
        if track.status == "pending":
            self._user_waits = True
            self._indexer.prioritise(track.id)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._indexer.set_paused(paused)
        self.progressed.emit()

    def close(self) -> None:
        self._throttle.stop()
        self._watcher.close()
        self._indexer.close()

    def _watch(self) -> None:
        snapshot = self._store.snapshot
        self._watcher.watch(tuple(root.path for root in snapshot.roots), snapshot.inner_drives)

    def _on_opened(self) -> None:
        self._store.changed.connect(self._watch)
        self._watch()
        if self._store.snapshot.roots:
            self.rescan()

    def _on_progress(self, progress: Progress | None) -> None:
        store = self._store
        was_reading, is_reading = _is_reading(self.progress), _is_reading(progress)
        store.puts_off_refits = is_reading and not self._user_waits
        if progress is None:
            self._user_waits = False
            store.refresh(partial(self._show_progress, None))
            return
        self._show_progress(progress)
        if is_reading != was_reading:  # the first tracks and the last show at once
            store.refresh()
        elif not self._throttle.is_running:
            to_sort = len(store.snapshot.catalogue) if is_reading else 0
            self._throttle.start(max(_REFRESH_SECONDS, to_sort / _SORTED_A_SECOND))

    def _show_progress(self, progress: Progress | None) -> None:
        if _is_scanning(self.progress) and not _is_scanning(progress):
            self.scanned.emit()
        self.progress = progress
        self.progressed.emit()


def _is_reading(progress: Progress | None) -> bool:
    return progress is not None and progress.activity is Activity.READING


def _is_scanning(progress: Progress | None) -> bool:
    return progress is not None and progress.activity is not Activity.ANALYSING
