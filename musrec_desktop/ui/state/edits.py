"""Changes to the library that can be undone."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QUndoCommand, QUndoStack

from musrec_desktop.library.database import Library
from musrec_desktop.ui.kit.labels import menu_text
from musrec_desktop.ui.state.store import Store

Change = TypeVar("Change")


class Edits(QUndoStack):
    def __init__(self, store: Store) -> None:
        super().__init__(store, undoLimit=100)
        self._store = store

    def make(
        self, text: str, do: Callable[[Library], object], undo: Callable[[Library], object]
    ) -> None:
        self.push(_Edit(text, partial(self._store.write, do), partial(self._store.write, undo)))

    def make_reversibly(
        self,
        text: str,
        apply: Callable[[Library, Change], Change],
        change: Change,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`apply` makes a change, and returns the change that undoes it."""
        changes = [change]

        def flip() -> None:
            self._store.write(
                lambda library: changes.append(apply(library, changes.pop())),
                then and (lambda _: then()),
            )

        self.push(_Edit(text, flip, flip))


class _Edit(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(menu_text(text))
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()
