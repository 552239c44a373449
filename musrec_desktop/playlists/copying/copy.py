"""Copying a playlist with its music to a folder, for a phone or a car."""

import errno
import filecmp
import hashlib
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import BaseFileLock, Timeout

from musrec_desktop.errors import UserError, describe
from musrec_desktop.library.browse.artwork import cover_key, cover_pictures
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.scan.differences import is_scanned
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.exports import portable_name
from musrec_desktop.metadata.m3u import M3U, write_m3u
from musrec_desktop.playlists.copying.conversion_worker import (
    Conversion,
    Recipe,
    convert,
    encoding_for,
    is_span,
)
from musrec_desktop.playlists.copying.device import check_mounted, folder_lock, lacks_room
from musrec_desktop.playlists.copying.folder import Copy, CopyFolder
from musrec_desktop.playlists.copying.tagging import (
    changed_tags,
    library_tags,
    media_file,
    numbered_for_devices,
)
from musrec_desktop.runtime.progress import Activity, Job, Progress, ProgressMeter
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.text import counted

LOSSY_FORMATS = {"opus": "Opus", "mp3": "MP3"}
_SECONDS_A_CONVERSION = 3600
_LOCK_WAIT_SECONDS = 0.1  # between reports of progress
_FULL = (errno.ENOSPC, errno.EDQUOT)
_ENDS_THE_RUN = (*_FULL, errno.EROFS)  # every other track would fail too


@dataclass
class CopyReport:
    copied: int = 0
    unchanged: int = 0
    removed: int = 0
    failures: list[tuple[Track, str]] = field(default_factory=list)

    def __str__(self) -> str:
        others = {
            "already there": self.unchanged,
            "removed": self.removed,
            "could not be copied": len(self.failures),
        }
        parts = [f"{number:,} {what}" for what, number in others.items() if number]
        return "; ".join([f"Copied {counted(self.copied, 'track')}", *parts]) + "."


def m3u_name(playlist: str) -> str:
    return f"{portable_name(playlist, 'Playlist')}.m3u8"


class _Task(NamedTuple):
    track: Track
    copy: Copy
    recipe: Recipe

    @property
    def is_converted(self) -> bool:
        return any(self.recipe)


