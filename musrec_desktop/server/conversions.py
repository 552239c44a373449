"""Conversions in worker processes, each into a temporary file.

A conversion runs as fast as it can, so a slow app holds up no worker. The latest few are kept, for
an app that comes back for a range.
"""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import platformdirs
import psutil

from musrec_desktop.library.fields import Track
from musrec_desktop.playback.sources import span_of
from musrec_desktop.runtime.workers import SECONDS_A_FILE, WorkerPool
from musrec_desktop.server.conversion_worker import convert, load_libraries, stop_file
from musrec_desktop.server.formats import Conversion
from musrec_desktop.server.protocol import ApiError, Code

MAX_UNFINISHED = 8  # of which those beyond the workers wait
_WORKERS = 4
_FILES_KEPT = 16
_BYTES_KEPT = 300_000_000


@dataclass
class Job:
    path: Path
    future: Future[None]
    readers: int = 0


class Conversions:
    """Use it on one thread."""

    def __init__(self) -> None:
        self._pool, self._folder, self._numbers = WorkerPool(_WORKERS), _new_folder(), count()
        self._jobs: dict[object, Job] = {}  # the least recently used first
        self._is_warm = False

    def warm_up(self) -> None:
        """Start a worker, which takes longer than a listener should wait for the first sound."""
        if not self._is_warm:
            self._is_warm = True
            self._pool.submit(load_libraries)

    @contextmanager
    def reading(self, track: Track, conversion: Conversion, file_version: str) -> Iterator[Job]:
        """Yield the conversion, begun if need be. It is stopped once nobody is reading it."""
        key = span_of(track), conversion, file_version
        job = self._jobs.pop(key) if key in self._jobs else self._start(track, conversion)
        self._jobs[key] = job
        job.readers += 1
        try:
            yield job
        finally:
            job.readers -= 1
            if not job.readers and (not job.future.done() or job.future.exception()):
                self._discard(key)
            self._discard_oldest()

    def close(self) -> None:
        self._pool.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start(self, track: Track, conversion: Conversion) -> Job:
        if sum(not job.future.done() for job in self._jobs.values()) >= MAX_UNFINISHED:
            message = "Too many songs are being converted; try again in a moment"
            raise ApiError(Code.GENERIC, message, HTTPStatus.SERVICE_UNAVAILABLE)
        self._folder.mkdir(parents=True, exist_ok=True)  # a cache may be emptied at any time
        path = self._folder / f"{next(self._numbers)}.{conversion.suffix}"
        path.touch()
        arguments = span_of(track), conversion.offset, conversion.kilobits, path
        seconds = SECONDS_A_FILE + track.duration
        return Job(path, self._pool.submit(convert, *arguments, seconds=seconds))

    def _discard_oldest(self) -> None:
        unread = [key for key, job in self._jobs.items() if not job.readers]
        total = 0
        for number, key in enumerate(reversed(unread)):
            path = self._jobs[key].path
            total += path.stat().st_size if path.exists() else _BYTES_KEPT + 1
            if number >= _FILES_KEPT or total > _BYTES_KEPT:
                self._discard(key)

    def _discard(self, key: object) -> None:
        def delete(_: object) -> None:
            for path in (job.path, stop_file(job.path)):
                with suppress(OSError):
                    path.unlink()

        job = self._jobs.pop(key)
        if not job.future.cancel() and not job.future.done():
            with suppress(OSError):
                stop_file(job.path).touch()
        job.future.add_done_callback(delete)


def _new_folder() -> Path:
    """A private folder in the cache. Those that a killed server left behind are deleted."""
    parent = platformdirs.user_cache_path("musrec") / "conversions"
    parent.mkdir(parents=True, exist_ok=True)
    for folder in parent.iterdir():
        owner = folder.name.partition("-")[0]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
    return Path(mkdtemp(prefix=f"{os.getpid()}-", dir=parent))
