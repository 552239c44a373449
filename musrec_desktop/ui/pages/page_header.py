"""A page's title, with its picture and buttons."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from musrec_desktop.ui.components.cover import Backdrop, Cover
from musrec_desktop.ui.listings.listing import Banner
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.labels import Line, TextLink
from musrec_desktop.ui.widgets.layouts import STRETCH, column

_SMALL_COVER_PX = 76
_LARGE_COVER_PX = 156
_LARGE_FROM_PX = 620  # of the window's height; below it every banner is small
_TOOLS_BESIDE_FROM_PX = 480  # of the header's width; below it they would crowd out the title


class PageHeader(Backdrop):
    def __init__(self, covers: Covers, navigator: Navigator, tools: QWidget) -> None:
        super().__init__(covers)
        self._navigator, self._tools = navigator, tools
        self._banner: Banner | None = None
        self._is_large = False
        self._cover, self._kind = (
            Cover(covers, _SMALL_COVER_PX),
            Line(scale=0.85, bold=True, muted=True),
        )
        self.title, self.summary = Line(scale=1.7, bold=True), Line(muted=True)
        self.byline = TextLink("", self._follow_byline, scale=1.1)
        self.byline.setAccessibleName("Artist")
        self._grid = QGridLayout(self)
        self._grid.setHorizontalSpacing(16)
        self._grid.setColumnStretch(1, 1)
        self._grid.addWidget(self._cover, 0, 0, 2, 1)
        names = column(
            STRETCH, self._kind, self.title, self.byline, self.summary, STRETCH, spacing=2
        )
        self._grid.addLayout(names, 0, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.show_heading("", "", None, large=False)

    def show_heading(self, title: str, summary: str, banner: Banner | None, *, large: bool) -> None:
        self._banner = banner
        large = large and banner is not None and self.window().height() >= _LARGE_FROM_PX
        self.title.setText(title)
        self.title.setFont(theme.font(2.3 if large else 1.7, bold=True))
        self.summary.setText(summary)
        self._kind.show_text(banner.kind.upper() if banner else "")
        self.byline.show_text(banner.byline if banner else "")
        self.byline.setEnabled(bool(banner and banner.byline_route))
        self.tint_from(banner.artwork if banner else None)
        self._cover.setVisible(banner is not None)
        if banner:
            self._cover.show_artwork(banner.artwork)
            side = _LARGE_COVER_PX if large else _SMALL_COVER_PX
            self._cover.setFixedSize(side, side)
        margin = 18 if large else 12
        self._grid.setContentsMargins(*((margin,) * 4 if banner else (7, 4, 7, 4)))
        self._is_large = large
        self._place_tools()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_tools()

    def _place_tools(self) -> None:
        is_below = self._is_large or self.width() < _TOOLS_BESIDE_FROM_PX
        self._grid.setVerticalSpacing(6 if is_below and not self._is_large else 0)
        self._grid.removeWidget(self._tools)
        self._grid.addWidget(
            self._tools, *((1, 1) if is_below else (0, 2)), Qt.AlignmentFlag.AlignLeft
        )

    def _follow_byline(self) -> None:
        if self._banner and self._banner.byline_route:
            self._navigator.go(self._banner.byline_route)
