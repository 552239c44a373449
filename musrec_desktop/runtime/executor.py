"""Running work off the main thread, and bringing its result back."""

from collections.abc import Callable
from functools import partial
from threading import Event, Lock
from typing import Any, NamedTuple, TypeVar

from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.main_thread import MainThread, Signal

Result = TypeVar("Result")


class _Call(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any], object] | None
    on_error: Callable[[Exception], object] | None


class SerialExecutor:
    """One thread that does its calls in order."""

    def __init__(self, main: MainThread) -> None:
        self.failed = Signal[Exception](main)
        self._loop, self._lock = BackgroundLoop("executor", self._work, self.failed.emit), Lock()
        self._waiting: dict[object, _Call] = {}
        self._closed = False
        self._main = main

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        *,
        purpose: object = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """`then` and `on_error` run on the main thread; without `on_error`, `failed` is emitted.

        A call replaces a waiting one of the same purpose.
        """
        if not self._closed:
            with self._lock:
                self._waiting[purpose or object()] = _Call(work, then, on_error)
            self._loop.request()

    def wait(self) -> None:
        """Block until the calls made so far are done."""
        if not self._closed:
            finished = Event()
            self.run(finished.set)
            finished.wait()

    def close(self, *, finish: bool = False) -> None:
        if finish:
            self.wait()
        self._closed = True
        self._loop.close()

    def _work(self) -> None:
        while self._waiting and not self._closed:
            with self._lock:
                work, then, on_error = self._waiting.pop(next(iter(self._waiting)))
            try:
                result = work()
                if then:
                    self._main.post(self._deliver, partial(then, result))
            except Exception as error:
                self._main.post(self._deliver, partial(on_error or self.failed.emit, error))

    def _deliver(self, then: Callable[[], object]) -> None:
        if not self._closed:
            then()
