"""Bringing the library's list of tracks into line with the files on disk."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import wait
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from time import sleep, time_ns

from musrec_desktop.library.analysis.analyses import copy_analyses, discard_analyses_of_file
from musrec_desktop.library.database import Library
from musrec_desktop.library.missing import unlink_returned
from musrec_desktop.library.roots import follow_moved_roots
from musrec_desktop.library.scan import inventory
from musrec_desktop.library.scan.differences import (
    Differences,
    absences,
    find_differences,
    record_links,
    start_walk,
)
from musrec_desktop.library.scan.inventory import StoredFile
from musrec_desktop.library.scan.joint_credits import split_joint_credits
from musrec_desktop.library.scan.matching import UnmatchedFiles, is_new_version
from musrec_desktop.library.scan.metadata_worker import ReadRequest, ReadResult, read_metadata_of
from musrec_desktop.library.scan.walk import FoundFile, is_unchanged
from musrec_desktop.runtime.progress import Activity, Job, Progress
from musrec_desktop.runtime.workers import WorkerLostError, WorkerPool
from musrec_desktop.text import shown_path

SETTLING_SECONDS = 1.0  # that a file must go unchanged before it is read
_FIRST_BATCH_FILES = 8
_MAX_BATCH_FILES = 128
_REPORT_SECONDS = 0.2

_Write = Callable[[], object]  # to be called inside a transaction
# A context for updating a known file, by id, which can move data keyed by its tracks' old names.
AroundUpdate = Callable[[Library, int], AbstractContextManager[object]]


class Scan:
    """One pass over every root. It opens only new and changed files, and never writes to any."""

    def __init__(
        self,
        library: Library,
        pool: WorkerPool,
        around_update: AroundUpdate = lambda *_: nullcontext(),
    ) -> None:
        self._around_update = around_update
        self._library, self._pool = library, pool
        self._left_for_later: set[tuple[int, bytes]] = set()  # growing or unreadable
        self._overwritten: list[ReadResult] = []
        self._unreadable: dict[bytes, str] = {}

    def __iter__(self) -> Job:
        follow_moved_roots(self._library)
        found = yield from self._differences()
        inventory.set_presence(self._library, found.returned, "present")
        new_presences = absences(self._library, found.walk, found.unmatched)
        offline = {
            one.id
            for one in found.unmatched
            if new_presences.get(one.id, one.presence) == "offline"
        }
        unmatched = UnmatchedFiles(found.unmatched, offline)
        total = len(found.files) if isinstance(found.files, list) else None
        done, with_digest = 0, unmatched.need_digests
        requests = (
            ReadRequest(file, encoding=known.encoding)
            if (known := found.unchanged.get(file.place))
            else ReadRequest(file, with_digest)
            for file in self._settled(found.files)
        )
        for batch in self._read(requests):
            # Planning can wait for a worker, so it comes before the write lock is taken.
            writes = [
                self._plan(read, found.unchanged.get(read.file.place), unmatched) for read in batch
            ]
            with self._library.writing():
                for write in filter(None, writes):
                    write()
            done += len(batch)
            yield Progress(Activity.READING, done, total)
        writes = [self._plan_overwritten(read, unmatched) for read in self._overwritten]
        with self._library.writing():
            for write in filter(None, writes):
                write()
            self._record_absences(found, unmatched)
            unlink_returned(self._library)
        split_joint_credits(self._library)

    def _plan(
        self, read: ReadResult, unchanged: StoredFile | None, unmatched: UnmatchedFiles
    ) -> _Write | None:
        """The write that stores a file, or None if that must wait for the end of the scan."""
        file, contents, digest, problem = read
        add = partial(inventory.add_file, self._library, file, contents)
        if problem:
            self._unreadable[file.path] = problem
            self._left_for_later.add(file.place)
            return partial(add, needs_reading=True)  # if it is new
        if unchanged:
            # An earlier reader took a chained Ogg file for its first link, and so did the analysis.
            was_cut_short = 0 < unchanged.duration < contents.metadata.duration - 1
            return partial(self._update, unchanged, read, has_new_audio=was_cut_short)
        if known := unmatched.claim(file, digest, contents.metadata.duration):
            has_new_audio = not known.complete and file.size != known.size
            return partial(self._update, known, self._in_own_encoding(known, read), has_new_audio)
        if unmatched.last_at(file):
            self._overwritten.append(read)  # the audio that was here may turn up elsewhere
            return None
        original = unmatched.original_of(file, digest, contents.metadata.duration)
        return partial(self._add_copy, original, read) if original and original.complete else add

    def _plan_overwritten(self, read: ReadResult, unmatched: UnmatchedFiles) -> _Write:
        """The write that stores other audio at a known file's path."""
        if known := unmatched.last_at(read.file):
            del unmatched.unclaimed[known.id]
            before = inventory.stored_metadata(self._library, known.id)
            now = read.contents.spans[0].metadata._replace(duration=read.contents.metadata.duration)
            if before and is_new_version(known, before, now):
                read = self._in_own_encoding(known, read)
                return partial(self._update, known, read, has_new_audio=True)
        return partial(self._replace, known, read)

    def _in_own_encoding(self, known: StoredFile, read: ReadResult) -> ReadResult:
        """The file read again, if the owner has chosen an encoding to repair its text."""
        if not known.encoding:
            return read
        ((again,),) = self._read([ReadRequest(read.file, encoding=known.encoding)])
        return read if again.problem else again

    def _add_copy(self, original: StoredFile, read: ReadResult) -> None:
        if file_id := inventory.add_file(self._library, read.file, read.contents):
            copy_analyses(self._library, original.id, file_id)

    def _replace(self, known: StoredFile | None, read: ReadResult) -> None:
        if known:
            inventory.set_presence(self._library, [known.id], "deleted")
        inventory.add_file(self._library, read.file, read.contents)

    def _update(self, known: StoredFile, read: ReadResult, has_new_audio: bool) -> None:
        self._store(known, read)
        if has_new_audio:
            discard_analyses_of_file(self._library, known.id)

    def _store(self, known: StoredFile, read: ReadResult) -> None:
        with self._around_update(self._library, known.id):
            inventory.update_file(self._library, known.id, read.file, read.contents)

    def _record_absences(self, found: Differences, unmatched: UnmatchedFiles) -> None:
        absent = (
            one for one in unmatched.unclaimed.values() if one[:2] not in self._left_for_later
        )
        for file_id, presence in absences(self._library, found.walk, absent).items():
            inventory.set_presence(self._library, [file_id], presence)
        record_links(self._library, found.walk)
        reasons = found.walk.unreadable | self._unreadable
        unreadable = {shown_path(path): reason for path, reason in reasons.items()}
        self._library.set_setting("unreadable", unreadable)
        self._library.set_setting("left out", found.walk.left_out)

    def _settled(self, files: Iterable[FoundFile]) -> Iterator[FoundFile]:
        """Yield the files that are not being written. Very new ones are checked twice."""
        recent = []
        for file in files:
            if abs(time_ns() - file.modified_ns) < SETTLING_SECONDS * 1e9:
                recent.append(file)
            else:
                yield file
        if recent:
            waited = (time_ns() - max(file.modified_ns for file in recent)) / 1e9
            sleep(min(SETTLING_SECONDS, max(0, SETTLING_SECONDS - waited)))
        for file in recent:
            if is_unchanged(file):
                yield file
            else:
                self._left_for_later.add(file.place)

    def _differences(self) -> Generator[Progress, None, Differences]:
        # A new file may be a known one that moved, which shows only when the walk is over.
        # A first scan has no such doubt, so it lists files as it finds them.
        if not self._library.value("SELECT 1 FROM files"):
            walk = start_walk(self._library)
            return Differences(walk, {}, [], [], walk)
        outcome = self._pool.submit(find_differences, self._library)
        while True:
            yield Progress(Activity.COMPARING, 0)
            if outcome.cancelled() or wait([outcome], _REPORT_SECONDS).done:
                return outcome.result()

    def _read(self, requests: Iterable[ReadRequest]) -> Iterator[list[ReadResult]]:
        for batch in self._pool.each_batch(read_metadata_of, _batches(requests), _lost):
            yield [read for _, read in batch]


def _lost(request: ReadRequest, error: WorkerLostError) -> ReadResult:
    return ReadResult.failed(request.file, str(error))


def _batches(requests: Iterable[ReadRequest]) -> Iterator[list[ReadRequest]]:
    """Yield batches that grow in size, so that the first tracks show at once."""
    remaining, size = iter(requests), _FIRST_BATCH_FILES
    while batch := list(islice(remaining, size)):
        yield batch
        size = min(2 * size, _MAX_BATCH_FILES)
