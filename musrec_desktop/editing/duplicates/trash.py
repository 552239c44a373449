"""Moving duplicates' files to the system's trash, and back."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.editing.file_writes import known_file
from musrec_desktop.editing.file_writing import Outcome
from musrec_desktop.errors import UserError, describe
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.hidden_duplicates import Hiding, hidings_for, set_hidings
from musrec_desktop.library.scan.inventory import set_presence
from musrec_desktop.library.tracks import stored_tracks
from musrec_desktop.library.undo import Done, Edit
from musrec_desktop.text import counted

MoveToTrash = Callable[[bytes], bytes]  # gives the file's path in the trash, or raises OSError


class _Trashed(NamedTuple):
    track: Track
    file_id: int
    path_in_trash: bytes


def trash(kept_ids: Mapping[int, int], move: MoveToTrash) -> Edit[list[Outcome]]:
    """An edit that trashes each track's file, if the copy to keep is there as it was scanned."""

    def edit(library: Library) -> Done[list[Outcome]]:
        with library.writing():  # first, since a scan may find a file gone at any moment
            undoing = set_hidings(library, hidings_for(library, kept_ids))
        outcomes, trashed = [], []
        for track in stored_tracks(library, kept_ids):
            try:
                if track.id not in undoing:
                    raise UserError("It, or the copy to keep, is no longer in the library")
                file_id = _checked_file(library, track, kept_ids[track.id])
                trashed.append(_Trashed(track, file_id, move(track.path)))
                outcomes.append(Outcome(track))
            except (UserError, OSError) as error:
                outcomes.append(Outcome(track, describe(error)))
        moved = {one.track.id: kept_ids[one.track.id] for one in trashed}
        with library.writing():
            set_hidings(
                library,
                {one: undoing[one] for one in undoing.keys() & kept_ids.keys() - moved.keys()},
            )
            set_presence(library, [one.file_id for one in trashed], "deleted")
        return Done(outcomes, _putting_back(trashed, undoing, trash(moved, move)))

    return edit


def _checked_file(library: Library, track: Track, kept_id: int) -> int:
    """The id of the track's file. Raises UserError if trashing it might lose the recording."""
    if track.cue_track:
        raise UserError("It shares its file with the other tracks of a CUE sheet")
    own, kept = known_file(library, track.id), known_file(library, kept_id)
    if not own or not kept or not os.path.isfile(kept.root + kept.relative):
        raise UserError("The copy to keep is not there")
    for file in (own, kept):
        status = os.stat(file.root + file.relative)
        if (status.st_size, status.st_mtime_ns) != (file.size, file.modified_ns):
            raise UserError("It, or the copy to keep, has changed since the last scan")
    if os.path.realpath(track.path) == os.path.realpath(kept.root + kept.relative):
        raise UserError("It is the same file as the copy to keep, reached through a link")
    return own.id


def _putting_back(
    trashed: Sequence[_Trashed], hidings: Mapping[int, Hiding], redo: Edit[list[Outcome]]
) -> Edit[None]:
    """An edit that tells once of files that cannot come back, and then lets undoing go on."""
    waiting, lost = list(trashed), set[int]()

    def edit(library: Library) -> Done[None]:
        back = {one.track.id: one.file_id for one in waiting if _put_back(one)}
        failed = {one.track.id for one in waiting} - back.keys()
        waiting.clear()
        lost.update(failed)
        with library.writing():
            set_presence(library, back.values(), "present")
            set_hidings(library, {one: was for one, was in hidings.items() if one not in lost})
        if failed:
            raise UserError(
                f"{counted(len(failed), 'file')} could not be put back: no longer in the trash, "
                "or another has the name"
            )
        return Done(None, redo)

    return edit


def _put_back(trashed: _Trashed) -> bool:
    """Move a file out of the trash, unless another has its name. Returns whether it is back."""
    source, target = Path(os.fsdecode(trashed.path_in_trash)), trashed.track.path
    if not trashed.path_in_trash or os.path.lexists(target):
        return False
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.rename(source, target)
    except OSError:
        return False
    with suppress(OSError):  # the note that a freedesktop.org trash keeps of each file
        (source.parent.parent / "info" / f"{source.name}.trashinfo").unlink()
    return True
