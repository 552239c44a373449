"""Bringing the library's list of tracks into line with the files on disk."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import islice

from musrec_desktop.jobs import tasks
from musrec_desktop.jobs.progress import Job, Progress
from musrec_desktop.jobs.workers import WorkerLostError, WorkerPool
from musrec_desktop.library import inventory
from musrec_desktop.library.analyses import discard_analyses
from musrec_desktop.library.database import Library
from musrec_desktop.library.metadata import metadata_from_names
from musrec_desktop.library.moves import LooseTracks
from musrec_desktop.library.roots import all_roots, excluded_folders
from musrec_desktop.library.walk import FoundFile, Walk
from musrec_desktop.text import shown_path

_FIRST_BATCH, _LARGEST_BATCH = 8, 256
_REPORT_EVERY = 1000


class Scan:
    """One pass over every root. It opens only new and changed files, and never writes to any."""

    def __init__(self, library: Library, pool: WorkerPool) -> None:
        self._library, self._pool = library, pool
        self._roots = all_roots(library)
        self._excluded = excluded_folders(library)
        self._walk = Walk(self._roots, self._excluded)
        self._unsettled = inventory.stored_files(library)

    def __iter__(self) -> Job:
        # A new file may be a known one that moved, which shows only when the walk is over.
        # A first scan has no such doubt, so it lists files as it finds them.
        changed = (yield from self._find_changes()) if self._unsettled else None
        loose = LooseTracks(self._unsettled.values())
        done, overwritten = 0, []
        for batch in self._describe(self._walk if changed is None else changed, loose.need_digests):
            with self._library.writing():
                for file, metadata, digest in batch:
                    if track := loose.claim(file, digest, metadata.duration):
                        inventory.update_track(self._library, track.id, file, metadata)
                    elif track := self._unsettled.get((file.root.id, file.relative)):
                        overwritten.append((track.id, file, metadata))
                    else:
                        inventory.add_track(self._library, file, metadata)
            done += len(batch)
            yield Progress("Reading tracks", done, len(changed) if changed else None)
        with self._library.writing():
            # Other audio at a known path keeps the track, unless the old audio turned up elsewhere.
            for track_id, file, metadata in overwritten:
                if loose.unclaimed.pop(track_id, None):
                    inventory.update_track(self._library, track_id, file, metadata)
                    discard_analyses(self._library, [track_id])
                else:
                    inventory.add_track(self._library, file, metadata)
            self._record_absences(loose.unclaimed.values())

    def _find_changes(self) -> Generator[Progress, None, list[FoundFile]]:
        changed, returned = [], []
        for count, file in enumerate(self._walk):
            place = (file.root.id, file.relative)
            stored = self._unsettled.get(place)
            if stored and (stored.size, stored.modified_ns) == (file.size, file.modified_ns):
                del self._unsettled[place]
                if stored.presence != "present":
                    returned.append(stored.id)
            else:
                changed.append(file)
            if not count % _REPORT_EVERY:
                yield Progress("Looking for changes", count)
        inventory.set_presence(self._library, returned, "present")
        return changed

    def _describe(
        self, files: Iterable[FoundFile], digests: bool
    ) -> Iterator[list[tasks.Described]]:
        describe = partial(tasks.describe, digests=digests)
        for batch, outcome in self._pool.each(
            describe, _batches(files), seconds=tasks.SECONDS_PER_CALL
        ):
            try:
                yield outcome.result()
            except WorkerLostError:
                if len(batch) == 1:
                    yield [tasks.Described(batch[0], metadata_from_names(batch[0].relative), None)]
                else:
                    for file in batch:
                        yield from self._describe([file], digests)

    def _record_absences(self, absent: Iterable[inventory.StoredFile]) -> None:
        root_paths = {root.id: root.path for root in self._roots}
        for track in absent:
            excluded = (root_paths.get(track.root_id, b"") + track.relative).startswith(
                self._excluded
            )
            presence: inventory.Presence = "excluded" if excluded else "missing"
            if track.presence != presence:
                inventory.set_presence(self._library, [track.id], presence)
        unreadable = {shown_path(path): reason for path, reason in self._walk.unreadable.items()}
        self._library.set_setting("unreadable", unreadable)


def _batches(files: Iterable[FoundFile]) -> Iterator[list[FoundFile]]:
    """Small at first, so that the first tracks show at once."""
    remaining, size = iter(files), _FIRST_BATCH
    while batch := list(islice(remaining, size)):
        yield batch
        size = min(2 * size, _LARGEST_BATCH)
