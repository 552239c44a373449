"""What a worker does to analyse a track. Its imports are inside, so only workers load them."""

import os
from typing import NamedTuple

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import UserError
from musrec_desktop.library.tracks import Track


class Heard(NamedTuple):
    vectors: dict[str, Floats]
    digest: bytes | None = None
    duration: float = 0.0
    complete: bool = False
    problem: str = ""
    passing: bool = False  # the problem lies outside the file, so the next scan tries again


def hear(track: Track) -> Heard:
    from musrec_desktop.sound.analysis import analyse
    from musrec_desktop.sound.identity import identify

    try:
        if not os.path.getsize(track.path):
            return Heard({}, problem="The file is empty")
        vectors, complete = analyse(track.path)
        return Heard(vectors, *identify(track.path), complete)
    except OSError as error:
        return Heard({}, problem=str(error.strerror), passing=True)
    except UserError as error:
        return Heard({}, problem=str(error))
    except Exception as error:  # one odd file must never stop a scan
        return Heard({}, problem=f"It could not be decoded ({error})", passing=True)
