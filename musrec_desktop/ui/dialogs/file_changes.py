"""Changing music files in the background, and listing those that could not be changed."""

from collections.abc import Callable, Iterator

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.editing.file_writes import skip_failed_undos
from musrec_desktop.editing.file_writing import Outcome, undo_last
from musrec_desktop.library.database import Library
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.text_table import TextTable


def undo_file_changes(window: QWidget, store: Store, indexing: Indexing) -> None:
    change_files(window, store, indexing, "Put back", undo_last, is_undo=True)


def change_files(
    window: QWidget,
    store: Store,
    indexing: Indexing,
    did: str,
    job: Callable[[Library], Iterator[Outcome]],
    *,
    is_undo: bool = False,
) -> None:
    """Run a job one file at a time, so that other writes and quitting need not wait for it."""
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
            show_failures(window, store, failed, is_undo)

    step()


def show_failures(
    window: QWidget, store: Store, failed: list[Outcome], is_undo: bool = False
) -> None:
    dialog = Dialog(window, "Left unchanged")
    table = TextTable("Files left unchanged", ["Track", "Why"])
    table.show_rows([[track.headline, problem] for track, problem in failed])
    summary = f"{counted(len(failed), 'file')} could not be changed."
    if is_undo:
        summary += " The next undo tries again. To reach earlier writes, give up on these."
        dialog.lay_out(Text(summary), table, accept="Give up on these", reject="Close")
        dialog.accept_button.setDefault(False)
        dialog.accept_button.setAutoDefault(False)
        dialog.reject_button.setDefault(True)
        dialog.reject_button.setFocus()
        dialog.accepted.connect(lambda: store.write(skip_failed_undos))
    else:
        dialog.lay_out(Text(summary), table, reject="Close")
    dialog.resize(680, 320)
    dialog.open()
