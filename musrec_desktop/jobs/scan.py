"""Bringing the library's list of tracks into line with the files on disk."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import wait
from functools import partial
from itertools import islice
from time import sleep, time_ns

from musrec_desktop.jobs import describing
from musrec_desktop.jobs.progress import Job, Progress
from musrec_desktop.jobs.workers import SECONDS_A_FILE, WorkerLostError, WorkerPool
from musrec_desktop.library import inventory
from musrec_desktop.library.analyses import discard_analyses
from musrec_desktop.library.database import Library
from musrec_desktop.library.differences import Differences, find_differences, start_walk
from musrec_desktop.library.metadata import Metadata, metadata_from_names
from musrec_desktop.library.moves import LooseTracks
from musrec_desktop.library.roots import all_roots, excluded_folders
from musrec_desktop.library.walk import FoundFile, is_unchanged
from musrec_desktop.text import shown_path

READING = "Reading tracks"
SETTLING_SECONDS = 1.0
_FIRST_BATCH, _LARGEST_BATCH = 8, 128
_REPORT_SECONDS = 0.2


class Scan:
    """One pass over every root. It opens only new and changed files, and never writes to any."""

    def __init__(self, library: Library, pool: WorkerPool) -> None:
        self._library, self._pool = library, pool
        self._growing: set[tuple[int, bytes]] = set()

    def __iter__(self) -> Job:
        found = yield from self._differences()
        inventory.set_presence(self._library, found.returned, "present")
        loose = LooseTracks(found.unmatched.values())
        total = len(found.files) if isinstance(found.files, list) else None
        done, overwritten = 0, []
        for batch in self._describe(self._settled(found.files), loose.need_digests):
            with self._library.writing():
                for file, metadata, digest in batch:
                    if track := loose.claim(file, digest, metadata.duration):
                        self._reunite(track, file, metadata)
                    elif track := found.unmatched.get((file.root.id, file.relative)):
                        overwritten.append((track.id, file, metadata))
                    else:
                        inventory.add_track(self._library, file, metadata)
            done += len(batch)
            yield Progress(READING, done, total)
        with self._library.writing():
            # Other audio at a known path keeps the track, unless the old audio turned up elsewhere.
            for track_id, file, metadata in overwritten:
                if loose.unclaimed.pop(track_id, None):
                    inventory.update_track(self._library, track_id, file, metadata)
                    discard_analyses(self._library, [track_id])
                else:
                    inventory.add_track(self._library, file, metadata)
            self._record_absences(loose.unclaimed.values())
            unreadable = {shown_path(path): reason for path, reason in found.unreadable.items()}
            self._library.set_setting("unreadable", unreadable)

    def _reunite(self, track: inventory.StoredFile, file: FoundFile, metadata: Metadata) -> None:
        if track.encoding:
            metadata = self._pool.submit(
                describing.reread, file, track.encoding, seconds=SECONDS_A_FILE
            ).result()
        inventory.update_track(self._library, track.id, file, metadata)
        if not track.complete and file.size != track.size:
            discard_analyses(self._library, [track.id])

    def _settled(self, files: Iterable[FoundFile]) -> Iterator[FoundFile]:
        """A file that was written a moment ago is looked at again, and left alone if it grew."""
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
                self._growing.add((file.root.id, file.relative))

    def _differences(self) -> Generator[Progress, None, Differences]:
        # A new file may be a known one that moved, which shows only when the walk is over.
        # A first scan has no such doubt, so it lists files as it finds them.
        if not self._library.value("SELECT 1 FROM tracks"):
            walk = start_walk(self._library)
            return Differences(walk, {}, [], walk.unreadable)
        outcome = self._pool.submit(find_differences, self._library)
        while True:
            yield Progress("Looking for changes", 0)
            if outcome.cancelled() or wait([outcome], _REPORT_SECONDS).done:
                return outcome.result()

    def _describe(
        self, files: Iterable[FoundFile], digests: bool
    ) -> Iterator[list[describing.Described]]:
        describe = partial(describing.describe, digests=digests)
        for batch, outcome in self._pool.each(describe, _batches(files), seconds=SECONDS_A_FILE):
            try:
                yield outcome.result()
            except WorkerLostError:
                if len(batch) == 1:
                    yield [
                        describing.Described(batch[0], metadata_from_names(batch[0].relative), None)
                    ]
                else:
                    for file in batch:
                        yield from self._describe([file], digests)

    def _record_absences(self, absent: Iterable[inventory.StoredFile]) -> None:
        root_paths = {root.id: root.path for root in all_roots(self._library)}
        excluded_paths = excluded_folders(self._library)
        for track in absent:
            path = root_paths.get(track.root_id, b"") + track.relative
            excluded = path.startswith(excluded_paths)
            presence: inventory.Presence = "excluded" if excluded else "missing"
            if track.presence != presence and (track.root_id, track.relative) not in self._growing:
                inventory.set_presence(self._library, [track.id], presence)


def _batches(files: Iterable[FoundFile]) -> Iterator[list[FoundFile]]:
    """Small at first, so that the first tracks show at once."""
    remaining, size = iter(files), _FIRST_BATCH
    while batch := list(islice(remaining, size)):
        yield batch
        size = min(2 * size, _LARGEST_BATCH)
