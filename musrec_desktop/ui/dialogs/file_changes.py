"""Changing music files behind the window, and listing those that could not be changed."""

from collections.abc import Callable, Iterator

from PySide6.QtWidgets import QWidget

from musrec_desktop.service.file_writing import Outcome
from musrec_desktop.service.records import Library
from musrec_desktop.service.track_edits import undo_writing
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.state.indexing import Indexing
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.text_table import TextTable


def undo_file_changes(window: QWidget, store: Store, indexing: Indexing) -> None:
    change_files(window, store, indexing, "Put back", undo_writing)


def change_files(
    window: QWidget,
    store: Store,
    indexing: Indexing,
    did: str,
    job: Callable[[Library], Iterator[Outcome]],
) -> None:
    """A file at a time, so that other writes get their turn and quitting stops between files."""
    outcomes = job(store.library)
    done: list[Outcome] = []

    def step(outcome: Outcome | None = None) -> None:
        if outcome:
            done.append(outcome)
            store.message.emit(f"{did} {counted(len(done), 'file')} so far…")
        store.write(
            lambda _: next(outcomes, None), lambda outcome: step(outcome) if outcome else finish()
        )

    def finish() -> None:
        failed = [outcome for outcome in done if outcome.problem]
        store.message.emit(f"{did} {counted(len(done) - len(failed), 'file')}")
        indexing.rescan()
        if failed:
            dialog = Dialog(window, "Left unchanged")
            table = TextTable("Files left unchanged", ["Track", "Why"])
            table.show_rows([[track.headline, problem] for track, problem in failed])
            dialog.lay_out(
                Text(f"{counted(len(failed), 'file')} could not be changed."), table, reject="Close"
            )
            dialog.resize(680, 320)
            dialog.open()

    step()
