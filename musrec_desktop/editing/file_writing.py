"""Writing to music files, when the user asks, through a journal that lets it be undone."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from musrec_desktop.editing import file_writes
from musrec_desktop.editing.file_writes import KnownFile, State, Written
from musrec_desktop.errors import UserError, describe
from musrec_desktop.library import corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import stored_track
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.metadata.record import Metadata, metadata_from_names
from musrec_desktop.metadata.writing import Values, read_fields, write_fields
from musrec_desktop.tags.sources import keeping_imported_tags

_CHANGED = "The file has changed since it was read; scan, and then try again"
_GUESSED_FROM_PATH = ("artist_lines", "album", "disc", "number")
# These describe an artist, album or composer, and are not written with a new one.
_SORT_NAMES_AND_IDS = (
    "artist_names", "artist_sort", "artist_mbid", "album_mbid", "album_artist_sort",
    "composer_sort", "album_artist_names", "album_sort", "title_sort",
)  # fmt: skip


class Outcome(NamedTuple):
    track: Track
    problem: str = ""


class Batch:
    """Writes that are undone together. `guesses` is for genres that musrec chose."""

    def __init__(self, library: Library, *, guesses: bool = False) -> None:
        self._library, self._guesses = library, guesses
        self._number = 0  # until the first write, as another batch may start before that

    def write(
        self, track: Track, fields: Sequence[str], new_values: Callable[[Values], Values]
    ) -> Outcome:
        """Write to the track's file, if that is still as the library read it.

        `new_values` gets what the file has in those fields, and may raise UserError.
        The write is recorded first, so that a crash leaves none that cannot be undone.
        """
        library, written_id = self._library, 0
        try:
            if track.cue_track:
                raise UserError(
                    "It shares its file with the other tracks of a CUE sheet or its chapters"
                )
            file, own = _as_known(library, track.id)
            status = os.stat(path := file.root + file.relative)
            if not _is_as_read(library, file, own, status):
                raise UserError(_CHANGED)
            replaced = read_fields(path, fields)
            if (values := new_values(replaced)) == replaced:
                return Outcome(track)
            written_id = self._record(track, values, replaced)
            write_fields(path, values, status)
        except (UserError, OSError) as error:
            file_writes.forget_write(library, written_id)
            return Outcome(track, describe(error))
        with suppress(UserError, OSError):  # a format may round a value, as MP4 does a BPM
            file_writes.set_written(library, written_id, read_fields(path, fields))
        _read_back(library, track.id, partial(_after_write, own, fields))
        return Outcome(track)

    def _record(self, track: Track, values: Values, replaced: Values) -> int:
        with self._library.writing():
            self._number = self._number or file_writes.next_batch(self._library)
            return file_writes.record_write(
                self._library, self._number, track, values, replaced, guess=self._guesses
            )


def undo_last(library: Library) -> Iterator[Outcome]:
    """Put back the last batch, a file at a time.

    It stays the last until each of its files is put back or skipped, so that trying again
    never reaches an older one.
    """
    for write in file_writes.last_batch(library):
        track, problem = stored_track(library, write.track_id), ""
        try:
            _put_back(library, track, write)
        except (UserError, OSError) as error:
            problem = describe(error)
        file_writes.set_state(library, write.id, State.UNDO_FAILED if problem else State.UNDONE)
        yield Outcome(track, problem)


def _put_back(library: Library, track: Track, write: Written) -> None:
    """Restore the fields that are still as they were written. Raises UserError if any is not."""
    file, own = _as_known(library, track.id)
    status = os.stat(path := file.root + file.relative)
    is_as_read = not track.cue_track and _is_as_read(library, file, own, status)
    if not is_as_read and not _has_audio(file):
        raise UserError(_CHANGED)
    now = read_fields(path, write.written)
    ours = {field: write.replaced[field] for field in now if now[field] == write.written[field]}
    if ours:
        write_fields(path, ours, status)
        if is_as_read:
            _read_back(library, track.id, partial(_after_undo, own, ours))
        elif not track.cue_track:
            _read_back(library, track.id, lambda now: now)
    for field in now:
        if field not in ours and now[field] != write.replaced[field]:
            raise UserError(f"Its {field.replace('_', ' ')} has been changed again since")


def _as_known(library: Library, track_id: int) -> tuple[KnownFile, Metadata]:
    file = file_writes.known_file(library, track_id)
    own = corrections.uncorrected(library, track_id)
    if not file or not own:
        raise UserError("It is no longer in the library")
    return file, own


def _is_as_read(library: Library, file: KnownFile, own: Metadata, status: os.stat_result) -> bool:
    """Whether the size, time and fields are as they were read. Taggers can keep the first two."""
    if (file.size, file.modified_ns) != (status.st_size, status.st_mtime_ns):
        return False
    now = read_metadata(file.root, file.relative, file.encoding)
    guess = metadata_from_names(file.relative or os.path.basename(file.root))
    for field in EDITABLE.values():
        in_file = field.value_in(now)
        if field.value_in(own) not in (in_file, in_file or field.value_in(guess)):
            file_writes.mark_as_changed(library, file)
            return False
    return True


def _has_audio(file: KnownFile) -> bool:
    """Whether the file holds the audio that was analysed, whatever became of its fields."""
    from musrec_desktop.audio.digest import identify  # the window starts without PyAV

    return bool(file.digest and identify(file.root + file.relative).digest.startswith(file.digest))


def _read_back(library: Library, track_id: int, kept: Callable[[Metadata], Metadata]) -> None:
    """Show what the file says now, as `kept` amends it. A scan catches up if this cannot."""
    with suppress(UserError, OSError):
        file, own = _as_known(library, track_id)
        status = os.stat(file.root + file.relative)
        now = read_metadata(file.root, file.relative, file.encoding)._replace(duration=own.duration)
        with library.writing(), keeping_imported_tags(library, track_id):
            corrections.store_metadata(library, track_id, kept(now))
            file_writes.mark_as_read(library, file, status)


def _after_write(before: Metadata, fields: Iterable[str], now: Metadata) -> Metadata:
    """The metadata to store after a write: `now`, with the guesses and ids that were shown.

    A title in the file ends the guessing, and a new artist leaves the old one's ids there. What
    is kept is not a correction, so the next scan that reads the file replaces it.
    """
    written = {
        EDITABLE[field].stored_as: EDITABLE[field].value_in(now)
        for field in EDITABLE.keys() & fields
    }
    shown = before.changed(**written)
    kept = [*_SORT_NAMES_AND_IDS, *(one for one in _GUESSED_FROM_PATH if not getattr(now, one))]
    has_guess = before.guessed and any(
        getattr(shown, name) for name in ("artist_lines", "album") if name in kept
    )
    values = {name: getattr(shown, name) for name in kept}
    return now._replace(**values, guessed=now.guessed or has_guess)


def _after_undo(before: Metadata, fields: Iterable[str], now: Metadata) -> Metadata:
    """The metadata to store after an undo: as `_after_write`, but restored values regain ids."""
    written = {
        EDITABLE[field].stored_as: EDITABLE[field].value_in(before)
        for field in EDITABLE.keys() & fields
    }
    without_ids = now.changed(**written)
    returned = {
        name: value
        for name in _SORT_NAMES_AND_IDS
        if (value := getattr(now, name)) != getattr(without_ids, name)
    }
    return _after_write(before, fields, now)._replace(**returned)
