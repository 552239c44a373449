"""The list of keyboard shortcuts, taken from the menus."""

from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QMenu, QMenuBar, QWidget

from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.text_table import TextTable

_IN_LISTS = [
    ("Play the selected track, or open a card", "Return"),
    ("Search", "Any letter"),
    ("Move up or down in a playlist or the queue", "Alt+Up, Alt+Down"),
    ("Remove from a playlist or the queue", "Del"),
]


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, menu_bar: QMenuBar) -> None:
        super().__init__(parent, "Keyboard shortcuts")
        rows = {}  # by keys, since an action can be in two menus
        for menu in menu_bar.findChildren(QMenu):
            for text, keys in _shortcuts(menu):
                rows[keys] = menu.menuAction().iconText(), text, keys
        self.table = TextTable("Keyboard shortcuts", ["Where", "Action", "Keys"])
        self.table.show_rows([*rows.values(), *(("Lists", *row) for row in _IN_LISTS)])
        for column in (0, 2):
            self.table.horizontalHeader().setSectionResizeMode(
                column, QHeaderView.ResizeMode.ResizeToContents
            )
        self.lay_out(self.table, reject="Close")
        self.resize(QSize(620, 620).boundedTo(parent.size()))


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for entry in menu.actions():
        if keys := entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield entry.iconText().removesuffix("…"), keys
