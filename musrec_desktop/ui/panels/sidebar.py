"""The list of pages, with the background work's progress beneath it."""

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.ui.pages.registry import PAGES, SIDEBAR
from musrec_desktop.ui.panels.activity import JobProgress
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

_ICONS_WIDTH_PX = 54
_MIN_WIDTH_PX = 150
_MAX_WIDTH_PX = 320
_ICON_CELL = QSize(0, 27)  # so that every page fits a window 470 pixels high


class Sidebar(QFrame):
    def __init__(self, navigator: Navigator, indexing: Indexing, online: Online) -> None:
        super().__init__()
        set_properties(
            self, objectName="panel", minimumWidth=_MIN_WIDTH_PX, maximumWidth=_MAX_WIDTH_PX
        )
        self._icons_only, self._problems = False, 0
        self._navigator = navigator
        self.pages = set_properties(
            QListWidget(),
            objectName="places",
            accessibleName="Pages",
            iconSize=QSize(18, 18),
            spacing=1,
        )
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for spec in map(PAGES.__getitem__, SIDEBAR):
            QListWidgetItem(icons.icon(spec.icon, "muted"), "", self.pages)
        self._show_titles()
        self.activity = JobProgress(indexing, "analysis")
        self.fetching = JobProgress(online, "fetching tags")
        self.setLayout(column(self.pages, self.activity, self.fetching, margins=(8, 10, 8, 10)))
        self.pages.currentRowChanged.connect(self._go)
        self.pages.clicked.connect(lambda index: self._go(index.row()))
        navigator.moved.connect(self._show_route)
        self._show_route()

    def show_problem_count(self, count: int) -> None:
        if count != self._problems:
            self._problems = count
            self._show_titles()

    def show_icons_only(self, icons_only: bool) -> None:
        if icons_only != self._icons_only:
            self._icons_only = icons_only
            self.setMinimumWidth(_ICONS_WIDTH_PX if icons_only else _MIN_WIDTH_PX)
            self.setMaximumWidth(_ICONS_WIDTH_PX if icons_only else _MAX_WIDTH_PX)
            self.pages.setSpacing(0 if icons_only else 1)
            policy = Qt.ScrollBarPolicy
            self.pages.setVerticalScrollBarPolicy(
                policy.ScrollBarAlwaysOff if icons_only else policy.ScrollBarAsNeeded
            )
            for progress in (self.activity, self.fetching):
                progress.set_compact(icons_only)
            self._show_titles()

    def _show_titles(self) -> None:
        for number, page in enumerate(SIDEBAR):
            item, title = self.pages.item(number), PAGES[page].title
            if page is Page.PROBLEMS and self._problems:
                title += f" ({self._problems:,})"
            item.setText("" if self._icons_only else f" {title}")
            item.setSizeHint(_ICON_CELL if self._icons_only else QSize())
            item.setToolTip(title if self._icons_only else "")
            item.setData(Qt.ItemDataRole.AccessibleTextRole, title)

    def _go(self, row: int) -> None:
        if row >= 0 and self._navigator.route != Route(SIDEBAR[row]):
            self._navigator.go(Route(SIDEBAR[row]))

    def _show_route(self) -> None:
        page = self._navigator.route.page
        section = page if page in SIDEBAR else PAGES[page].parent
        self.pages.blockSignals(True)
        if section:
            self.pages.setCurrentRow(
                SIDEBAR.index(section), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        else:
            self.pages.clearSelection()
        self.pages.blockSignals(False)
