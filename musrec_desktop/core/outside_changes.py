"""Taking up what other processes write to the open library, such as a command or a server."""

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.core.store import Store
from musrec_desktop.runtime.main_thread import Timer

_CHECK_SECONDS = 1


class OutsideChanges:
    def __init__(self, store: Store, indexing: Indexing, online: Online) -> None:
        self._store, self._indexing, self._online = store, indexing, online
        self._version: int | None = None
        self._timer = Timer(store.main, self._check)
        store.opened.connect(self._check)

    def _check(self) -> None:
        self._timer.start(_CHECK_SECONDS)
        # Indexing and fetching write all the time, and refresh at their own pace.
        is_indexing = self._indexing.progress and not self._indexing.paused
        if not is_indexing and not (self._online.progress and not self._online.paused):
            self._store.writer.run(self._read_version, self._on_version, purpose=self)

    def _read_version(self) -> int:
        """A number that changes when any connection but the store's writer has written."""
        return int(self._store.library.value("PRAGMA data_version"))

    def _on_version(self, version: int) -> None:
        if version != self._version:
            self._version = version
            self._store.refresh()
