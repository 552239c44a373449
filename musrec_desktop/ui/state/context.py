"""All of the window's shared state. Widgets are given the parts that they need."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from musrec_desktop.library.database import Library
from musrec_desktop.ui.state.backups import Backups
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.edits import Edits
from musrec_desktop.ui.state.garbage import Collector
from musrec_desktop.ui.state.indexing import Indexing
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.state.online import Online
from musrec_desktop.ui.state.player import Player
from musrec_desktop.ui.state.prefetcher import Prefetcher
from musrec_desktop.ui.state.radio import Radio
from musrec_desktop.ui.state.sleep_timer import SleepTimer
from musrec_desktop.ui.state.store import Store


class Context(QObject):
    def __init__(self, library: Library, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self._collector = Collector(self)
        self.store = Store(library, self)
        self.edits = Edits(self.store)
        self._prefetcher = Prefetcher(self.store)
        self._backups = Backups(self.store)
        self.indexing = Indexing(self.store)
        self.player = Player(self.store, self.edits)
        self.sleep_timer = SleepTimer(self.player)
        self.online = Online(self.store, self.player)
        self.radio = Radio(self.store, self.player)
        self.covers = Covers(self.store)
        self.navigator = Navigator(self)
        self.indexing.scanned.connect(self.online.fetch_tags)
        self.indexing.scanned.connect(self.covers.retry)
        self.player.loading.connect(self.indexing.prioritise)

    def close(self) -> None:
        self.player.close()
        self.online.close()
        self.covers.close()
        self.indexing.close()
        self._prefetcher.close()
        self._backups.close()
        self.store.close()
