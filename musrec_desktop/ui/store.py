"""The window's link to the library: the latest snapshot, and the work that keeps it fresh."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from musrec_desktop.jobs.analysis import LISTENING
from musrec_desktop.jobs.indexer import Indexer
from musrec_desktop.jobs.progress import Progress
from musrec_desktop.jobs.refitter import Refitter
from musrec_desktop.jobs.watcher import Watcher
from musrec_desktop.jobs.workers import WorkerPool
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_roots, all_roots
from musrec_desktop.library.tracks import Track
from musrec_desktop.recommend.names import DEFAULT_METHOD
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.ui.background import Lane

Result = TypeVar("Result")
GLIMPSE = "glimpse"  # a setting: the tracks to read first at the next start
_REFRESH_MS = 500


class Store(QObject):
    changed = Signal()
    progressed = Signal()
    scanned = Signal()  # every file is listed, though not yet analysed
    written = Signal()
    setting_changed = Signal()
    method_changed = Signal()
    said = Signal(str)  # a quiet message for the user
    failed = Signal(object)
    _reported = Signal(object)
    _refitted = Signal()
    _disk_changed = Signal()

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.library = library
        # _newest belongs to the reading lane.
        self.snapshot = self._newest = Snapshot(library, roots=all_roots(library))
        self.progress: Progress | None = None
        self.paused = False
        self.undo_stack = QUndoStack(self, undoLimit=100)
        self._settings = library.settings()
        self._reading, self._asking, self._writing = Lane(self), Lane(self), Lane(self)
        self._computing, self._pool = Lane(self), WorkerPool()
        self._watcher = Watcher((), self._disk_changed.emit)
        self._disk_changed.connect(self.rescan)
        for lane in (self._reading, self._asking, self._writing, self._computing):
            lane.failed.connect(self.failed)
        self._throttle = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._throttle.timeout.connect(self.refresh)
        self._reported.connect(self._on_progress)
        self._refitted.connect(self._load_fit)
        self._indexer = Indexer(library, self._reported.emit, self.failed.emit)
        self._refitter = Refitter(library, self._refitted.emit, self.failed.emit)
        glimpse = partial(Snapshot.with_glimpse, track_ids=self.setting(GLIMPSE, []))
        self._reading.run(partial(self._advance, glimpse), self._on_glimpse)

    @property
    def method(self) -> str:
        return str(self.setting("method", DEFAULT_METHOD))

    def setting(self, name: str, default: Any = None) -> Any:
        return self._settings.get(name, default)

    def set_setting(self, name: str, value: Any) -> None:
        if self._settings.get(name) != value:
            self._settings[name] = value
            self._writing.run(partial(self.library.set_setting, name, value), purpose=name)
            self.setting_changed.emit()
            if name == "method":
                self._load_fit()
                self.refresh(self.method_changed.emit)

    def ask(
        self,
        question: Callable[[Snapshot], Result],
        then: Callable[[Result], object],
        *,
        purpose: object = None,
    ) -> None:
        self._asking.run(lambda: question(self.snapshot), then, purpose=purpose)

    def write(
        self, change: Callable[[Library], Result], then: Callable[[Result], object] | None = None
    ) -> None:
        """`then` runs once the snapshot shows the change."""

        def done(result: Result) -> None:
            self.refresh(then and partial(then, result))
            self.written.emit()

        self._writing.run(partial(change, self.library), done)

    def edit(
        self, text: str, do: Callable[[Library], object], undo: Callable[[Library], object]
    ) -> None:
        self.undo_stack.push(_Edit(text, partial(self.write, do), partial(self.write, undo)))

    def edit_reversibly(
        self,
        text: str,
        apply: Callable[[Library, Result], Result],
        change: Result,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`apply` makes a change, and returns the change that undoes it."""
        changes = [change]

        def flip() -> None:
            self.write(
                lambda library: changes.append(apply(library, changes.pop())),
                then and (lambda _: then()),
            )

        self.undo_stack.push(_Edit(text, flip, flip))

    def after_writes(self, then: Callable[[], object]) -> None:
        self._writing.run(lambda: None, lambda _: then())

    def compute(
        self, work: Callable[..., Result], *arguments: object, then: Callable[[Result], object]
    ) -> None:
        """In a worker process. `work` gets the library first."""

        def run() -> Result:
            with WorkerPool() as self._pool:
                return self._pool.submit(work, self.library, *arguments).result()

        self._computing.run(run, then)

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        def publish(snapshot: Snapshot) -> None:
            self._publish(snapshot)
            if then:
                then()

        self._reading.run(
            partial(self._advance, Snapshot.refreshed), publish, purpose=None if then else "refresh"
        )

    def add_paths(self, paths: list[Path]) -> None:
        self.write(partial(add_roots, paths=paths), lambda _: self.rescan())

    def rescan(self) -> None:
        self._on_progress(Progress("Looking for music", 0))
        self._indexer.rescan()
        if (roots := tuple(root.path for root in self.snapshot.roots)) != self._watcher.roots:
            self._reading.run(self._watcher.close)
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
        self._reading.close()
        self._asking.close()
        self._computing.close()
        self._pool.close()
        self._watcher.close()
        self._refitter.close()
        self._indexer.close()
        self._writing.run(self.library.checkpoint)
        self._writing.close(finish=True)

    def _advance(self, step: Callable[[Snapshot], Snapshot]) -> Snapshot:
        self._newest = step(self._newest)
        return self._newest

    def _publish(self, snapshot: Snapshot) -> None:
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self.changed.emit()
        self._refitter.check(self.method)

    def _on_glimpse(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.changed.emit()
        self._after_questions(
            lambda: self.refresh(lambda: self._after_questions(self._finish_starting))
        )

    def _after_questions(self, then: Callable[[], object]) -> None:
        """So that what there is to show is shown before more work begins."""
        self.ask(lambda _: None, lambda _: QTimer.singleShot(0, self, then))

    def _finish_starting(self) -> None:
        self._reading.run(self.snapshot.prepare)
        self._computing.run(partial(back_up_if_due, self.library))
        if self.snapshot.roots:
            self.rescan()

    def _load_fit(self) -> None:
        step = partial(Snapshot.with_stored_fit, method=self.method)
        self._reading.run(partial(self._advance, step), self._publish, purpose="fit")

    def _on_progress(self, progress: Progress | None) -> None:
        if progress is None:
            self.refresh(partial(self._show_progress, None))
        else:
            self._show_progress(progress)
            if not self._throttle.isActive():
                self._throttle.start()

    def _show_progress(self, progress: Progress | None) -> None:
        if _is_scanning(self.progress) and not _is_scanning(progress):
            self.scanned.emit()
        self.progress = progress
        self.progressed.emit()


def _is_scanning(progress: Progress | None) -> bool:
    return progress is not None and progress.activity != LISTENING


class _Edit(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text.replace("&", "&&"))
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()
