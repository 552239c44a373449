"""Changes that can be undone, and the history of them."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from musrec_desktop.library.database import Library

Change = TypeVar("Change")
Result = TypeVar("Result")

_STEPS_KEPT = 100


@dataclass(frozen=True)
class Done(Generic[Result]):
    """What an edit returns: its result, and the edit that undoes what it really changed."""

    result: Result
    undo: "Edit[Any]"


Edit = Callable[[Library], Done[Result]]


def reversible(write: Callable[[Library, Change], Change], change: Change) -> Edit[None]:
    """An edit from a function that makes a change and returns the change that undoes it."""
    return lambda library: Done(None, reversible(write, write(library, change)))


def no_change(_: Library) -> Done[None]:
    return Done(None, no_change)


class Step(NamedTuple):
    name: str  # as it reads after "Undo"
    edit: Edit[Any]
    after: Callable[[], object] | None = None  # for the caller to run after each undo and redo


class UndoHistory:
    """The undo and redo stacks, for the writing thread alone. A failed edit changes neither."""

    def __init__(self) -> None:
        self.done: deque[Step] = deque(maxlen=_STEPS_KEPT)
        self.undone: deque[Step] = deque()

    def apply(self, library: Library, step: Step) -> Any:
        done = step.edit(library)
        self.done.append(step._replace(edit=done.undo))
        self.undone.clear()
        return done.result

    def undo(self, library: Library) -> Step | None:
        return _reverse(library, self.done, self.undone)

    def redo(self, library: Library) -> Step | None:
        return _reverse(library, self.undone, self.done)


def _reverse(library: Library, source: deque[Step], target: deque[Step]) -> Step | None:
    if not source:
        return None
    done = source[-1].edit(library)
    target.append(source.pop()._replace(edit=done.undo))
    return target[-1]
