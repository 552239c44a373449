"""All of the window's shared state. Widgets are given the parts that they need."""

import gc

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.session import Session
from musrec_desktop.library.database import Library
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import Timer
from musrec_desktop.server.serving import Serving
from musrec_desktop.ui.listings.preparing import prefetch, preparations
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.event_loop import QtEventLoop
from musrec_desktop.ui.state.navigator import Navigator

_PREFETCH_AFTER_SECONDS = 1.5  # without a change to the library
_GARBAGE_CHECK_SECONDS = 0.2  # a collection pauses the window for longer, the more has piled up
_NEW_OBJECTS_WORTH_COLLECTING = 3000
_COLLECTIONS_BETWEEN_FULL = 500


class Context(Session):
    """The open library, and what only a window needs: covers, routes and prefetched pages."""

    def __init__(self, library: Library, window: QWidget) -> None:
        super().__init__(library, QtEventLoop(window), preparations)
        self.window = window
        self.serving = Serving(self)
        self.covers = Covers(self.store, window)
        self.navigator = Navigator(window)
        self.indexing.scanned.connect(self.covers.retry)
        # A thread of its own, so that neither a write nor a question waits for it.
        self._prefetching = SerialExecutor(self.main)
        self._prefetching.failed.connect(self.store.failed.emit)
        quiet = Timer(self.main, lambda: self._prefetching.run(self._prefetch, purpose=self))
        self.store.changed.connect(quiet.stop)
        self.store.prepared.connect(lambda: quiet.start(_PREFETCH_AFTER_SECONDS))
        # Python would collect on any thread, and Qt crashes if its objects die on another.
        gc.disable()
        self._garbage_timer = Timer(self.main, self._collect_garbage)
        self._garbage_timer.start(_GARBAGE_CHECK_SECONDS)

    def close(self) -> None:
        self.serving.close()
        self.covers.close()
        self._prefetching.close()
        super().close()

    def _prefetch(self) -> None:
        snapshot = self.store.snapshot
        for _ in prefetch(snapshot):
            if snapshot is not self.store.snapshot:
                return

    def _collect_garbage(self) -> None:
        self._garbage_timer.start(_GARBAGE_CHECK_SECONDS)
        young, _, since_full = gc.get_count()
        if young > _NEW_OBJECTS_WORTH_COLLECTING:
            gc.collect(2 if since_full > _COLLECTIONS_BETWEEN_FULL else 1)
