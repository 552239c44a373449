"""Running work off the UI thread, and bringing its result back."""

from collections.abc import Callable
from functools import partial
from threading import Event, Lock
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from musrec_desktop.runtime.background import BackgroundLoop

Result = TypeVar("Result")


class _Call(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any], object] | None
    on_error: Callable[[Exception], object] | None


class SerialExecutor(QObject):
    """One thread that does its calls in order."""

    failed = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._loop, self._lock = BackgroundLoop("executor", self._work, self.failed.emit), Lock()
        self._waiting: dict[object, _Call] = {}
        self._closed = False
        self._finished.connect(self._deliver)

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        *,
        purpose: object = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """`then` and `on_error` run on the UI thread; without `on_error`, `failed` is emitted.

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
                    self._finished.emit(partial(then, result))
            except Exception as error:
                self._finished.emit(partial(on_error or self.failed.emit, error))

    def _deliver(self, then: Callable[[], object]) -> None:
        if not self._closed:
            then()
