"""Noticing when the music folders change, or when a drive comes or goes."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from time import sleep

from musrec_desktop.jobs.workers import WorkerLostError, WorkerPool
from musrec_desktop.library.formats import AUDIO_SUFFIXES

Drives = tuple[tuple[int, int] | None, ...]  # device and inode of each root

QUIET_SECONDS, DRIVE_CHECK_SECONDS = 1, 2
_FILE_SUFFIX = re.compile(r"\.[\w-]{2,}")
_LONGEST_BURST_MS = 60_000


class Watcher:
    """Watches from a worker, because setting up thousands of watches holds the interpreter."""

    def __init__(self, roots: tuple[bytes, ...], changed: Callable[[], None]) -> None:
        self.roots = roots
        self._pool = WorkerPool()
        if roots:
            threading.Thread(
                target=self._run, args=[changed], name="musrec-watcher", daemon=True
            ).start()

    def close(self) -> None:
        self._pool.close()

    def _run(self, changed: Callable[[], None]) -> None:
        with suppress(CancelledError, WorkerLostError):
            drives = _drives(self.roots)
            while True:
                self._pool.submit(_wait_for_change, self.roots, drives).result()
                changed()


def _wait_for_change(roots: tuple[bytes, ...], drives: Drives) -> None:
    next(_changes(roots, drives))


@cache  # one watch lasts from call to call, so nothing is missed between them
def _changes(roots: tuple[bytes, ...], drives: Drives) -> Iterator[None]:
    missed = False
    while True:
        present = [os.fsdecode(root) for root, drive in zip(roots, drives, strict=True) if drive]
        for changed in _file_events(present):
            if _drives(roots) != drives:
                break
            if changed or missed:
                missed = False
                yield
        drives, missed = _drives(roots), True  # told once the new watch is in place


def _file_events(paths: list[str]) -> Iterator[bool]:
    """Whether music changed, after each burst of changes and every few seconds besides."""
    import watchfiles

    try:
        bursts = watchfiles.watch(
            *paths,
            watch_filter=lambda _, path: _may_be_music(path),
            step=QUIET_SECONDS * 1000,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=DRIVE_CHECK_SECONDS * 1000,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        yield from map(bool, bursts)
    except RuntimeError:  # a change to a name that is not text; the caller scans and starts again
        sleep(DRIVE_CHECK_SECONDS)
    except (OSError, ValueError):  # too many folders for the system to watch; drives still count
        while True:
            sleep(DRIVE_CHECK_SECONDS)
            yield False


def _may_be_music(path: str) -> bool:
    """A music file or a folder. What has gone can be told only by its name."""
    suffix = os.path.splitext(path)[1].lower()
    return suffix in AUDIO_SUFFIXES or os.path.isdir(path) or not _FILE_SUFFIX.fullmatch(suffix)


def _drives(roots: tuple[bytes, ...]) -> Drives:
    def identity(root: bytes) -> tuple[int, int] | None:
        with suppress(OSError):
            status = os.stat(root)
            return status.st_dev, status.st_ino
        return None

    return tuple(map(identity, roots))
