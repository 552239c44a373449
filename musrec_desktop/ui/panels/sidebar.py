"""The list of places, with the background work's progress beneath it."""

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from musrec_desktop.service.places import Route
from musrec_desktop.ui.panels.activity import Activity
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

PLACES = [  # kind, title, icon
    ("tracks", "Tracks", "music-notes"),
    ("albums", "Albums", "disc"),
    ("artists", "Artists", "users"),
    ("tags", "Tags", "tag"),
    ("playlists", "Playlists", "playlist"),
    ("mixes", "For you", "sparkle"),
    ("map", "Map", "map-trifold"),
    ("loved", "Loved", "heart"),
    ("history", "History", "clock-counter-clockwise"),
    ("untagged", "Untagged", "circle-dashed"),
    ("problems", "Problems", "warning-circle"),
]
_KINDS = [kind for kind, _, _ in PLACES]


class Sidebar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        set_properties(self, objectName="panel", minimumWidth=150)
        self._context = context
        self.places = set_properties(
            QListWidget(),
            objectName="places",
            accessibleName="Places",
            iconSize=QSize(18, 18),
            spacing=1,
        )
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for _, title, icon in PLACES:
            QListWidgetItem(icons.icon(icon, "muted"), f" {title}", self.places)
        self.activity = Activity(context.indexing, "listening")
        self.fetching = Activity(context.online, "fetching tags")
        self.setLayout(column(self.places, self.activity, self.fetching, margins=(8, 10, 8, 10)))
        self.places.currentRowChanged.connect(self._go)
        self.places.clicked.connect(lambda index: self._go(index.row()))
        context.navigator.moved.connect(self._show_place)
        self._show_place()

    def show_problem_count(self, count: int) -> None:
        self.places.item(_KINDS.index("problems")).setText(
            f" Problems ({count:,})" if count else " Problems"
        )

    def _go(self, row: int) -> None:
        if row >= 0 and self._context.navigator.route != Route(_KINDS[row]):
            self._context.navigator.go(Route(_KINDS[row]))

    def _show_place(self) -> None:
        kind = self._context.navigator.route.kind
        section = next((name for name in (kind, f"{kind}s", f"{kind}es") if name in _KINDS), None)
        self.places.blockSignals(True)
        if section:
            self.places.setCurrentRow(
                _KINDS.index(section), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        else:
            self.places.clearSelection()
        self.places.blockSignals(False)
