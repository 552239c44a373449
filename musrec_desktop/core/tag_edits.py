"""The owner's changes to tags."""

from collections.abc import Sequence

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.database import Library
from musrec_desktop.library.undo import Done, Edit, reversible
from musrec_desktop.tags import user_labels
from musrec_desktop.tags.guide_matching import Namesake, set_namesake
from musrec_desktop.tags.user_labels import UserLabel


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


def hidden_tags(snapshot: Snapshot) -> list[str]:
    return user_labels.hidden_names(snapshot.library)


def set_hidden(name: str, hidden: bool) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        user_labels.set_hidden(library, name, hidden)
        return Done(None, set_hidden(name, not hidden))

    return edit
