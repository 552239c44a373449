"""The owner's changes to tags."""

from collections.abc import Sequence

from musrec_desktop.library import owner_tags
from musrec_desktop.library.database import Library
from musrec_desktop.library.owner_tags import Verdict
from musrec_desktop.service.undo import Done, Edit, reversible


def label(verdicts: Sequence[Verdict]) -> Edit[None]:
    return reversible(owner_tags.give_verdicts, list(verdicts))


def set_hidden(name: str, hidden: bool) -> Edit[None]:
    def edit(library: Library) -> Done[None]:
        owner_tags.set_hidden(library, name, hidden)
        return Done(None, set_hidden(name, not hidden))

    return edit
