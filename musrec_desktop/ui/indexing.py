"""The window's link to scanning, listening and watching the folders."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from musrec_desktop.jobs.analysis import LISTENING
from musrec_desktop.jobs.indexer import Indexer
from musrec_desktop.jobs.progress import Progress
from musrec_desktop.jobs.scan import READING
from musrec_desktop.jobs.watcher import Watcher
from musrec_desktop.library.roots import add_roots
from musrec_desktop.library.tracks import Track
from musrec_desktop.ui.store import Store

_REFRESH_MS = 500


class Indexing(QObject):
    progressed = Signal()
    scanned = Signal()  # every file is listed, though not yet analysed
    _reported = Signal(object)
    _disk_changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.progress: Progress | None = None
        self.paused = False
        self._indexer = Indexer(store.library, self._reported.emit, store.failed.emit)
        self._watcher = Watcher((), self._disk_changed.emit)
        self._throttle = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._throttle.timeout.connect(store.refresh)
        self._reported.connect(self._on_progress)
        self._disk_changed.connect(self.rescan)
        store.opened.connect(self._on_opened)

    def add_paths(self, paths: list[Path]) -> None:
        self._store.write(partial(add_roots, paths=paths), lambda _: self.rescan())

    def rescan(self) -> None:
        self._show_progress(Progress("Looking for music", 0))
        self._indexer.rescan()
        roots = tuple(root.path for root in self._store.snapshot.roots)
        if roots != self._watcher.roots:
            threading.Thread(target=self._watcher.close, daemon=True).start()
            self._watcher = Watcher(roots, self._disk_changed.emit)

    def hurry(self, track: Track) -> None:
        if track.status == "pending":
            self._indexer.hurry(track.id)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._indexer.set_paused(paused)
        self.progressed.emit()

    def close(self) -> None:
        self._throttle.stop()
        self._watcher.close()
        self._indexer.close()

    def _on_opened(self) -> None:
        if self._store.snapshot.roots:
            self.rescan()

    def _on_progress(self, progress: Progress | None) -> None:
        self._store.tracks_are_arriving = progress is not None and progress.activity == READING
        if progress is None:
            self._store.refresh(partial(self._show_progress, None))
            return
        self._show_progress(progress)
        if not self._throttle.isActive():  # the very first tracks are shown at once
            self._throttle.start(_REFRESH_MS if len(self._store.snapshot.catalogue) else 0)

    def _show_progress(self, progress: Progress | None) -> None:
        if _is_scanning(self.progress) and not _is_scanning(progress):
            self.scanned.emit()
        self.progress = progress
        self.progressed.emit()


def _is_scanning(progress: Progress | None) -> bool:
    return progress is not None and progress.activity != LISTENING
