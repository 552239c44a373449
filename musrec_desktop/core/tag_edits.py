"""The owner's changes to tags."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.editing.correcting import genre_renaming, set_values
from musrec_desktop.library.corrections import Corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.undo import Done, Edit, reversible
from musrec_desktop.tags import user_labels
from musrec_desktop.tags.guide_matching import Namesake, set_namesake
from musrec_desktop.tags.normalising import as_genre, tag_name
from musrec_desktop.tags.renaming import Renames, renaming, set_renames
from musrec_desktop.tags.user_labels import UserLabel
from musrec_desktop.text import one_line


def label(track_ids: Sequence[int], name: str, *, accepted: bool) -> Edit[None]:
    """Say that a tag is right, or wrong, for these tracks."""
    return set_labels([UserLabel(track_id, name, accepted) for track_id in track_ids])


def inferred_labels(snapshot: Snapshot, track_ids: Sequence[int]) -> list[UserLabel]:
    """The labels that would accept these tracks' likely tags."""
    if not (model := snapshot.model):
        return []
    return [
        UserLabel(int(model.ids[row]), name, True)
        for row in model.rows_of(track_ids)
        for name in model.likely_tags(row)
    ]


def set_labels(labels: list[UserLabel]) -> Edit[None]:
    return reversible(user_labels.set_user_labels, labels)


def mark_namesake(namesake: Namesake, track_id: int, *, is_namesake: bool) -> Edit[None]:
    """Say that the track's artist is not the guide's artist of that name, or withdraw that."""

    def edit(library: Library) -> Done[None]:
        set_namesake(library, namesake, [track_id], is_namesake=is_namesake)
        return Done(None, mark_namesake(namesake, track_id, is_namesake=not is_namesake))

    return edit


def rename(olds: Sequence[str], new: str) -> Edit[None]:
    """Rename tags, or merge them into another. Tracks with one as a genre are corrected too."""
    keys = {tag_name(old).key for old in olds}
    genre_name = one_line(as_genre(new) if new.islower() else new)

    def new_genre(genre: str) -> str | None:
        return genre_name if tag_name(genre).key in keys else None

    def edit(library: Library) -> Done[None]:
        changes = _Renaming(renaming(library, keys, new), genre_renaming(library, new_genre))
        return reversible(_apply_renaming, changes)(library)

    return edit


class _Renaming(NamedTuple):
    tags: Renames
    genres: Corrections


def _apply_renaming(library: Library, changes: _Renaming) -> _Renaming:
    with library.writing():
        return _Renaming(set_renames(library, changes.tags), set_values(library, changes.genres))


def hidden_tags(snapshot: Snapshot) -> list[str]:
    return user_labels.hidden_names(snapshot.library)


def set_hidden(name: str, hidden: bool) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        user_labels.set_hidden(library, name, hidden)
        return Done(None, set_hidden(name, not hidden))

    return edit
