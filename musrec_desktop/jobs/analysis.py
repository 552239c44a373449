"""Listening to the tracks that have not been heard yet."""

from collections.abc import Sequence

from musrec_desktop.jobs import hearing
from musrec_desktop.jobs.progress import Job, Meter, Progress
from musrec_desktop.jobs.scan import Scan
from musrec_desktop.jobs.workers import SECONDS_A_FILE, WorkerLostError, WorkerPool
from musrec_desktop.library.analyses import (
    ids_to_analyse,
    is_analysed,
    mark_outdated,
    store_analysis,
)
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.sound.filters import cache_filters, filters_are_cached
from musrec_desktop.sound.recipe import ANALYSIS_VERSION

LISTENING = "Listening"


def scan_and_analyse(library: Library, pool: WorkerPool) -> Job:
    mark_outdated(library, ANALYSIS_VERSION)
    yield from Scan(library, pool)
    if track_ids := ids_to_analyse(library, ANALYSIS_VERSION):
        yield Progress(LISTENING, 0, len(track_ids))  # the first result takes a second
        yield from analyse_tracks(library, pool, track_ids)


def analyse_tracks(library: Library, pool: WorkerPool, track_ids: Sequence[int]) -> Job:
    """Each result is committed as it comes, so stopping at any moment loses nothing."""
    if track_ids and not filters_are_cached():
        yield Progress("Getting ready", 0)
        pool.submit(cache_filters, retire=True).result()
    tracks = (
        track
        for track_id in track_ids
        if not is_analysed(library, track_id, ANALYSIS_VERSION)
        for track in tracks_by_id(library, [track_id])
    )
    meter = Meter(LISTENING, len(track_ids))
    for track, outcome in pool.each(hearing.hear, tracks, seconds=SECONDS_A_FILE):
        try:
            heard = outcome.result()
        except WorkerLostError as error:
            heard = hearing.Heard({}, problem=str(error))
        store_analysis(
            library,
            track.id,
            "" if heard.passing else ANALYSIS_VERSION,
            vectors=heard.vectors,
            digest=heard.digest,
            duration=heard.duration,
            problem=heard.problem,
            complete=heard.complete,
        )
        yield meter.step()
