"""The sidebar, the page and the side panel, which give way to the page in a narrow window."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from musrec_desktop.ui.panels.sidebar import Sidebar
from musrec_desktop.ui.widgets.controls import action

_ICONS_ONLY_BELOW, _NO_PANEL_BELOW = 1100, 920  # pixels of width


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
        """For a page that shows what the panel does."""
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
        if (is_narrow := self.width() < _NO_PANEL_BELOW) != self._is_narrow:
            self._is_narrow = is_narrow
            self.panel_toggle.setChecked(not is_narrow and not self._page_wants_room)
        self._arrange()

    def _arrange(self) -> None:
        self._panel.setVisible(self.panel_toggle.isChecked())
        self._sidebar.show_icons_only(self.width() < _ICONS_ONLY_BELOW)
        left = min(self.widths[0], self._sidebar.maximumWidth())
        right = min(self.widths[2], self.width() // 3) if self.panel_toggle.isChecked() else 0
        self.setSizes([left, max(1, self.width() - left - right - 2), right])

    def _remember_widths(self) -> None:
        left, middle, right = self.sizes()
        is_collapsed = self.width() < _ICONS_ONLY_BELOW
        self.widths = [self.widths[0] if is_collapsed else left, middle, right or self.widths[2]]
