"""Preparing the slower pages whenever the library has stopped changing."""

from PySide6.QtCore import QTimer

from musrec_desktop.ui.listings.preparing import prefetch
from musrec_desktop.ui.state.executor import SerialExecutor
from musrec_desktop.ui.state.store import Store

_QUIET_MS = 1500


class Prefetcher(QTimer):
    """It has its own thread, so that neither a write nor a question waits for it."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, singleShot=True, interval=_QUIET_MS)
        self._executor = SerialExecutor(self)
        self._executor.failed.connect(store.failed)
        self._store = store
        store.changed.connect(self.stop)
        store.prepared.connect(self.start)
        self.timeout.connect(lambda: self._executor.run(self._prefetch, purpose=self))

    def close(self) -> None:
        self._executor.close()

    def _prefetch(self) -> None:
        snapshot = self._store.snapshot
        for _ in prefetch(snapshot):
            if snapshot is not self._store.snapshot:
                return
