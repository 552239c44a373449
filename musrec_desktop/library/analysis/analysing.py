"""Analysing the tracks that need it."""

import logging
from collections.abc import Sequence
from itertools import islice

from musrec_desktop.audio.config import ANALYSER_VERSIONS
from musrec_desktop.audio.mel_filters import cache_filters, filters_are_cached
from musrec_desktop.library.analysis import analyses, analysis_worker
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.runtime.progress import Activity, Job, Progress, ProgressMeter
from musrec_desktop.runtime.workers import WorkerKilledError, WorkerLostError, WorkerPool
from musrec_desktop.text import shown_path

_BATCH_ON_SLOW_DISK = 24

_log = logging.getLogger("musrec")


def analyse_tracks(library: Library, pool: WorkerPool, track_ids: Sequence[int]) -> Job:
    """Analyse these tracks. Each result is committed at once, so stopping loses nothing."""
    if track_ids and not filters_are_cached():
        yield Progress(Activity.PREPARING, 0)
        pool.submit(cache_filters, retire=True).result()
    tracks = (
        track
        for track_id in track_ids
        if analyses.needs_analysis(library, track_id, ANALYSER_VERSIONS)
        for track in tracks_by_id(library, [track_id])
    )
    meter = ProgressMeter(Activity.ANALYSING, len(track_ids))
    batch_size = 1
    batches = iter(lambda: list(islice(tracks, batch_size)), [])
    for batch in pool.each_batch(analysis_worker.analyse_each, batches, _lost):
        for track, result in batch:
            _store(library, track, result)
        is_slow = any(result.on_slow_disk for _, result in batch)
        batch_size = _BATCH_ON_SLOW_DISK if is_slow else 1
        yield meter.step(len(batch))


def _lost(_: Track, error: WorkerLostError) -> analysis_worker.AnalysisResult:
    transient = isinstance(error, WorkerKilledError)
    return analysis_worker.AnalysisResult({}, problem=str(error), transient=transient)


def _store(library: Library, track: Track, result: analysis_worker.AnalysisResult) -> None:
    if result.traceback:
        _log.error("Analysing %s failed\n%s", shown_path(track.path), result.traceback)
    if result.transient:
        analyses.store_transient_problem(library, track.id, result.problem)
        return
    analyses.store_analysis(
        library,
        track.id,
        ANALYSER_VERSIONS,
        results=result.results,
        measures=result.measures,
        digest=result.digest,
        duration=result.duration,
        problem=result.problem,
        complete=result.complete,
    )
