"""Showing and correcting tracks' metadata.

The dialogs are imported when they are needed, as mutagen would add 6% to the window's start.
"""

from musrec_desktop.ui.actions.selection import Section, SelectionActions
from musrec_desktop.ui.state.context import Context


class MetadataActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._window, self._store = context.window, context.store
        self._edits, self._indexing = context.edits, context.indexing
        selection.add(
            Section.TAGS, "Find and replace…", self._find_and_replace, "", ["Ctrl+Shift+F"]
        )
        selection.add(Section.TAGS, "Repair garbled text…", self._repair_text)
        selection.add(Section.LOCATE, "Track information…", self.show_info, "info", ["Ctrl+I"])

    def undo_writing(self) -> None:
        from musrec_desktop.ui.dialogs.file_changes import undo_file_changes

        undo_file_changes(self._window, self._store, self._indexing)

    def show_info(self, ids: list[int]) -> None:
        from musrec_desktop.ui.dialogs.track_info import show_track_info

        show_track_info(self._window, self._store, self._edits, self._indexing, ids)

    def _find_and_replace(self, ids: list[int]) -> None:
        from musrec_desktop.ui.dialogs.find_and_replace import FindAndReplaceDialog

        FindAndReplaceDialog(self._window, self._store, self._edits, self._indexing, ids).open()

    def _repair_text(self, ids: list[int]) -> None:
        from musrec_desktop.ui.dialogs.repair_text import RepairTextDialog

        RepairTextDialog(self._window, self._store, self._edits, self._indexing, ids).open()
