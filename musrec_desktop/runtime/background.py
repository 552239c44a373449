"""The one kind of background thread: it runs its work each time that it is asked to."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from musrec_desktop.runtime.workers import WorkerPool


class BackgroundLoop:
    """A thread that runs `work` on request. Requests that come while it runs count as one."""

    def __init__(
        self, name: str, work: Callable[[], object], fail: Callable[[Exception], object]
    ) -> None:
        """Start the thread. It calls `fail` with any error from `work`, and carries on."""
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
        """Pause or resume the work, which pauses where it calls `wait_while_paused`."""
        self.is_paused = paused
        self.wake()

    def wake(self) -> None:
        """Make a pending `wait` test its condition again."""
        with self._changed:
            self._changed.notify()

    def close(self, *, wait_seconds: float | None = 0) -> None:
        """Stop the thread: at the work's next wait, or at once if it is waiting for a worker."""
        self.is_closed = True
        self.wake()
        if self._pool:
            self._pool.close()
        self._thread.join(wait_seconds)

    # The rest is for the work to call.

    def take_request(self) -> bool:
        """Clear the pending request, and return whether there was one."""
        if requested := self.is_requested:
            self.is_requested = False
        return requested

    def wait(self, until: Callable[[], object] = bool, seconds: float | None = None) -> bool:
        """Wait for `until()`. Returns False on timeout; raises CancelledError once closed."""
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
