"""What a worker does to analyse a track. Its imports are inside, so only workers load them."""

import os
import traceback
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import UserError
from musrec_desktop.library.fields import Track

_THREADS = 8


class AnalysisResult(NamedTuple):
    results: dict[str, Floats]
    digest: bytes | None = None
    duration: float = 0.0
    complete: bool = False
    problem: str = ""
    transient: bool = False  # the file is not to blame, so the next scan tries again
    traceback: str = ""  # of a fault in musrec
    measures: Mapping[str, float | None] = {}
    on_slow_disk: bool = False


def analyse_each(tracks: Sequence[Track]) -> list[AnalysisResult]:
    """Analyse the tracks on several threads, so that work goes on while some wait for the disk."""
    if len(tracks) == 1:
        return [analyse_track(tracks[0])]
    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(analyse_track, tracks))


def analyse_track(track: Track) -> AnalysisResult:
    from av import FFmpegError

    from musrec_desktop.audio.analysis import analyse
    from musrec_desktop.audio.cached_file import CachedFile
    from musrec_desktop.audio.digest import identify

    try:
        if not os.path.getsize(track.path):
            return AnalysisResult({}, problem="The file is empty")
        with CachedFile(track.path) as file:
            analysis = analyse(file, track.start, track.end)
            identity = identify(file, 0 if track.end else track.start + track.duration)
        return AnalysisResult(
            analysis.results,
            *identity,
            analysis.complete,
            measures=analysis.measures,
            on_slow_disk=file.is_on_slow_disk,
        )
    except OSError as error:
        return AnalysisResult({}, problem=str(error.strerror), transient=True)
    except MemoryError:
        return AnalysisResult(
            {}, problem="There was too little memory to analyse it", transient=True
        )
    except UserError as error:
        return AnalysisResult({}, problem=str(error))
    except FFmpegError as error:
        return AnalysisResult({}, problem=f"It could not be decoded ({error.strerror})")
    except Exception as error:  # one odd file must never stop a scan
        problem = f"musrec failed while analysing it, through no fault of the file ({error!r})"
        return AnalysisResult({}, problem=problem, transient=True, traceback=traceback.format_exc())
