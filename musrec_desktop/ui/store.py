"""The window's link to the library: the latest snapshot, and the work that keeps it fresh."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from superqt.utils import QSignalThrottler

from musrec_desktop.jobs.indexer import Indexer
from musrec_desktop.jobs.progress import Progress
from musrec_desktop.jobs.refitter import Refitter
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root, all_roots
from musrec_desktop.library.tracks import Track
from musrec_desktop.recommend.names import DEFAULT_METHOD
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.ui.background import Lane

Result = TypeVar("Result")
_REFRESH_MS = 500


class Store(QObject):
    changed = Signal()
    progressed = Signal()
    setting_changed = Signal(str)
    said = Signal(str)  # a quiet message for the user
    failed = Signal(object)
    _reported = Signal(object)
    _refitted = Signal()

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
        for lane in (self._reading, self._asking, self._writing):
            lane.failed.connect(self.failed)
        self._throttle = QSignalThrottler(parent=self)
        self._throttle.setTimeout(_REFRESH_MS)
        self._throttle.triggered.connect(self.refresh)
        self._reported.connect(self._on_progress)
        self._refitted.connect(self._load_fit)
        self._indexer = Indexer(library, self._reported.emit, self.failed.emit)
        self._refitter = Refitter(library, self._refitted.emit, self.failed.emit)
        self._reading.run(partial(self._advance, Snapshot.refreshed), self._on_first_read)

    @property
    def method(self) -> str:
        return str(self.setting("method", DEFAULT_METHOD))

    def setting(self, name: str, default: Any = None) -> Any:
        return self._settings.get(name, default)

    def set_setting(self, name: str, value: Any) -> None:
        if self._settings.get(name) != value:
            self._settings[name] = value
            self._writing.run(partial(self.library.set_setting, name, value), purpose=name)
            self.setting_changed.emit(name)
            if name == "method":
                self._load_fit()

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
        self._writing.run(
            partial(change, self.library),
            lambda result: self.refresh(then and partial(then, result)),
        )

    def edit(
        self, text: str, do: Callable[[Library], object], undo: Callable[[Library], object]
    ) -> None:
        self.undo_stack.push(_Edit(text, partial(self.write, do), partial(self.write, undo)))

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        def publish(snapshot: Snapshot) -> None:
            self._publish(snapshot)
            if then:
                then()

        self._reading.run(
            partial(self._advance, Snapshot.refreshed), publish, purpose=None if then else "refresh"
        )

    def add_paths(self, paths: list[Path]) -> None:
        self.write(
            lambda library: [add_root(library, path) for path in paths], lambda _: self.rescan()
        )

    def rescan(self) -> None:
        self._on_progress(Progress("Looking for music", 0))
        self._indexer.rescan()

    def hurry(self, track: Track) -> None:
        if track.status == "pending":
            self._indexer.hurry(track.id)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._indexer.set_paused(paused)
        self.progressed.emit()

    def close(self) -> None:
        self._throttle.cancel()
        self._reading.close()
        self._asking.close()
        self._refitter.close()
        self._indexer.close()
        self._writing.close(finish=True)

    def _advance(self, step: Callable[[Snapshot], Snapshot]) -> Snapshot:
        self._newest = step(self._newest)
        return self._newest

    def _publish(self, snapshot: Snapshot) -> None:
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self.changed.emit()
        self._refitter.check(self.method)

    def _on_first_read(self, snapshot: Snapshot) -> None:
        self._publish(snapshot)
        # Queued behind the first page's question, so that the window is usable first.
        self.ask(lambda _: None, lambda _: self._finish_starting())

    def _finish_starting(self) -> None:
        self._load_fit()
        self._reading.run(self.snapshot.catalogue.prepare)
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
            self._throttle.throttle()

    def _show_progress(self, progress: Progress | None) -> None:
        self.progress = progress
        self.progressed.emit()


class _Edit(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text.replace("&", "&&"))
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()
