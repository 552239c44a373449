"""Scanning and analysis in the background. The track that the user waits for goes first."""

from collections import deque
from collections.abc import Callable

from musrec_desktop.audio.config import ANALYSER_VERSIONS
from musrec_desktop.editing.artist_spellings import unify_artists
from musrec_desktop.history.stand_in_finder import link_missing_tracks
from musrec_desktop.library.analysis import analyses
from musrec_desktop.library.analysis.analysing import analyse_tracks
from musrec_desktop.library.database import Library
from musrec_desktop.library.missing import needs_stand_ins
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.scan.scanning import Scan
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.progress import Activity, Job, Progress
from musrec_desktop.runtime.workers import (
    WorkerPool,
    core_count,
)
from musrec_desktop.tags.sources import keeping_imported_tags_of_file

_MATCHED_AT = "missing tracks matched at"  # a setting: the library's revision then
_UNIFIED_AT = "artists unified at"  # likewise

_URGENT_KEPT = 4


def default_cores() -> int:
    """The number of cores to analyse on: half of them, but two if there are two."""
    return max(min(2, core_count()), core_count() // 2)


class Indexer:
    """Scans and then analyses, each time that it is asked to."""

    def __init__(
        self,
        library: Library,
        report: Callable[[Progress | None], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """Both callbacks run on a background thread. `report` gets None when all is done."""
        self._library, self._report, self._fail = library, report, fail
        self._urgent: deque[int] = deque(maxlen=_URGENT_KEPT)
        self._loop = BackgroundLoop("indexer", self._index, self._on_failure)
        self.rescan, self.set_paused = self._loop.request, self._loop.set_paused

    def prioritise(self, track_id: int) -> None:
        """Analyse this track next, even while paused."""
        self._urgent.append(track_id)
        self._loop.wake()

    def close(self) -> None:
        self._loop.close(wait_seconds=1)

    def _index(self) -> None:
        with self._loop.workers(self._library.setting("cores", default_cores())) as pool:
            for progress in scan_and_analyse(self._library, pool):
                self._between_steps(progress, pool)
                if self._loop.is_requested and progress.activity is Activity.ANALYSING:
                    break
        self._report_if_idle()

    def _between_steps(self, progress: Progress, pool: WorkerPool) -> None:
        while True:
            self._report(progress)
            self._loop.wait_while_paused(unless=lambda: self._urgent)
            if not self._urgent:
                return
            list(analyse_tracks(self._library, pool, [self._urgent.pop()]))

    def _on_failure(self, error: Exception) -> None:
        self._fail(error)
        self._report_if_idle()

    def _report_if_idle(self) -> None:
        if not self._loop.is_requested:
            self._report(None)


def scan_and_analyse(library: Library, pool: WorkerPool) -> Job:
    yield from Scan(library, pool, keeping_imported_tags_of_file)
    _unify_artists(library, pool)
    _match_missing_tracks(library, pool)
    if track_ids := analyses.ids_to_analyse(library, ANALYSER_VERSIONS):
        yield Progress(Activity.ANALYSING, 0, len(track_ids))  # the first result takes a second
        yield from analyse_tracks(library, pool, track_ids)
        _match_missing_tracks(library, pool)
        analyses.drop_superseded(library, ANALYSER_VERSIONS)


def _unify_artists(library: Library, pool: WorkerPool) -> None:
    if library.setting(_UNIFIED_AT) != latest_revision(library):
        pool.submit(unify_artists, library).result()
        library.set_setting(_UNIFIED_AT, latest_revision(library))


def _match_missing_tracks(library: Library, pool: WorkerPool) -> None:
    if needs_stand_ins(library) and library.setting(_MATCHED_AT) != latest_revision(library):
        pool.submit(link_missing_tracks, library).result()
        library.set_setting(_MATCHED_AT, latest_revision(library))