class PlaylistCopy:
    """The job of copying. Dropping it leaves only whole files, and the next run carries on."""

    def __init__(
        self,
        library: Library,
        catalogue: Catalogue,
        ids: Sequence[int],
        m3u: Path,
        lossy: str,
        pool: WorkerPool,
    ) -> None:
        """`lossy` is the format that lossless files become: one of LOSSY_FORMATS, or none."""
        self.report = CopyReport()
        self._catalogue, self._tracks = catalogue, catalogue.select(ids)
        self._library, self._lossy, self._pool = library, lossy, pool
        self._cover_digests: dict[str, str] = {}  # by `cover_key`
        self._m3u = Path(os.path.realpath(m3u))
        self._names: dict[int, str] = {}  # by track id, of the files that are in place

    def __iter__(self) -> Generator[Progress, None, None]:
        M3U.check(self._m3u, making_folder=True)
        check_mounted(self._m3u.parent)
        lock = folder_lock(self._m3u.parent)
        yield from _acquire(lock)
        try:
            check_mounted(self._m3u.parent)  # the wait may have been long
            self._m3u.parent.mkdir(parents=True, exist_ok=True)
            self._folder = CopyFolder(self._m3u.parent)
            yield from self._update()
        finally:
            lock.release()

    def _update(self) -> Job:
        self._folder.remove_parts()
        self._folder.check_playlist(self._m3u.name)
        self._folder.start_record()
        if is_scanned(self._library, self._folder.path):
            self._folder.hide_from_scans()
        tasks: list[_Task] = []
        try:
            yield from self._compare(tasks)
            self._wanted = self._taken | {self._m3u.name}
            # Dropped tracks go first, to make room. Old copies of the others may still be needed.
            has_music = self._names or tasks
            if has_music and self._remove_all_but(self._wanted | {*self._names.values()}):
                self._write_playlist()
            yield from self._copy(tasks)
            if self._tracks and not self._names:
                track, reason = self.report.failures[0]
                raise UserError(f"No track could be copied. {track.headline}: {reason}")
            self._write_playlist()
            self._record_listed()
        except OSError as error:
            self._folder.check_connected()
            if error.errno in _FULL and self._names:
                with suppress(UserError, OSError):
                    self._write_playlist()  # of the tracks that fit
                    self._record_listed()
            raise

    def _compare(self, tasks: list[_Task]) -> Job:
        distinct = {track.id: track for track in self._tracks}
        tracks = numbered_for_devices(self._catalogue, list(distinct.values()))
        earlier = {(copy.source, copy.start): copy for copy in self._folder.copies.values()}
        self._taken: set[str] = set()
        meter = ProgressMeter(Activity.COMPARING, len(tracks))
        for track, prefix in tracks:
            copy = earlier.get((os.fsdecode(track.path), track.start))
            if copy and self._folder.is_own(copy):
                self._names[track.id] = copy.name  # it stands in if the original is away
            with self._reporting(track):
                if task := self._task(track, prefix):
                    tasks.append(task)
                else:
                    self.report.unchanged += 1
            yield meter.step()

    def _task(self, track: Track, prefix: str) -> _Task | None:
        """What must be done to copy a track, or None if the folder has it already."""
        source, status = os.fsdecode(track.path), os.stat(track.path)
        recipe = self._recipe(track)
        encoding, is_converted = recipe.encoding, any(recipe)
        made_by = (
            (recipe, track.end, track.pre_emphasis, library_tags(track)) if is_converted else ""
        )
        version = hashlib.sha256(repr((status.st_size, status.st_mtime_ns, made_by)).encode())
        suffix = f".{encoding}" if encoding else Path(source).suffix
        wanted = Copy("", source, track.start, version.hexdigest()[:16], 0, 0, "", [self._m3u.name])
        for name in self._free_names(track, prefix, suffix):
            path, known = self._folder.path / name, self._folder.copies.get(name)
            if known and self._folder.is_own(known):
                # One whose source has gone may be this track's, before it moved.
                if known[1:4] == wanted[1:4] or (
                    known[2:4] == wanted[2:4] and not os.path.exists(known.source)
                ):
                    self._folder.copies[name] = self._folder.copies[name]._replace(source=source)
                    break
                if known[1:3] != wanted[1:3] or os.path.samefile(source, path):
                    continue
                wanted = wanted._replace(playlists=known.playlists)
            elif os.path.lexists(path):
                if not is_converted and path.is_file() and filecmp.cmp(source, path, shallow=False):
                    break
                continue
            self._taken.add(name)
            return _Task(track, wanted._replace(name=name), recipe)
        self._taken.add(name)
        self._names[track.id] = name
        return None

    def _recipe(self, track: Track) -> Recipe:
        encoding = encoding_for(track, self._lossy)
        if not encoding and not (media := media_file(track.path)):
            return Recipe()  # its tags cannot be written
        tags = changed_tags(track, is_whole_file=not is_span(track))
        needs_cover = encoding or track.cover_id or not media.images
        return Recipe(encoding, tags, self._cover_digest(track) if needs_cover else "")

    def _cover_digest(self, track: Track) -> str:
        if (key := cover_key(track)) not in self._cover_digests:
            cover = next(cover_pictures(track, self._library), None)
            self._cover_digests[key] = hashlib.sha256(cover).hexdigest() if cover else ""
        return self._cover_digests[key]

    def _free_names(self, track: Track, prefix: str, suffix: str) -> Iterator[str]:
        """The unused names for a track: Artist/Album/03 Title.mp3, then with (2), (3) and so on."""
        artist = portable_name(track.first_album_artist or track.first_artist, "Unknown artist")
        folders = [artist, portable_name(track.album, "Album")] if track.album else [artist]
        stem = portable_name(prefix + track.title, "Track")
        for attempt in count(1):
            mark = f" ({attempt})" if attempt > 1 else ""
            name = self._folder.spelt([*folders, f"{stem}{mark}{suffix.lower()}"])
            if name not in self._taken:
                yield name

    def _copy(self, tasks: list[_Task]) -> Job:
        """Copy the tracks. Workers convert locally, so that only this thread uses the device."""
        meter, progress = ProgressMeter(Activity.COPYING, len(tasks)), Progress(Activity.COPYING, 0)
        yield (progress := progress._replace(total=len(tasks)))
        with TemporaryDirectory(prefix="musrec-", ignore_cleanup_errors=True) as scratch:
            conversions = (
                Conversion(
                    self._library,
                    one.track,
                    one.recipe,
                    Path(scratch, f"{at}{Path(one.copy.name).suffix}"),
                )
                for at, one in enumerate(tasks)
                if one.is_converted
            )
            converted = self._pool.each(convert, conversions, seconds=_SECONDS_A_CONVERSION)
            for task in tasks:
                track, copy = task.track, task.copy
                with self._reporting(track):
                    source = Path(copy.source)
                    if task.is_converted:
                        conversion, outcome = next(converted)
                        source = conversion.target
                        outcome.result()
                    for _ in self._write(source, copy):
                        yield progress
                    if task.is_converted:
                        source.unlink()
                    self._names[track.id] = copy.name
                    self.report.copied += 1
                yield (progress := meter.step())

    def _write(self, source: Path, copy: Copy) -> Iterator[None]:
        """Write a copy. On a full device, the copies that this run replaces go first."""
        if lacks_room(self._folder.path, source.stat().st_size):
            self._make_room(copy)
        try:
            yield from self._folder.write(source, copy)
        except OSError as error:
            if error.errno not in _FULL or not self._make_room(copy):
                raise
            yield from self._folder.write(source, copy)

    def _make_room(self, copy: Copy) -> bool:
        """Remove the copy's earlier version, and all that get another name. False if none."""
        folder, before = self._folder, set(self._folder.copies)
        if earlier := folder.copies.get(copy.name):
            folder.remove(earlier)
        failed = {self._names.get(track.id, "") for track, _ in self.report.failures}
        self._remove_all_but(self._wanted | failed)
        gone = before - folder.copies.keys()
        self._names = {one: name for one, name in self._names.items() if name not in gone}
        return bool(gone)

    @contextmanager
    def _reporting(self, track: Track) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self._folder.check_connected()
            if getattr(error, "errno", 0) in _ENDS_THE_RUN:
                raise
            self.report.failures.append((track, describe(error)))

    def _write_playlist(self) -> None:
        """List the tracks that are in place."""
        name = self._m3u.name
        with TemporaryDirectory(prefix="musrec-") as scratch:
            local = Path(os.path.realpath(scratch), name)
            copies = (
                track._replace(path=bytes(local.parent / self._names[track.id]), start=0, end=None)
                for track in self._tracks
                if track.id in self._names
            )
            write_m3u(local, copies)
            list(self._folder.write(local, Copy(name, "", 0, "", 0, 0, "", [name])))

    def _remove_all_but(self, kept: set[str]) -> bool:
        """Remove the other copies that no other playlist in the folder lists. False if none."""
        folder, before = self._folder, self.report.removed
        folder.check_connected()
        for name, copy in list(folder.copies.items()):
            if name not in kept and set(copy.playlists) <= {self._m3u.name}:
                self.report.removed += folder.remove(copy)
        return self.report.removed > before

    def _record_listed(self) -> None:
        """Record which copies the playlist lists, and remove those that none does."""
        folder, own = self._folder, self._m3u.name
        listed = {own, *self._names.values()}
        self._remove_all_but(listed)
        for name, copy in folder.copies.items():
            others = [one for one in copy.playlists if one != own]
            folder.copies[name] = copy._replace(playlists=sorted(others + [own] * (name in listed)))
        folder.save()


def _acquire(lock: BaseFileLock) -> Job:
    while True:
        try:
            lock.acquire(timeout=_LOCK_WAIT_SECONDS)
        except Timeout:
            yield Progress(Activity.WAITING_FOR_FOLDER, 0)
        else:
            return
