"""The one kind of background thread: it runs its work each time that it is asked to."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from musrec_desktop.runtime.workers import WorkerPool


class BackgroundLoop:
    """Requests that come while the work runs count as one. Any thread may ask, pause or close."""

    def __init__(
        self, name: str, work: Callable[[], object], fail: Callable[[Exception], object]
    ) -> None:
        """`work` and `fail` run on the thread, which carries on after a failure."""
        self.is_requested = self.is_paused = self.is_closed = False
        self.repeat_in: float | None = None  # seconds after which the work runs unasked
        self._work, self._fail = work, fail
        self._changed = threading.Condition()
        self._pool: WorkerPool | None = None
        self._thread = threading.Thread(target=self._run, name=f"musrec-{name}", daemon=True)
        self._thread.start()

    def request(self) -> None:
        self.is_requested = True
        self.wake()

    def set_paused(self, paused: bool) -> None:
        """The work pauses where it calls `wait_while_paused`."""
        self.is_paused = paused
        self.wake()

    def wake(self) -> None:
        """Have a `wait` look at its condition again."""
        with self._changed:
            self._changed.notify()

    def close(self, *, wait_seconds: float | None = 0) -> None:
        """The work ends at its next wait, or at once if it is waiting for a worker."""
        self.is_closed = True
        self.wake()
        if self._pool:
            self._pool.close()
        self._thread.join(wait_seconds)

    # The rest is for the work to call.

    def take_request(self) -> bool:
        """Whether one was waiting. The caller serves it."""
        if requested := self.is_requested:
            self.is_requested = False
        return requested

    def wait(self, until: Callable[[], object] = bool, seconds: float | None = None) -> bool:
        """False if the time ran out. Raises CancelledError once the loop is closed."""
        with self._changed:
            met = self._changed.wait_for(lambda: self.is_closed or until(), seconds)
        if self.is_closed:
            raise CancelledError
        return bool(met)

    def wait_while_paused(self, unless: Callable[[], object] = bool) -> None:
        self.wait(lambda: not self.is_paused or unless())

    @contextmanager
    def workers(self, size: int = 1) -> Iterator[WorkerPool]:
        with WorkerPool(size) as self._pool:
            self.wait(seconds=0)
            yield self._pool

    def _run(self) -> None:
        while not self.is_closed:
            try:
                self.wait(self.take_request, self.repeat_in)
                self.repeat_in = None
                self._work()
            except Exception as error:
                if not self.is_closed:
                    self._fail(error)
