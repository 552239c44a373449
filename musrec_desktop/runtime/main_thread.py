"""The thread that owns the open library's state, and the signals and timers that run on it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Generic, Protocol, TypeVarTuple

Arguments = TypeVarTuple("Arguments")


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class EventLoop(Protocol):
    """The part of asyncio's event loop that musrec needs. The window makes one from Qt's."""

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> object: ...

    def call_later(self, seconds: float, callback: Callable[[], object], /) -> Cancellable: ...


class MainThread:
    """Runs calls on the thread that made it, which must be the one that runs `loop`."""

    def __init__(self, loop: EventLoop) -> None:
        self.loop = loop
        self._thread = threading.current_thread()
        self._is_closed = False

    def post(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Have the loop call this soon. Any thread may post."""
        if not self._is_closed:
            with suppress(RuntimeError):  # the loop has ended
                self.loop.call_soon_threadsafe(partial(self.call, function, *arguments))

    def posting(self, function: Callable[[*Arguments], object]) -> Callable[[*Arguments], None]:
        """A callback for another thread, which posts `function` with its arguments."""
        return lambda *arguments: self.post(function, *arguments)

    def call(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Call this now or, from another thread, soon."""
        if threading.current_thread() is not self._thread:
            self.post(function, *arguments)
        elif not self._is_closed:
            function(*arguments)

    def close(self) -> None:
        """Drop every call that is waiting or still to come."""
        self._is_closed = True


class Signal(Generic[*Arguments]):
    """Something that happens. Any thread may emit it, and its listeners run on the main thread."""

    def __init__(self, main: MainThread) -> None:
        self._main = main
        self._listeners: list[Callable[[*Arguments], object]] = []

    def connect(self, listener: Callable[[*Arguments], object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[[*Arguments], object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *arguments: *Arguments) -> None:
        self._main.call(self._notify, *arguments)

    def _notify(self, *arguments: *Arguments) -> None:
        for listener in self._listeners.copy():
            listener(*arguments)


class Timer:
    """Calls a function once, a while after it was last started."""

    def __init__(self, main: MainThread, function: Callable[[], object]) -> None:
        self._main, self._function = main, function
        self._scheduled: Cancellable | None = None

    @property
    def is_running(self) -> bool:
        return self._scheduled is not None

    def start(self, seconds: float) -> None:
        self.stop()
        self._scheduled = self._main.loop.call_later(seconds, self._fire)

    def stop(self) -> None:
        if self._scheduled:
            self._scheduled.cancel()
            self._scheduled = None

    def _fire(self) -> None:
        self._scheduled = None
        self._main.call(self._function)
