"""Noticing when the music folders change, or when a drive comes or goes."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from itertools import compress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.mounts import drive_serials, reaches_network
from musrec_desktop.runtime.background import BackgroundLoop
from musrec_desktop.runtime.workers import WorkerLostError


class Drives(NamedTuple):
    """What changes when a drive comes or goes."""

    identities: tuple[tuple[int, int] | None, ...]  # each folder's device and inode, roots first
    serials: tuple[tuple[str, int], ...]  # while a root is away, since it may get another letter


QUIET_SECONDS = 1
DRIVE_CHECK_SECONDS = 2
RESCAN_SECONDS = 600
_SUFFIXES = AUDIO_SUFFIXES | {CUE_SUFFIX}
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_FILE_SUFFIX = re.compile(r"\.[\w-]{2,}")
_LONGEST_BURST_MS = 60_000


class Watcher:
    """Watches folders from a worker, since setting up thousands of watches holds the GIL."""

    def __init__(self, changed: Callable[[], None], fail: Callable[[Exception], None]) -> None:
        """Call `changed` after each change and `fail` on an error, on a background thread."""
        self._roots: tuple[bytes, ...] = ()
        self._inner_drives: tuple[bytes, ...] = ()
        self._changed = changed
        self._loop = BackgroundLoop("watcher", self._watch_roots, fail)
        self.close = self._loop.close

    def watch(self, roots: tuple[bytes, ...], inner_drives: tuple[bytes, ...]) -> None:
        """Watch these folders, and stop watching any others.

        `inner_drives` are polled, since no event tells of a drive below a root or behind a link.
        """
        if (roots, inner_drives) != (self._roots, self._inner_drives):
            self._roots, self._inner_drives = roots, inner_drives
            self._loop.request()

    def _watch_roots(self) -> None:
        roots, loop = self._roots, self._loop
        polled = roots + self._inner_drives
        with suppress(WorkerLostError), loop.workers() as pool:
            drives = _drives(polled)
            while roots and not loop.is_requested:
                self._await(pool.submit(_wait_for_change, roots, polled, drives))

    def _await(self, change: Future[None]) -> None:
        change.add_done_callback(lambda _: self._loop.wake())
        self._loop.wait(lambda: change.done() or self._loop.is_requested)
        if change.done():
            change.result()
            self._changed()


def _wait_for_change(roots: tuple[bytes, ...], polled: tuple[bytes, ...], drives: Drives) -> None:
    next(_changes(roots, polled, drives))


@cache  # one watch lasts from call to call, so nothing is missed between them
def _changes(roots: tuple[bytes, ...], polled: tuple[bytes, ...], drives: Drives) -> Iterator[None]:
    missed = False
    while True:
        present = list(map(os.fsdecode, compress(roots, drives.identities)))
        for changed in _file_events(present):
            if _drives(polled) != drives:
                break
            if changed or missed:
                missed = False
                yield
        drives, missed = _drives(polled), True  # report it once the new watch is in place


def _file_events(paths: list[str]) -> Iterator[bool]:
    """Yield whether music may have changed, after each burst of events and every few seconds."""
    with suppress(RuntimeError):  # a change to a name that is not text; the caller starts again
        with suppress(OSError, ValueError):
            events = _watch(paths, skip_failures=False)
            is_shared = any(reaches_network(Path(path)) for path in paths)
            yield from _with_rescans(events) if is_shared else events
        # A folder cannot be watched, or there are more than the system allows.
        with suppress(OSError, ValueError):
            yield from _with_rescans(_watch(_split_at_unreadable(paths), skip_failures=True))
        yield from _with_rescans(_ticks())
    sleep(DRIVE_CHECK_SECONDS)


def _watch(paths: list[str], *, skip_failures: bool) -> Iterator[bool]:
    import watchfiles

    bursts = watchfiles.watch(
        *paths,
        watch_filter=lambda _, path: _may_be_music(path),
        step=round(QUIET_SECONDS * 1000),
        debounce=_LONGEST_BURST_MS,
        rust_timeout=round(DRIVE_CHECK_SECONDS * 1000),
        yield_on_timeout=True,
        ignore_permission_denied=skip_failures,
    )
    return map(bool, bursts)


def _ticks() -> Iterator[bool]:
    while True:
        sleep(DRIVE_CHECK_SECONDS)
        yield False


def _with_rescans(events: Iterator[bool]) -> Iterator[bool]:
    """Add a periodic change to the events, for folders that may change without one."""
    due = monotonic() + RESCAN_SECONDS
    for changed in events:
        if changed := changed or monotonic() >= due:
            due = monotonic() + RESCAN_SECONDS
        yield changed


def _split_at_unreadable(paths: list[str]) -> list[str]:
    """The paths, plus the folders beside unreadable ones, where a watch would stop."""
    blocked: set[Path] = set()
    folders = [
        Path(folder)
        for path in paths
        for folder, _, _ in os.walk(
            path, onerror=lambda error: blocked.update(Path(error.filename).parents)
        )
    ]
    starts = [*paths, *(str(folder) for folder in folders if folder.parent in blocked)]
    return [path for path in dict.fromkeys(starts) if not _NOT_TEXT.search(path)]


def _may_be_music(path: str) -> bool:
    """Whether a path may be music, a CUE sheet or a folder. A deleted one goes by its name."""
    suffix = os.path.splitext(path)[1].lower()
    return suffix in _SUFFIXES or os.path.isdir(path) or not _FILE_SUFFIX.fullmatch(suffix)


def _drives(roots: tuple[bytes, ...]) -> Drives:
    def identity(root: bytes) -> tuple[int, int] | None:
        with suppress(OSError):
            status = os.stat(root)
            return status.st_dev, status.st_ino
        return None

    identities = tuple(map(identity, roots))
    return Drives(identities, () if all(identities) else tuple(drive_serials().items()))
