"""The screen that is shown until a music folder has been chosen."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel, QWidget

from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.layouts import STRETCH, column, row
from musrec_desktop.ui.widgets.painting import CENTRE


class Welcome(QWidget):
    def __init__(self, choose_folder: Callable[[], object]) -> None:
        super().__init__()
        logo = QLabel(pixmap=icons.application_icon().pixmap(96))
        self.choose = button(
            "Choose your music folder…", choose_folder, "folder-open", primary=True
        )
        self.choose.setMinimumSize(260, 42)
        self.choose.setAutoDefault(True)
        heading = Text("Rediscover your own music", scale=2, bold=True)
        pitch = Text(
            "musrec analyses your collection, tags it, and finds more like any song.", scale=1.1
        )
        promise = Text(
            "Your files are not changed, and nothing goes online unless you ask.", muted=True
        )
        for label in (logo, heading, pitch, promise):
            label.setAlignment(CENTRE)
        self.setLayout(
            column(
                STRETCH,
                logo,
                12,
                heading,
                pitch,
                20,
                row(STRETCH, self.choose, STRETCH),
                12,
                promise,
                STRETCH,
            )
        )
