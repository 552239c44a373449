"""Searching the open library for what is doubtful, in workers, while somebody is looking."""

from collections.abc import Sequence
from concurrent.futures import as_completed
from contextlib import ExitStack

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.editing.tidying.proposals import (
    Findings,
    Proposal,
    Topic,
    ignored_keys,
    kept_ids_of,
)
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.main_thread import Signal, Timer
from musrec_desktop.runtime.workers import WorkerPool

_SEARCH_AFTER_SECONDS = 0.3  # from a change to the library
_SEARCH_AFTER_SECONDS_WHILE_INDEXING = 30


class Tidying:
    def __init__(self, store: Store, edits: Edits, indexing: Indexing) -> None:
        self.changed = Signal[()](store.main)
        self.findings: Findings = {}  # a topic is absent until it has first been searched
        self.ignored_count = 0
        self.is_searching = False
        self._store, self._indexing = store, indexing
        self._is_wanted, self._is_stale = False, True
        self._edit_count = 0  # what a search finds is dropped if an edit was made since its start
        self._pools: list[WorkerPool] = []
        self._timer = Timer(store.main, self._start)
        self._loop = BackgroundLoop("tidying", self._search, self._on_failure)
        self._revision = store.snapshot.revision
        store.changed.connect(self._on_library_changed)
        edits.changed.connect(self._on_edit)
        indexing.progressed.connect(self._on_progress)

    def set_wanted(self, is_wanted: bool) -> None:
        """Keep the findings current, or stop doing so."""
        self._is_wanted = is_wanted
        self._start()

    def withdraw(self, topic: Topic, proposals: Sequence[Proposal]) -> None:
        """Drop proposals that have been dealt with, without waiting for the next search."""
        keys, hidden = {one.key for one in proposals}, kept_ids_of(proposals)
        self.findings[topic] = [
            one
            for one in self.findings.get(topic, [])
            if one.key not in keys and hidden.keys().isdisjoint(one.kept_ids)
        ]
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self._loop.close()
        for pool in self._pools:
            pool.close()

    def _on_edit(self) -> None:
        self._edit_count += 1
        self._is_stale = True
        self._timer.start(_SEARCH_AFTER_SECONDS)

    def _on_library_changed(self) -> None:
        if self._revision != (revision := self._store.snapshot.revision):
            self._revision, self._is_stale = revision, True
            if not self._timer.is_running:
                is_busy = self._indexing.progress is not None and self.findings
                self._timer.start(
                    _SEARCH_AFTER_SECONDS_WHILE_INDEXING if is_busy else _SEARCH_AFTER_SECONDS
                )

    def _on_progress(self) -> None:
        if self._indexing.progress is None:
            self._start()

    def _start(self) -> None:
        if self._is_wanted and self._is_stale:
            self._is_stale, self.is_searching = False, True
            self._store.after_writes(self._loop.request)

    def _search(self) -> None:
        """Run the searches, and post what each finds. This is on the background thread."""
        from musrec_desktop.editing.tidying.finding import SEARCHES

        library, edit_count = self._store.library, self._edit_count
        ignored = ignored_keys(library)
        with ExitStack() as stack:
            self._pools = [stack.enter_context(WorkerPool()) for _ in SEARCHES]
            self._loop.wait(seconds=0)  # it may have closed meanwhile
            pairs = zip(self._pools, SEARCHES, strict=True)
            searches = [pool.submit(search, library) for pool, own in pairs for search in own]
            for done in as_completed(searches):
                if edit_count != self._edit_count:
                    return
                findings = {
                    topic: [one for one in found if one.key not in ignored]
                    for topic, found in done.result().items()
                }
                self._store.main.post(self._show, findings, len(ignored), edit_count)
        self._store.main.post(self._finish)

    def _show(self, findings: Findings, ignored_count: int, edit_count: int) -> None:
        if edit_count == self._edit_count:
            self.findings |= findings
            self.ignored_count = ignored_count
            self.changed.emit()

    def _finish(self) -> None:
        self.is_searching = self._loop.is_requested
        self.changed.emit()

    def _on_failure(self, error: Exception) -> None:
        self._store.failed.emit(error)
        self._store.main.post(self._finish)
