"""The help on the query language and on keyboard shortcuts."""

from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFormLayout, QHeaderView, QMenu, QMenuBar, QScrollArea, QWidget

from musrec_desktop.library.search.prefixes import field_help
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text, caption
from musrec_desktop.ui.widgets.layouts import boxed
from musrec_desktop.ui.widgets.text_table import TextTable

_INTRODUCTION = (
    "The same queries work in the search box, in smart playlists, and to limit a mix or the "
    "radio. Case, accents and punctuation do not matter."
)
_SYNTAX = [
    ("royksopp eple", "every word, in a title, artist, album, composer or tag"),
    ('"dark side"', "these words together"),
    ("-live", "without this"),
    ("jazz OR blues", "either"),
    ("loved:yes (jazz OR blues)", "a group"),
    ("year:<=1970  year:1970-1979", "comparisons and ranges, for any number"),
]
_IN_LISTS = [
    ("Play the selected track, or open a card", "Return"),
    ("Search", "Any letter"),
    ("Move up or down in a playlist or the queue", "Alt+Up, Alt+Down"),
    ("Remove from a playlist, a mix or the queue", "Del"),
]


class SearchHelp(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "How to search")
        form = QFormLayout(horizontalSpacing=24, verticalSpacing=0)
        form.setContentsMargins(0, 0, 8, 0)
        for example, meaning in [*_SYNTAX, ("", ""), *field_help()]:
            typed = caption(example)
            typed.setProperty("muted", False)
            form.addRow(typed, caption(meaning))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(boxed(form))
        self.lay_out(
            Text("How to search", scale=1.15, bold=True),
            Text(_INTRODUCTION),
            scroller,
            reject="Close",
        )
        self.resize(form.sizeHint().width() + 60, 640)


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
