"""Scanning and listening behind the window, with pause and a lane for what the user waits on."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError

from musrec_desktop.jobs.analysis import analyse_tracks, scan_and_analyse
from musrec_desktop.jobs.progress import Activity, Progress
from musrec_desktop.jobs.workers import WorkerPool, core_count
from musrec_desktop.library.database import Library

_URGENT_KEPT = 4


def default_cores() -> int:
    """On a big machine, half is plenty and leaves the rest to the user."""
    return max(min(2, core_count()), core_count() // 2)


class Indexer:
    """A thread that scans and then listens, each time that it is asked to."""

    def __init__(
        self,
        library: Library,
        report: Callable[[Progress | None], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """Both callbacks run on the thread. `report` gets None when all is done."""
        self._library, self._report, self._fail = library, report, fail
        self._wake = threading.Condition()
        self._urgent: deque[int] = deque(maxlen=_URGENT_KEPT)
        self._scan_wanted = self._paused = self._closed = False
        self._pool = WorkerPool()
        self._thread = threading.Thread(target=self._run, name="musrec-indexer", daemon=True)
        self._thread.start()

    def rescan(self) -> None:
        with self._wake:
            self._scan_wanted = True
            self._wake.notify()

    def prioritise(self, track_id: int) -> None:
        """Listen to this track next, even while paused."""
        with self._wake:
            self._urgent.append(track_id)
            self._wake.notify()

    def set_paused(self, paused: bool) -> None:
        with self._wake:
            self._paused = paused
            self._wake.notify()

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify()
        self._pool.close()
        self._thread.join(timeout=1)

    def _run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._scan_wanted or self._closed)
                if self._closed:
                    return
                self._scan_wanted = False
            try:
                self._scan_and_listen()
            except CancelledError:
                return
            except Exception as error:
                self._fail(error)
            if not self._scan_wanted:
                self._report(None)

    def _scan_and_listen(self) -> None:
        with WorkerPool(self._library.setting("cores", default_cores())) as self._pool:
            for progress in scan_and_analyse(self._library, self._pool):
                self._between_steps(progress)
                if self._scan_wanted and progress.activity is Activity.ANALYSING:
                    return

    def _between_steps(self, progress: Progress) -> None:
        while True:
            self._report(progress)
            with self._wake:
                self._wake.wait_for(lambda: self._urgent or self._closed or not self._paused)
                if self._closed:
                    raise CancelledError
                if not self._urgent:
                    return
                track_id = self._urgent.pop()
            deque(analyse_tracks(self._library, self._pool, [track_id]), maxlen=0)
