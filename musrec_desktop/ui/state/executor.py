"""Running work off the UI thread, and bringing its result back."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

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
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="musrec-lane")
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
            key = purpose or object()
            self._waiting[key] = _Call(work, then, on_error)
            self._thread.submit(self._work, key)

    def close(self, *, finish: bool = False) -> None:
        self._closed = True
        self._thread.shutdown(wait=finish, cancel_futures=not finish)

    def _work(self, key: object) -> None:
        if call := self._waiting.pop(key, None):
            work, then, on_error = call
            try:
                result = work()
                if then:
                    self._finished.emit(partial(then, result))
            except Exception as error:
                self._finished.emit(partial(on_error or self.failed.emit, error))

    def _deliver(self, then: Callable[[], object]) -> None:
        if not self._closed:
            then()
