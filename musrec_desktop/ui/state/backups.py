"""Backing the library up while the window is open."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from musrec_desktop.errors import UserError, describe, is_damage
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.ui.state.executor import SerialExecutor
from musrec_desktop.ui.state.store import Store

CHECK_MS = 5 * 60_000


class Backups(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._executor = store, SerialExecutor(self)
        self._failing = False
        timer = QTimer(self, interval=CHECK_MS)
        timer.timeout.connect(self._check)
        timer.start()
        store.opened.connect(self._check)

    def close(self) -> None:
        self._executor.close()

    def _check(self) -> None:
        back_up = partial(back_up_if_due, self._store.library)
        self._executor.run(back_up, self._on_success, purpose=self, on_error=self._on_failure)

    def _on_success(self, _: object) -> None:
        self._failing = False

    def _on_failure(self, error: Exception) -> None:
        """Told once, and again only after a backup has worked."""
        if not self._failing:
            self._failing = True
            told = UserError(f"The library could not be backed up. {describe(error)}")
            self._store.failed.emit(error if is_damage(error) else told)
