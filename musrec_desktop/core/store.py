"""The library as a front end sees it: the latest snapshot, and questions and writes in order."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TypeVar
from weakref import ref

from musrec_desktop.core.settings import Setting, Settings
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.errors import NotSavedError, UserError
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.refitter import Refitter
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import MainThread, Signal
from musrec_desktop.runtime.workers import WorkerPool

Result = TypeVar("Result")
Prepare = Callable[[Snapshot], Iterator[object]]  # short steps that fill a new snapshot's caches


class Store:
    def __init__(self, library: Library, main: MainThread, prepare: Prepare) -> None:
        self.opened = Signal[()](main)  # the tracks are on show, so other work may begin
        self.changed = Signal[()](main)
        self.prepared = Signal[()](main)  # the snapshot's preparations are done
        self.written = Signal[()](main)
        self.method_changed = Signal[()](main)
        self.message = Signal[str](main)  # a quiet message for the user
        self.failed = Signal[Exception](main)
        self.library, self.main, self._start_preparing = library, main, prepare
        # The reading thread makes _newest, and the main thread takes it up as `snapshot`.
        self.snapshot = self._newest = Snapshot.unread(library)
        self._announced = ref(self.snapshot)
        self.puts_off_refits = False  # while tracks pour in, a model would be out of date at once
        self.unsaved: list[Exception] = []  # failed writes that the owner has not been told of yet
        self._preparations: Iterator[object] = iter(())
        self._swapping_models = threading.Lock()
        self._reading, self._asking, self.writer, self._computing = (
            SerialExecutor(main) for _ in range(4)
        )
        self._pool = WorkerPool()
        for executor in (self._reading, self._asking, self.writer, self._computing):
            executor.failed.connect(self.failed.emit)
        self.settings = Settings(library, main, self.writer)
        self.settings.failed.connect(self.failed.emit)
        self.settings.changed.connect(self._on_setting_changed)
        self._refitter = Refitter(library, main.posting(self._load_model), self.failed.emit)
        self.set_fetching = self._refitter.set_fetching
        self._reading.run(self._read_changes, self._on_first_read)

    @property
    def method(self) -> str:
        return str(self.settings.get(Setting.METHOD))

    def ask(
        self,
        question: Callable[[Snapshot], Result],
        then: Callable[[Result], object],
        *,
        purpose: object = None,
    ) -> None:
        """Answer a question from the latest snapshot. It replaces a waiting one of this purpose."""

        self._asking.run(lambda: question(self.latest()), then, purpose=purpose)

    def latest(self) -> Snapshot:
        """The newest snapshot, for any thread but the main one: it waits while a model loads."""
        with self._swapping_models:
            return self._newest

    def write(
        self, change: Callable[[Library], Result], then: Callable[[Result], object] | None = None
    ) -> None:
        """Change the library on the writing thread. `then` runs once the snapshot shows it."""

        def done(result: Result) -> None:
            self.refresh(then and partial(then, result))
            self.written.emit()

        def attempt() -> Result:
            try:
                return change(self.library)
            except Exception as error:
                self.unsaved.append(error if isinstance(error, UserError) else NotSavedError(error))
                raise

        self.writer.run(attempt, done, on_error=lambda _: self.failed.emit(self.unsaved.pop(0)))

    def after_writes(self, then: Callable[[], object]) -> None:
        self.writer.run(lambda: None, lambda _: then())

    def compute(
        self,
        work: Callable[..., Result],
        *arguments: object,
        then: Callable[[Result], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Run `work(library, *arguments)` in a worker process."""

        def run() -> Result:
            try:
                with WorkerPool() as self._pool:
                    return self._pool.submit(work, self.library, *arguments).result()
            except sqlite3.OperationalError as error:
                raise error if on_error else NotSavedError(error) from None

        self._computing.run(run, then, on_error=on_error)

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        """Catch up with the library's changes."""

        def publish(_: None) -> None:
            self._publish()
            if then:
                then()

        self._reading.run(self._read_changes, publish, purpose=None if then else "refresh")

    def close(self) -> None:
        self._reading.close()
        self._asking.close()
        self._computing.close()
        self._pool.close()
        self._refitter.close()
        self.writer.run(self.library.checkpoint)
        self.writer.close(finish=True)

    def _on_setting_changed(self, name: str) -> None:
        if name == Setting.METHOD:
            self._load_model()
            self.refresh(self.method_changed.emit)

    def _read_changes(self) -> None:
        if (refreshed := self._newest.refreshed()) != self._newest:
            self._newest = refreshed

    def _on_first_read(self, _: None) -> None:
        self._announce()
        self.ask(lambda _: None, lambda _: self.main.post(self._finish_opening))

    def _finish_opening(self) -> None:
        self._publish()
        self.opened.emit()

    def _announce(self) -> None:
        newest = self._newest
        if newest.catalogue is not self.snapshot.catalogue:
            self._free_gradually(self.snapshot.catalogue.derived_values())
        self.snapshot = newest
        if self._announced() is not newest:
            self._announced = ref(newest)
            self.changed.emit()

    def _free_gradually(self, values: list[object]) -> None:
        """Let go of these one by one. Freeing a large library's at once would pause the window."""

        def free() -> None:
            while values:
                values.pop()

        self.main.post(partial(self._reading.run, free))  # once the listeners have let go too

    def _publish(self) -> None:
        self._announce()
        has_anything = len(self.snapshot.catalogue) or self.snapshot.model
        if has_anything and not self.puts_off_refits:
            self._refitter.check(self.method)
            self._preparations = self._start_preparing(self.snapshot)
            self._prepare()

    def _prepare(self) -> None:
        """Take one step of preparation. Steps are short, since a busy thread slows painting."""
        self._reading.run(
            lambda: next(self._preparations, None) is not None,
            lambda has_more: self._prepare() if has_more else self.prepared.emit(),
            purpose="prepare",
        )

    def _load_model(self) -> None:
        """Load the stored model. The old one goes first, since a model is a third of all memory."""
        self.snapshot = replace(self.snapshot, model=None)
        self._reading.run(self._swap_models, lambda _: self._publish(), purpose="fit")

    def _swap_models(self) -> None:
        with self._swapping_models if self._newest.model else nullcontext():  # questions wait
            self._newest, self._preparations = replace(self._newest, model=None), iter(())
            self._newest = self._newest.with_stored_model(self.method)
