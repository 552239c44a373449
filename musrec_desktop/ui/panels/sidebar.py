"""The list of pages, with the background work's progress beneath it."""

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from musrec_desktop.ui.pages.registry import PAGES, SIDEBAR
from musrec_desktop.ui.panels.activity import JobProgress
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.indexing import Indexing
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.state.online import Online
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties


class Sidebar(QFrame):
    def __init__(self, navigator: Navigator, indexing: Indexing, online: Online) -> None:
        super().__init__()
        set_properties(self, objectName="panel", minimumWidth=150)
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
            QListWidgetItem(icons.icon(spec.icon, "muted"), f" {spec.title}", self.pages)
        self.activity = JobProgress(indexing, "analysis")
        self.fetching = JobProgress(online, "fetching tags")
        self.setLayout(column(self.pages, self.activity, self.fetching, margins=(8, 10, 8, 10)))
        self.pages.currentRowChanged.connect(self._go)
        self.pages.clicked.connect(lambda index: self._go(index.row()))
        navigator.moved.connect(self._show_route)
        self._show_route()

    def show_problem_count(self, count: int) -> None:
        self.pages.item(SIDEBAR.index(Page.PROBLEMS)).setText(
            f" Problems ({count:,})" if count else " Problems"
        )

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
