"""The open library as the server's threads reach it, and what they keep between requests."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any, NamedTuple, TypeVar
from weakref import ref

from musrec_desktop.core.session import Session
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.refit import stored_revision
from musrec_desktop.server.devices import Device, note_seen

Result = TypeVar("Result")

_MODEL_LOAD_SECONDS = 10  # after the start, for which requests wait for the stored model
_POLL_SECONDS = 0.05
_SEEN_PRECISION_SECONDS = 60


class NowPlaying(NamedTuple):
    track_id: int
    started_at: float  # seconds since 1970


class Backend:
    """Any thread but the main one may use it."""

    def __init__(self, session: Session, on_seen: Callable[[], object]) -> None:
        self.session, self.library = session, session.store.library
        self.now_playing: dict[str, NowPlaying] = {}  # by user
        self.indexing = threading.Lock()  # so that requests do not each make the same index
        self._on_seen = on_seen
        self._started_at = time.monotonic()
        self._is_closed = False
        self._versions: dict[str, tuple[Hashable, int]] = {}
        self._seen_at: dict[str, float] = {}
        self._remembered: dict[str, tuple[Hashable, ref[Any] | None, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def snapshot(self) -> Snapshot:
        store = self.session.store
        while (
            not (snapshot := store.latest()).model
            and time.monotonic() - self._started_at < _MODEL_LOAD_SECONDS
            and len(snapshot.catalogue)
            and stored_revision(self.library, store.method) is not None
            and not self._is_closed
        ):
            time.sleep(_POLL_SECONDS)
        return snapshot

    def on_main_thread(self, work: Callable[[], Result]) -> Result:
        future: Future[Result] = Future()
        self.session.main.post(lambda: _outcome(work)(future))
        return self._result(future)

    def write(self, change: Callable[[Library], Result]) -> Result:
        """Change the library, and return once the window shows it. The app is told of an error."""
        future: Future[Result] = Future()
        self.session.main.post(
            lambda: self.session.store.write(
                lambda library: _outcome(partial(change, library)), lambda settle: settle(future)
            )
        )
        return self._result(future)

    def remembered(
        self, name: str, model: Model | None, version: Hashable, make: Callable[[], Result]
    ) -> Result:
        """`make()`, kept under this name until `version` changes or the model is fitted again."""
        fitted = model and model.traits.fitted
        with self._locks.setdefault(name, threading.Lock()):
            kept = self._remembered.get(name)
            if not kept or kept[0] != version or (kept[1] and kept[1]()) is not fitted:
                kept = self._remembered[name] = version, ref(fitted) if model else None, make()
        result: Result = kept[2]
        return result

    def changed_at(self, name: str, version: Hashable) -> int:
        """When this version of a thing was first served, in seconds since 1970.

        Apps fetch a playlist again only if its time has moved on, so each version gets a later one.
        """
        known, when = self._versions.get(name, (None, 0))
        if known != version:
            when = max(int(time.time()), when + 1)
            self._versions[name] = version, when
        return when

    def note_seen(self, device: Device) -> None:
        if time.time() - self._seen_at.get(device.key, 0) > _SEEN_PRECISION_SECONDS:
            self._seen_at[device.key] = time.time()
            self.session.store.writer.run(
                partial(note_seen, self.library, device),
                lambda _: self._on_seen(),
                on_error=lambda _: None,  # not worth a message at the desk every minute
            )

    def close(self) -> None:
        self._is_closed = True

    def _result(self, future: Future[Result]) -> Result:
        """Wait for the main thread, which stops answering once the library closes."""
        while not self._is_closed:
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
        raise CancelledError


def _outcome(work: Callable[[], Result]) -> Callable[[Future[Result]], None]:
    """Do the work, and return a function that gives a future its result or error."""
    try:
        return partial(Future.set_result, result=work())
    except Exception as error:
        return partial(Future.set_exception, exception=error)
