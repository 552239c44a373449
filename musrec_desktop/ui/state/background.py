"""Running work off the UI thread, and bringing its result back."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

Result = TypeVar("Result")


class Lane(QObject):
    """One thread that does its calls in order."""

    failed = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="musrec-lane")
        self._waiting: dict[object, tuple[Callable[[], Any], Callable[[Any], object] | None]] = {}
        self._closed = False
        self._finished.connect(self._deliver)

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        *,
        purpose: object = None,
    ) -> None:
        """`then` runs on the UI thread. A call replaces a waiting one of the same purpose."""
        if not self._closed:
            key = purpose or object()
            self._waiting[key] = work, then
            self._thread.submit(self._work, key)

    def close(self, *, finish: bool = False) -> None:
        self._closed = True
        self._thread.shutdown(wait=finish, cancel_futures=not finish)

    def _work(self, key: object) -> None:
        if call := self._waiting.pop(key, None):
            work, then = call
            try:
                result = work()
                if then:
                    self._finished.emit(partial(then, result))
            except Exception as error:
                if not self._closed:
                    self.failed.emit(error)

    def _deliver(self, then: Callable[[], object]) -> None:
        if not self._closed:
            then()
