"""An open library with all that runs beside it. A front end makes one, and closes it at the end."""

from functools import partial

from musrec_desktop.core.cover_fetching import CoverFetching
from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.core.outside_changes import OutsideChanges
from musrec_desktop.core.player import Player
from musrec_desktop.core.radio import Radio
from musrec_desktop.core.sleep_timer import SleepTimer
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Prepare, Store
from musrec_desktop.core.tidying import Tidying
from musrec_desktop.errors import UserError, describe, is_damage
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import Library
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.runtime.main_thread import EventLoop, MainThread, Timer

BACKUP_CHECK_SECONDS = 5 * 60


class Session:
    """Make and use it on the thread that runs `loop`. None of its methods waits for the disk."""

    def __init__(
        self, library: Library, loop: EventLoop, prepare: Prepare = Snapshot.preparations
    ) -> None:
        self.main = MainThread(loop)
        self.store = Store(library, self.main, prepare)
        self.edits = Edits(self.store)
        self._backups = _Backups(self.store)
        self.indexing = Indexing(self.store)
        self.player = Player(self.store, self.edits)
        self.sleep_timer = SleepTimer(self.main, self.player)
        self.online = Online(self.store, self.player)
        self.radio = Radio(self.store, self.player)
        self.tidying = Tidying(self.store, self.edits, self.indexing)
        self.cover_fetching = CoverFetching(self.store, self.edits)
        self._outside_changes = OutsideChanges(self.store, self.indexing, self.online)
        self.indexing.scanned.connect(self.online.fetch_tags)
        self.player.loading.connect(self.indexing.prioritise)

    def close(self) -> None:
        """Stop all background work, and wait until every write is done."""
        self.tidying.close()
        self.cover_fetching.close()
        for part in (self.player, self.online, self.indexing, self._backups, self.store, self.main):
            part.close()


class _Backups:
    """Backs the library up when that is due. A failure is told once, until a backup works again."""

    def __init__(self, store: Store) -> None:
        self._store, self._executor = store, SerialExecutor(store.main)
        self._timer = Timer(store.main, self._check)
        self._is_failing = False
        self.close = self._executor.close
        store.opened.connect(self._check)

    def _check(self) -> None:
        self._timer.start(BACKUP_CHECK_SECONDS)
        back_up = partial(back_up_if_due, self._store.library)
        self._executor.run(back_up, self._on_success, purpose=self, on_error=self._on_failure)

    def _on_success(self, _: object) -> None:
        self._is_failing = False

    def _on_failure(self, error: Exception) -> None:
        if not self._is_failing:
            self._is_failing = True
            told = UserError(f"The library could not be backed up. {describe(error)}")
            self._store.failed.emit(error if is_damage(error) else told)
