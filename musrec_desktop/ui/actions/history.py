"""Rating tracks, and bringing in another player's history."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from musrec_desktop.history.listening import rate
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.selection import Section, SelectionActions
from musrec_desktop.ui.dialogs.import_history import ImportHistoryDialog
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.stars import STARS


class HistoryActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        menu, group = QMenu("Rate", context.window), selection.groups[Section.OPINION]
        menu.setIcon(icons.icon("star"))
        for stars in range(STARS, -1, -1):
            text = counted(stars, "star") if stars else "No rating"
            choice = selection.add(
                Section.OPINION, text, partial(self.rate, stars=stars), "", [f"Alt+{stars}"]
            )
            group.remove(choice)
            menu.addAction(choice)
        group.append(menu.menuAction())

    def rate(self, ids: Sequence[int], stars: int) -> None:
        self._edits.make("rating", rate(ids, stars))

    def ask_to_import(self) -> None:
        ImportHistoryDialog(self._window, self._store, self._edits).open()
