"""Refitting behind the window."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from time import monotonic

from musrec_desktop.errors import UserError, describe
from musrec_desktop.jobs.refit import needs_refit, refit_if_needed, stored_revision
from musrec_desktop.jobs.workers import WorkerLostError, WorkerPool
from musrec_desktop.library.database import Library

_REST_FACTOR = 3  # while tracks keep arriving, refits take a quarter of one core
_LINGER_SECONDS = 5


class Refitter:
    """A thread that has a worker store a new fit whenever the old one has fallen behind."""

    def __init__(
        self, library: Library, done: Callable[[], None], fail: Callable[[Exception], None]
    ) -> None:
        """Both callbacks run on the thread; `done` when there is another fit to load."""
        self._library, self._done, self._fail = library, done, fail
        self._method = ""
        self._failing = False
        self._announced: tuple[str, int | None] | None = None
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._pool = WorkerPool()
        threading.Thread(target=self._run, name="musrec-refitter", daemon=True).start()

    def check(self, method: str) -> None:
        self._method = method
        self._wanted.set()

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        self._pool.close()

    def _run(self) -> None:
        while self._wanted.wait() and not self._closed.is_set():
            try:
                with WorkerPool() as self._pool:
                    while self._wanted.wait(_LINGER_SECONDS) and not self._closed.is_set():
                        self._wanted.clear()
                        self._refit()
            except CancelledError:
                return
            except (WorkerLostError, MemoryError) as error:
                if not self._failing:  # every change to the library brings another try
                    self._failing = True
                    self._fail(
                        UserError(f"Recommendations could not be updated. {describe(error)}")
                    )
            except Exception as error:
                self._fail(error)

    def _refit(self) -> None:
        method = self._method
        self._announce(method)
        if needs_refit(self._library, method):
            started = monotonic()
            self._pool.submit(refit_if_needed, self._library, method).result()
            self._failing = False
            self._announce(method)
            if needs_refit(self._library, method):
                self._closed.wait(_REST_FACTOR * (monotonic() - started))

    def _announce(self, method: str) -> None:
        """A command may have stored a fit too."""
        if (stored := (method, stored_revision(self._library, method))) != self._announced:
            self._announced = stored
            self._done()
