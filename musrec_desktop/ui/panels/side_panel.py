"""The right of the window: tabs for the playing song, the queue and the selected track."""

from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

NOTHING_PLAYING = (
    "Nothing is playing\nDouble-click a track to hear it, see its tags and find more like it."
)
NOTHING_SELECTED = (
    "Nothing is selected\nClick a track to see its tags and more like it, without playing it."
)


class SidePanel(QFrame):
    def __init__(self, playing: QWidget, queue: QWidget, selected: QWidget) -> None:
        super().__init__()
        set_properties(self, objectName="panel", minimumWidth=280)
        self.tabs = set_properties(QTabWidget(usesScrollButtons=False), accessibleName="Side panel")
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setAccessibleName("Side panel")
        for widget, title in (playing, "Playing"), (queue, "Queue"), (selected, "Selected"):
            self.tabs.addTab(widget, title)
        self.setLayout(column(self.tabs))
