"""What the Tidy page's buttons do."""

import os
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QFile

from musrec_desktop.editing.tidying import proposals
from musrec_desktop.editing.tidying.proposals import Proposal, Topic
from musrec_desktop.library.corrections import corrected_track_ids
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.covers import CoverActions
from musrec_desktop.ui.actions.metadata import MetadataActions
from musrec_desktop.ui.dialogs.basic import confirm
from musrec_desktop.ui.dialogs.fetch_covers import FetchCoversDialog
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context


class TidyActions:
    """Those that change files import what they need late, as mutagen would slow the start."""

    def __init__(self, context: Context, metadata: MetadataActions, covers: CoverActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        self._tidying, self._fetching = context.tidying, context.cover_fetching
        self._navigator, self._indexing = context.navigator, context.indexing
        self._say = context.store.message.emit
        self.edit, self.choose_cover = metadata.show_info, covers.choose

    def accept(self, topic: Topic, chosen: Sequence[Proposal]) -> None:
        done = f"Accepted {counted(len(chosen), 'proposal')}"
        self._edits.make("tidy", proposals.accept(chosen), lambda _: self._say(done))
        self._tidying.withdraw(topic, chosen)

    def ignore(self, topic: Topic, chosen: Sequence[Proposal]) -> None:
        self._edits.make("ignore proposals", proposals.ignore([one.key for one in chosen]))
        self._tidying.withdraw(topic, [one._replace(kept_ids={}) for one in chosen])

    def stop_ignoring(self) -> None:
        self._edits.make("stop ignoring", proposals.stop_ignoring)

    def show_tracks(self, proposal: Proposal) -> None:
        self._navigator.go(Route(Page.CHOSEN, proposal.subject, tuple(proposal.track_ids)))

    def ask_to_fetch_covers(self, chosen: Sequence[Proposal]) -> None:
        ids = [proposal.track_ids[0] for proposal in chosen]
        FetchCoversDialog(self._window, self._store, self._fetching, ids).open()

    def ask_to_trash(self, chosen: Sequence[Proposal]) -> None:
        kept_ids = proposals.kept_ids_of(chosen)
        confirm(
            self._window,
            f"Move {counted(len(kept_ids), 'file')} to the trash?",
            "Their plays, ratings, tags and places in playlists show on the copies that are kept. "
            "Undo puts the files back, while they are in the trash and musrec is open.",
            "Move to trash",
            partial(self._trash, kept_ids),
        )

    def ask_to_write(self) -> None:
        """Offer to write every correction and every artist's shown spelling to the files."""
        self._store.ask(lambda snapshot: corrected_track_ids(snapshot.library), self._offer_writing)

    def _offer_writing(self, ids: list[int]) -> None:
        from musrec_desktop.editing import track_edits
        from musrec_desktop.ui.dialogs.file_changes import change_files

        if not ids:
            self._say("The files already say what the library shows")
            return
        job = partial(track_edits.write, track_ids=ids)
        confirm(
            self._window,
            f"Write the corrections to {counted(len(ids), 'file')}?",
            "Each gets the names, genres, years and numbers that the library shows for it. "
            "“Undo writing to files”, in the Edit menu, puts them back.",
            "Write",
            partial(change_files, self._window, self._store, self._indexing, "Wrote", job),
        )

    def _trash(self, kept_ids: Mapping[int, int]) -> None:
        from musrec_desktop.editing.duplicates.trash import trash
        from musrec_desktop.editing.file_writing import Outcome
        from musrec_desktop.ui.dialogs.file_changes import show_failures

        def report(outcomes: list[Outcome]) -> None:
            failed = [outcome for outcome in outcomes if outcome.problem]
            self._say(f"Moved {counted(len(outcomes) - len(failed), 'file')} to the trash")
            if failed:
                show_failures(self._window, self._store, failed)

        self._edits.make("move to trash", trash(kept_ids, _move_to_trash), report)


def _move_to_trash(path: bytes) -> bytes:
    """Trash a file, and return its path there. Raises OSError."""
    try:
        (name := os.fsdecode(path)).encode()
    except UnicodeEncodeError:  # Qt would take it for another file's name
        raise OSError("Its name is not valid text, so it cannot be moved to the trash") from None
    file = QFile(name)
    if not file.moveToTrash():
        raise OSError(f"It could not be moved to the trash ({file.errorString()})")
    return os.fsencode(file.fileName())
