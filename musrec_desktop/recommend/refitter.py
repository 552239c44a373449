"""Refitting behind the window."""

from collections.abc import Callable
from time import monotonic

from musrec_desktop.errors import UserError, describe
from musrec_desktop.library.database import Library
from musrec_desktop.library.revisions import tags_revision
from musrec_desktop.library.tracks import track_count
from musrec_desktop.recommend.refit import (
    Staleness,
    needs_refit,
    refit_if_needed,
    staleness,
    stored_revision,
)
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.workers import WorkerLostError, WorkerPool

_REST_FACTOR = 3  # while tracks keep arriving, refits take a quarter of one core
_LINGER_SECONDS = 5  # for which an idle worker is kept
# Tags must stay unchanged for a quiet spell before a refit, the longer the larger the library.
_TRACKS_PER_QUIET_SECOND = 3000
_MOST_QUIET_SPELLS = 20
# The wait between refits while tags are being fetched doubles from the first to the longest.
_FIRST_FETCH_SECONDS = 10.0
_LONGEST_FETCH_SECONDS = 600.0


class Refitter:
    """Has a worker store a new model whenever the old one has fallen behind."""

    def __init__(
        self, library: Library, done: Callable[[], None], fail: Callable[[Exception], None]
    ) -> None:
        """Both callbacks run on a background thread; `done` when there is a model to load."""
        self._library, self._done, self._fail = library, done, fail
        self._method = ""
        self._failing = False
        self._fetch_wait: float | None = None  # between refits, while tags are being fetched
        self._announced: tuple[str, int | None] | None = None
        self._loop = BackgroundLoop("refitter", self._refit_until_idle, self._on_failure)
        self.close = self._loop.close

    def check(self, method: str) -> None:
        """Refit this method's model in the background, if it has fallen behind."""
        self._method = method
        self._loop.request()

    def set_fetching(self, is_fetching: bool) -> None:
        """Say whether tags are being fetched. That can take hours, so refits then grow rarer."""
        self._fetch_wait = (self._fetch_wait or _FIRST_FETCH_SECONDS) if is_fetching else None
        self._loop.wake()

    def _refit_until_idle(self) -> None:
        """Refit for each request, keeping the worker while changes follow one another."""
        with self._loop.workers() as pool:
            self._refit(pool)
            while self._loop.wait(self._loop.take_request, _LINGER_SECONDS):
                self._refit(pool)

    def _refit(self, pool: WorkerPool) -> None:
        method = self._method
        self._announce(method)
        (self._wait_for_more_tags if self._fetch_wait else self._wait_for_tags_to_settle)(method)
        if method == self._method and needs_refit(self._library, method):
            started = monotonic()
            pool.submit(refit_if_needed, self._library, method).result()
            self._failing = False
            self._announce(method)
            if needs_refit(self._library, method):
                self._loop.wait(seconds=_REST_FACTOR * (monotonic() - started))

    def _wait_for_more_tags(self, method: str) -> None:
        loop, started = self._loop, monotonic()
        while (wait := self._fetch_wait) and staleness(self._library, method) is Staleness.TAGS:
            left = started + wait - monotonic()
            if not loop.wait(lambda: loop.take_request() or not self._fetch_wait, left):
                self._fetch_wait = self._fetch_wait and min(2 * wait, _LONGEST_FETCH_SECONDS)
                return
            if method != self._method:
                loop.request()
                return
            self._announce(method)

    def _wait_for_tags_to_settle(self, method: str) -> None:
        """Wait until tags stop changing. The owner's are placed at once, so learning can wait."""
        quiet = track_count(self._library) / _TRACKS_PER_QUIET_SECOND
        deadline, seen = monotonic() + _MOST_QUIET_SPELLS * max(1, quiet), None
        while staleness(self._library, method) is Staleness.TAGS and monotonic() < deadline:
            earlier, seen = seen, tags_revision(self._library)
            if seen == earlier or self._loop.wait(lambda: self._method != method, quiet):
                return
            self._announce(method)

    def _on_failure(self, error: Exception) -> None:
        if not isinstance(error, WorkerLostError | MemoryError):
            self._fail(error)
        elif not self._failing:  # every change to the library brings another try
            self._failing = True
            self._fail(UserError(f"Recommendations could not be updated. {describe(error)}"))

    def _announce(self, method: str) -> None:
        """Call `done` if the stored model is new, whether this or a command stored it."""
        if (stored := (method, stored_revision(self._library, method))) != self._announced:
            self._announced = stored
            self._done()
