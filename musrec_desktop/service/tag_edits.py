"""The owner's changes to tags."""

from collections.abc import Sequence

from musrec_desktop.library.database import Library
from musrec_desktop.service.undo import Done, Edit, reversible
from musrec_desktop.tags import user_labels
from musrec_desktop.tags.user_labels import UserLabel


def label(labels: Sequence[UserLabel]) -> Edit[None]:
    return reversible(user_labels.set_user_labels, list(labels))


def set_hidden(name: str, hidden: bool) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        user_labels.set_hidden(library, name, hidden)
        return Done(None, set_hidden(name, not hidden))

    return edit
