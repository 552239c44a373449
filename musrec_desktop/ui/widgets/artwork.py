"""The picture that stands for an album, an artist, a tag or a list of tracks."""

from enum import Enum, auto
from typing import NamedTuple


class CoverShape(Enum):
    SQUARE = auto()
    ROUND = auto()
    COLLAGE = auto()  # of four covers, if there are that many


class Artwork(NamedTuple):
    track_ids: tuple[int, ...] = ()  # whose covers to try, in order
    icon: str = "music-note"  # drawn if none has a cover, except for albums and people
    name: str = ""  # decides the placeholder; by default, the first track's album does
    shape: CoverShape = CoverShape.SQUARE
