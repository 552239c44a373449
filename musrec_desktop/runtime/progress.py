"""How a job reports. A job is a generator, so whoever iterates it can pause or drop it."""

from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from time import monotonic
from typing import NamedTuple


class Activity(StrEnum):
    """Each value is what the user reads."""

    SEARCHING = "Looking for music"
    COMPARING = "Looking for changes"
    READING = "Reading tracks"
    PREPARING = "Getting ready"
    ANALYSING = "Analysing"
    WAITING_FOR_FOLDER = "Waiting for another copy to this folder"
    COPYING = "Copying"
    FETCHING_TAGS = "Fetching tags"
    FETCHING_COVERS = "Fetching covers"


class Progress(NamedTuple):
    activity: Activity
    done: int
    total: int | None = None
    seconds_left: float | None = None


Job = Iterator[Progress]


class ProgressMeter:
    """Counts steps, and estimates the time left from the pace of the latest."""

    def __init__(self, activity: Activity, total: int) -> None:
        self._activity, self._total, self._done = activity, total, 0
        self._last = monotonic()
        self._durations: deque[float] = deque(maxlen=200)

    def step(self, count: int = 1) -> Progress:
        self._done += count
        now = monotonic()
        self._durations.append((now - self._last) / count)
        self._last = now
        # The longest step is left out: it is the start-up or a pause.
        rest = len(self._durations) - 1
        pace = (sum(self._durations) - max(self._durations)) / rest if rest >= 5 else None
        return Progress(
            self._activity, self._done, self._total, pace and pace * (self._total - self._done)
        )
