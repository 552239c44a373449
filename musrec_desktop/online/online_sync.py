"""All that goes online behind the window. It does only what the user agreed to."""

from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.online import outbox
from musrec_desktop.online.client import RefusedError, UnavailableError
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.scrobbling import Scrobbler, refusal_text
from musrec_desktop.online.services import SERVICES, ScrobblingService, Service, agreed_purposes
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.progress import Progress

_RETRY_SECONDS = 900


class Callbacks(NamedTuple):
    """What a sync calls to report, from its own thread."""

    report: Callable[[str, Progress | None], None]  # with the service's name
    tags_arrived: Callable[[], None]  # those of the playing track
    tell: Callable[[str], None]
    fail: Callable[[Exception], None]


class OnlineSync:
    """Fetches and scrobbles for one service, on its own thread, so that it holds up no other."""

    def __init__(self, library: Library, service: Service, callbacks: Callbacks) -> None:
        self._library, self._service, self._callbacks = library, service, callbacks
        self._urgent: deque[Track] = deque(maxlen=2)
        self._playing: deque[Track] = deque(maxlen=1)
        self._fetch_wanted = self._told_unavailable = False
        self._retry_at: float | None = None
        self._refused: set[Callable[[], None]] = set()
        self._told_failures: set[str] = set()
        self._loop = BackgroundLoop(service.name, self._sync, callbacks.fail)
        self.send, self.set_paused = self._loop.request, self._loop.set_paused
        self.close = self._loop.close

    @classmethod
    def of_every_service(cls, library: Library, callbacks: Callbacks) -> list["OnlineSync"]:
        return [cls(library, service, callbacks) for service in SERVICES.values()]

    def fetch(self, *, settings_changed: bool = False) -> None:
        """Look for what is due. A refusal stands until the settings change."""
        if settings_changed:
            self._refused.clear()
            self._told_failures.clear()
        self._fetch_wanted = True
        self._loop.request()

    def playing(self, track: Track) -> None:
        self._urgent.append(track)
        self._playing.append(track)
        self._loop.request()

    def _sync(self) -> None:
        if self._retry_at is not None and monotonic() >= self._retry_at:
            self._fetch_wanted, self._retry_at = True, None
        self._attempt(self._scrobble)
        self._attempt(self._fetch)
        if self._retry_at is not None:
            self._loop.repeat_in = max(0, self._retry_at - monotonic())

    def _attempt(self, work: Callable[[], None]) -> None:
        """Do the work. A refusal stops it; after any other failure it is tried again later."""
        try:
            if work not in self._refused:
                work()
        except UnavailableError as error:
            self._retry_later(str(error))
        except RefusedError as error:
            self._refused.add(work)
            self._fail_once(error)
        except Exception as error:
            self._retry_later()
            self._fail_once(error)

    def _fail_once(self, error: Exception) -> None:
        if str(error) not in self._told_failures and not self._loop.is_closed:
            self._told_failures.add(str(error))
            self._callbacks.fail(error)

    def _retry_later(self, reason: str = "") -> None:
        if self._retry_at is None:  # or frequent failures would put it off for ever
            self._retry_at = monotonic() + _RETRY_SECONDS
        if reason and not self._told_unavailable:
            self._told_unavailable = True
            self._callbacks.tell(f"{reason.rstrip('.')}. musrec will try again later.")

    def _scrobble(self) -> None:
        track = self._playing.pop() if self._playing else None
        is_wanted = self._service.name in self._library.setting(outbox.SCROBBLING, {})
        if not (is_wanted and isinstance(self._service, ScrobblingService)):
            return
        scrobbler = Scrobbler(self._library, self._service)
        if track:
            scrobbler.now_playing(track)
        if refused := scrobbler.send_outbox().refused:
            self._callbacks.tell(refusal_text(self._service, refused))
        if outbox.waiting(self._library, self._service.name):
            self._retry_later()
        scrobbler.refresh_taste()

    def _fetch(self) -> None:
        name = self._service.name
        if not (self._fetch_wanted and agreed_purposes(self._library, name)):
            return
        self._fetch_wanted = False
        fetch = Fetch(self._library, self._service)
        try:
            self._serve_urgent(fetch)
            for progress in fetch:
                self._callbacks.report(name, progress)
                self._loop.wait_while_paused()
                if agreed_purposes(self._library, name) != fetch.purposes:
                    return
                if self._loop.take_request():
                    self._serve_urgent(fetch)
                    self._attempt(self._scrobble)
            if fetch.failed:
                self._retry_later(fetch.last_failure)
        finally:
            self._callbacks.report(name, None)
            if self._fetch_wanted:
                self._loop.request()

    def _serve_urgent(self, fetch: Fetch) -> None:
        while self._urgent:
            if fetch.look_up_now(self._urgent.pop()):
                self._callbacks.tags_arrived()
