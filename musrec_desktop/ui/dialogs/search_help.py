"""The query language, on one page."""

from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from musrec_desktop.library.search.prefixes import field_help
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text, caption
from musrec_desktop.ui.widgets.layouts import boxed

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
