"""All that goes online behind the window. It does only what the user agreed to."""

from collections import deque
from collections.abc import Callable
from time import monotonic

from musrec_desktop.jobs.background import BackgroundLoop
from musrec_desktop.jobs.progress import Progress
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.outbox import SIGNED_IN
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import is_somebody
from musrec_desktop.online.services import TAG_SERVICE

_RETRY_SECONDS = 900


class OnlineSync:
    def __init__(
        self,
        library: Library,
        report: Callable[[Progress | None], None],
        tags_arrived: Callable[[], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """Callbacks run on a background thread; `tags_arrived` after the playing track's tags."""
        self._library = library
        self._report = report
        self._tags_arrived = tags_arrived
        self._fail = fail
        self._urgent: deque[Track] = deque(maxlen=2)
        self._playing: deque[Track] = deque(maxlen=1)
        self._fetch_wanted = False
        self._retry_at: float | None = None
        self._refused: set[str] = set()
        self._loop = BackgroundLoop("online", self._sync, fail)
        self.send, self.set_paused = self._loop.request, self._loop.set_paused
        self.close = self._loop.close

    def fetch(self, *, settings_changed: bool = False) -> None:
        """Look for tags that are due. A refusal stands until the settings change."""
        if settings_changed:
            self._refused.clear()
        self._fetch_wanted = True
        self._loop.request()

    def playing(self, track: Track) -> None:
        self._urgent.append(track)
        self._playing.append(track)
        self._loop.request()

    def _sync(self) -> None:
        if self._retry_at is not None and monotonic() >= self._retry_at:
            self._fetch_wanted, self._retry_at = True, None
        self._attempt(SIGNED_IN, self._scrobble)
        self._attempt(TAG_SERVICE, self._fetch)
        if self._retry_at is not None:
            self._loop.repeat_in = max(0, self._retry_at - monotonic())

    def _attempt(self, setting: str, work: Callable[[str], None]) -> None:
        if (agreed := self._library.setting(setting)) and setting not in self._refused:
            # Imported only now, so that a library that stays offline never loads a client.
            from musrec_desktop.online.host import UnavailableError

            try:
                work(agreed)
            except UnavailableError:
                self._retry_at = monotonic() + _RETRY_SECONDS
            except Exception as error:
                self._refused.add(setting)
                if not self._loop.is_closed:
                    self._fail(error)

    def _scrobble(self, _: str) -> None:
        from musrec_desktop.jobs.scrobbling import refresh_taste, send_outbox
        from musrec_desktop.online.credentials import load_credentials
        from musrec_desktop.online.lastfm import LastFm

        lastfm = LastFm(load_credentials())
        if self._playing and is_somebody(main_artist(track := self._playing.pop())):
            lastfm.now_playing(track.first_artist, track.title, track.album)
        send_outbox(self._library, lastfm)
        refresh_taste(self._library, lastfm)

    def _fetch(self, service: str) -> None:
        from musrec_desktop.jobs.tag_fetching import TagFetch

        if not self._fetch_wanted:
            return
        self._fetch_wanted = False
        fetch = TagFetch(self._library, service)
        try:
            self._serve_urgent(fetch.look_up_now)
            for progress in fetch:
                self._report(progress)
                self._loop.wait_while_paused()
                if self._library.setting(TAG_SERVICE) != service:
                    return
                if self._loop.take_request():
                    self._serve_urgent(fetch.look_up_now)
                    self._attempt(SIGNED_IN, self._scrobble)
            if fetch.failed:
                self._retry_at = monotonic() + _RETRY_SECONDS
        finally:
            self._report(None)
            if self._fetch_wanted:
                self._loop.request()

    def _serve_urgent(self, look_up: Callable[[Track], None]) -> None:
        while self._urgent:
            look_up(self._urgent.pop())
            self._tags_arrived()
