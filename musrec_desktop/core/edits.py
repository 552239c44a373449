"""Making changes that can be undone, and undoing and redoing them."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from musrec_desktop.core.store import Store
from musrec_desktop.library.undo import Edit, Step, UndoHistory, no_change
from musrec_desktop.runtime.main_thread import Signal

Result = TypeVar("Result")


class Edits:
    def __init__(self, store: Store) -> None:
        self.changed = Signal[()](store.main)
        self._store, self._history = store, UndoHistory()
        self.undo_name = self.redo_name = ""  # empty while there is nothing to undo or redo

    def make(
        self,
        name: str,
        edit: Edit[Result],
        then: Callable[[Result], object] | None = None,
        *,
        after: Callable[[], object] | None = None,
    ) -> None:
        """Save an edit, then run `after` and `then`. `after` also follows each undo and redo."""
        step = Step(name, edit, after)

        def saved(result: Result) -> None:
            self._on_saved(step)
            if then:
                then(result)

        self._store.write(partial(self._history.apply, step=step), saved)
        self._announce(name)

    def note(self, name: str, toggle: Callable[[], object]) -> None:
        """Offer to undo a change outside the library, which `toggle` both undoes and redoes."""
        step = Step(name, no_change, toggle)
        self._store.writer.run(partial(self._history.apply, self._store.library, step))
        self._announce(name)

    def undo(self) -> None:
        self._store.write(self._history.undo, self._on_saved)
        self._read_names()

    def redo(self) -> None:
        self._store.write(self._history.redo, self._on_saved)
        self._read_names()

    def _announce(self, name: str) -> None:
        self.undo_name = name  # an undo can follow at once, since writes keep their order
        self.changed.emit()
        self._read_names()

    def _on_saved(self, step: Step | None) -> None:
        if step and step.after:
            step.after()

    def _read_names(self) -> None:
        stacks = self._history.done, self._history.undone
        self._store.writer.run(
            lambda: [steps[-1].name if steps else "" for steps in stacks], self._show_names
        )

    def _show_names(self, names: list[str]) -> None:
        self.undo_name, self.redo_name = names
        self.changed.emit()
