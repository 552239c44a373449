"""What the mix rules and "For you" know of each track."""

from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

Traits = NDArray[np.void]
TEXTURE_BANDS = 26  # the MFS bands under 6 kHz, which every codec keeps


class Kind(IntFlag):
    """Anything but plain music is recommended only from a seed of its kind."""

    MUSIC = 0
    CHRISTMAS = 1
    SPOKEN = 2
    LONG = 4
    SHORT = 8


def blank_traits(count: int, sound_size: int) -> Traits:
    fields = [
        ("id", "i8"),
        ("artist", "i8"),  # a hash of the name; a track without an artist has its own
        ("song", "i8"),  # likewise, shared by every version of a song
        ("duration", "f4"),
        ("plays", "i4"),
        ("skips", "i4"),
        ("last_played", "u4"),  # in seconds since 1970
        ("opinion", "i1"),
        ("rating", "f2"),
        ("year", "i2"),
        ("kind", "i1"),
        ("heard", "?"),
        ("playable", "?"),  # present, audible and not banned
        ("texture", "f2", TEXTURE_BANDS),
        ("sound", "f2", sound_size),
    ]
    return np.zeros(count, fields)
