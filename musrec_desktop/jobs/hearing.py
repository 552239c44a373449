"""What a worker does to analyse a track. Its imports are inside, so only workers load them."""

import os
import traceback
from typing import NamedTuple

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import UserError
from musrec_desktop.library.tracks import Track


class Heard(NamedTuple):
    results: dict[str, Floats]
    digest: bytes | None = None
    duration: float = 0.0
    complete: bool = False
    problem: str = ""
    passing: bool = False  # the problem lies outside the file, so the next scan tries again
    traceback: str = ""  # of a fault in musrec


def hear(track: Track) -> Heard:
    from av import FFmpegError

    from musrec_desktop.sound.analysis import analyse
    from musrec_desktop.sound.identity import identify

    try:
        if not os.path.getsize(track.path):
            return Heard({}, problem="The file is empty")
        analysis = analyse(track.path)
        return Heard(analysis.results, *identify(track.path), analysis.complete)
    except OSError as error:
        return Heard({}, problem=str(error.strerror), passing=True)
    except MemoryError:
        return Heard({}, problem="There was too little memory to analyse it", passing=True)
    except UserError as error:
        return Heard({}, problem=str(error))
    except FFmpegError as error:
        return Heard({}, problem=f"It could not be decoded ({error.strerror})")
    except Exception as error:  # one odd file must never stop a scan
        problem = f"musrec failed while analysing it, through no fault of the file ({error!r})"
        return Heard({}, problem=problem, passing=True, traceback=traceback.format_exc())
