"""The splitter of sidebar, page and side panel. Both sides shrink in a narrow window."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QDropEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QTabWidget, QWidget

from musrec_desktop.ui.panels.sidebar import Sidebar
from musrec_desktop.ui.widgets.controls import action
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

_ICONS_ONLY_BELOW_PX = 1100
_NO_PANEL_BELOW_PX = 920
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
        self._queue = queue

    def show_queue(self) -> bool:
        """Show the queue. Returns whether it can be seen."""
        self.tabs.setCurrentWidget(self._queue)
        return self._queue.isVisible()

    def show_queue_for(self, event: QDropEvent) -> bool:
        """Show the queue to tracks from outside the panel. Returns whether they can be queued."""
        source = event.source()
        is_inside = isinstance(source, QWidget) and self.isAncestorOf(source)
        return self._queue.isVisible() if is_inside else self.show_queue()


class Workspace(QSplitter):
    def __init__(
        self, sidebar: Sidebar, browser: QWidget, panel: QWidget, widths: list[int]
    ) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._sidebar, self._panel = sidebar, panel
        self.widths = widths  # as the user last set them
        self._is_narrow = self._page_wants_room = False
        self._had_panel = True  # before a page took its room
        self.panel_toggle = action(
            self, "Side panel", self._arrange, "square-half", ["F9"], checkable=True
        )
        self.panel_toggle.setChecked(True)
        for part in (sidebar, browser, panel):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._remember_widths)

    def show_panel(self) -> None:
        self.panel_toggle.setChecked(True)
        self._arrange()

    def give_page_room(self, wanted: bool) -> None:
        """Hide the side panel for a page that repeats its content, or restore it."""
        if wanted != self._page_wants_room:
            self._page_wants_room = wanted
            if wanted:
                self._had_panel = self.panel_toggle.isChecked()
            self.panel_toggle.setChecked(self._had_panel and not wanted and not self._is_narrow)
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())  # or it could never become narrow

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (is_narrow := self.width() < _NO_PANEL_BELOW_PX) != self._is_narrow:
            self._is_narrow = is_narrow
            self.panel_toggle.setChecked(not is_narrow and not self._page_wants_room)
        self._arrange()

    def _arrange(self) -> None:
        self._panel.setVisible(self.panel_toggle.isChecked())
        self._sidebar.show_icons_only(self.width() < _ICONS_ONLY_BELOW_PX)
        left = min(self.widths[0], self._sidebar.maximumWidth())
        right = min(self.widths[2], self.width() // 3) if self.panel_toggle.isChecked() else 0
        self.setSizes([left, max(1, self.width() - left - right - 2), right])

    def _remember_widths(self) -> None:
        left, middle, right = self.sizes()
        is_collapsed = self.width() < _ICONS_ONLY_BELOW_PX
        self.widths = [self.widths[0] if is_collapsed else left, middle, right or self.widths[2]]
