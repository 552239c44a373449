"""What every view shares."""

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QWidget

from musrec_desktop.library.database import Library
from musrec_desktop.ui.covers import Covers
from musrec_desktop.ui.navigator import Navigator
from musrec_desktop.ui.player import Player
from musrec_desktop.ui.store import Store


class Context(QObject):
    track_menu_wanted = Signal(QWidget, QPoint)  # a list of tracks, and where on the screen

    def __init__(self, library: Library, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.store = Store(library, self)
        self.player = Player(self.store)
        self.covers = Covers(self)
        self.navigator = Navigator(self)

    def close(self) -> None:
        self.player.close()
        self.covers.close()
        self.store.close()
