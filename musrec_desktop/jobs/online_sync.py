"""All that goes online behind the window, on one thread. It does only what the user agreed to."""

import threading
from collections import deque
from collections.abc import Callable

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
        """The callbacks run on the thread. `tags_arrived` follows a hurried track's tags."""
        self._library = library
        self._report = report
        self._tags_arrived = tags_arrived
        self._fail = fail
        self._urgent: deque[Track] = deque(maxlen=2)
        self._playing: deque[Track] = deque(maxlen=1)
        self._wanted, self._running = threading.Event(), threading.Event()
        self._running.set()
        self._fetch_wanted = self._closed = False
        self._refused: set[str] = set()
        self._retry_in: int | None = None
        threading.Thread(target=self._run, name="musrec-courier", daemon=True).start()

    def fetch(self, *, settings_changed: bool = False) -> None:
        """Look for tags that are due. A refusal stands until the settings change."""
        if settings_changed:
            self._refused.clear()
        self._fetch_wanted = True
        self._wanted.set()

    def playing(self, track: Track) -> None:
        self._urgent.append(track)
        self._playing.append(track)
        self._wanted.set()

    def send(self) -> None:
        self._wanted.set()

    def set_paused(self, paused: bool) -> None:
        (self._running.clear if paused else self._running.set)()

    def close(self) -> None:
        self._closed = True
        self._running.set()
        self._wanted.set()

    def _run(self) -> None:
        while True:
            if not self._wanted.wait(self._retry_in):
                self._fetch_wanted, self._retry_in = True, None
            self._wanted.clear()
            if self._closed:
                return
            self._attempt(SIGNED_IN, self._scrobble)
            self._attempt(TAG_SERVICE, self._fetch)

    def _attempt(self, setting: str, work: Callable[[str], None]) -> None:
        if (agreed := self._library.setting(setting)) and setting not in self._refused:
            # Imported only now, so that a library that stays offline never loads a client.
            from musrec_desktop.online.host import UnavailableError

            try:
                work(agreed)
            except UnavailableError:
                self._retry_in = _RETRY_SECONDS
            except Exception as error:
                self._refused.add(setting)
                if not self._closed:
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
                self._running.wait()
                if self._closed or self._library.setting(TAG_SERVICE) != service:
                    return
                if self._wanted.is_set():
                    self._wanted.clear()
                    self._serve_urgent(fetch.look_up_now)
                    self._attempt(SIGNED_IN, self._scrobble)
            if fetch.failed:
                self._retry_in = _RETRY_SECONDS
        finally:
            self._report(None)
            if self._fetch_wanted:
                self._wanted.set()

    def _serve_urgent(self, look_up: Callable[[Track], None]) -> None:
        while self._urgent:
            look_up(self._urgent.pop())
            self._tags_arrived()
