"""What passes between the window and the engine's process. Times are in seconds."""

from enum import Enum
from typing import NamedTuple


class Span(NamedTuple):
    """A track's audio: a whole file, or the part of one that a CUE sheet marks."""

    path: bytes
    start: float = 0.0
    end: float | None = None  # None for the end of the file
    pre_emphasis: bool = False


class Source(NamedTuple):
    span: Span
    gain: float = 1.0  # a factor
    mono_gain: float = 1.0  # a further factor if the file is mono
    crossfade: float = 0.0  # how long it overlaps the source before it
    offset: float = 0.0  # where to begin, from the start of the span
    serial: int = 0  # rises with each load and seek, so that outdated reports can be ignored


class Request(NamedTuple):
    """All that the engine should be doing, so that a new engine can take over from it alone."""

    current: Source | None = None
    upcoming: Source | None = None
    playing: bool = False
    volume: float = 1.0  # a factor
    device: str = ""  # empty for the system's default
    waveform_of: Span | None = None
    equaliser: tuple[float, ...] = ()  # a curve, as in equaliser.py; empty for none


class Position(NamedTuple):
    serial: int
    seconds: float
    opened: bool = False
    ended: bool = False  # and no source followed
    error: str = ""  # why it ended


class Devices(NamedTuple):
    names: tuple[str, ...] = ()
    usable: bool = True


class Interruption(Enum):
    """Why the engine paused by itself, in words for the user."""

    NO_OUTPUT = "there is no audio output"
    UNPLUGGED = "the audio output was disconnected"
    OLD_MINIAUDIO = "playing needs miniaudio 1.73 or newer; upgrade it with pip"


class Waveform(NamedTuple):
    span: Span
    levels: tuple[float, ...]  # RMS at even steps, where the loudest is 1


class Exit(NamedTuple):
    """The engine's process has ended. The next request starts another."""

    crashed: bool  # or else it hung or never started, for which no file is to blame


Report = Position | Devices | Interruption | Waveform | Exit
