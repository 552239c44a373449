"""Commands for the selected tracks' tags and text."""

from functools import partial

from PySide6.QtGui import QAction

from musrec_desktop.ui.actions import tag_editing
from musrec_desktop.ui.actions.selection import SelectionCommands
from musrec_desktop.ui.state.context import Context


def tagging_commands(context: Context, selection: SelectionCommands) -> list[QAction]:
    return [
        selection.command(
            "Add a tag…", partial(tag_editing.ask_to_add, context), "tag", ["Ctrl+T"]
        ),
        selection.command(
            "Accept inferred tags", partial(tag_editing.accept_inferred, context), "check"
        ),
        selection.command("Write genres to files…", partial(_write_genres, context)),
        selection.command("Repair garbled text…", partial(_repair_text, context)),
    ]


# These import the tag libraries, which the window need not wait for as it starts.
def undo_writing(context: Context) -> None:
    from musrec_desktop.ui.dialogs import write_genres

    write_genres.undo_writing(context)


def _write_genres(context: Context, ids: list[int]) -> None:
    from musrec_desktop.ui.dialogs.write_genres import WriteGenresDialog

    WriteGenresDialog(context, ids).open()


def _repair_text(context: Context, ids: list[int]) -> None:
    from musrec_desktop.ui.dialogs.repair_text import RepairTextDialog

    RepairTextDialog(context, ids).open()
