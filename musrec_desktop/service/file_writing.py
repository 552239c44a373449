"""Writing to music files, when the user asks, through a journal that lets it be undone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from musrec_desktop.errors import UserError, describe
from musrec_desktop.library import file_writes
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.file_writes import State, Written
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.writing import Values, read_fields, write_fields


class Outcome(NamedTuple):
    track: Track
    problem: str = ""


class Batch:
    """Writes that are undone together. `guesses` is for genres that musrec chose."""

    def __init__(self, library: Library, *, guesses: bool = False) -> None:
        self._library, self._guesses = library, guesses
        self._number = file_writes.next_batch(library)

    def write(
        self, track: Track, fields: Sequence[str], new_values: Callable[[Values], Values]
    ) -> Outcome:
        """`new_values` gets what the file has in those fields, and may raise UserError.

        The write is recorded first, so that a crash leaves none that cannot be undone.
        """
        written_id = 0
        try:
            if track.cue_track:
                raise UserError("It shares its file with the other tracks of a CUE sheet")
            replaced = read_fields(track.path, fields)
            if (values := new_values(replaced)) != replaced:
                written_id = file_writes.record_write(
                    self._library, self._number, track, values, replaced, guess=self._guesses
                )
                write_fields(track.path, values)
        except (UserError, OSError) as error:
            file_writes.forget_write(self._library, written_id)
            return Outcome(track, describe(error))
        if written_id:
            with suppress(UserError, OSError):  # a format may round a value, as MP4 does a BPM
                file_writes.set_written(self._library, written_id, read_fields(track.path, fields))
        return Outcome(track)


def undo_last(library: Library) -> Iterator[Outcome]:
    """Undo the last batch. Files that failed to be undone before never hold up older batches.

    They are tried first, and if any now succeeds, that is what the user asked for.
    """
    failures, any_undone = [], False
    for outcome in _undo(library, file_writes.failed_undos(library)):
        if outcome.problem:
            failures.append(outcome)
        else:
            any_undone = True
            yield outcome
    batch = [] if any_undone else file_writes.last_batch(library)
    yield from _undo(library, batch) if batch else failures


def _undo(library: Library, writes: Sequence[Written]) -> Iterator[Outcome]:
    for write in writes:
        tracks = tracks_by_id(library, [write.track_id])
        state, problem = State.UNDONE if tracks else State.UNDO_FAILED, ""
        try:
            problem = _put_back(tracks[0], write) if tracks else ""
        except (UserError, OSError) as error:
            state, problem = State.UNDO_FAILED, describe(error)
        file_writes.set_state(library, write.id, state)
        yield from (Outcome(track, problem) for track in tracks)


def _put_back(track: Track, write: Written) -> str:
    """Only the fields that are still as they were written. Says if any is not."""
    now = read_fields(track.path, write.written)
    ours = {field: write.replaced[field] for field in now if now[field] == write.written[field]}
    if ours:
        write_fields(track.path, ours)
    others = [field for field in now if field not in ours and now[field] != write.replaced[field]]
    return f"Its {others[0].replace('_', ' ')} has been changed again since" if others else ""
