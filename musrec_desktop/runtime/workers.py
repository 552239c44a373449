"""Worker processes. One that crashes or hangs costs the call it was on, and nothing else.

loky has no time limit per call, and pebble starts all its workers at once and is slow to stop.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

import psutil
from threadpoolctl import threadpool_limits

from musrec_desktop.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")
_Call = tuple[Callable[..., Any], tuple[Any, ...]]

_THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
)  # fmt: skip
SECONDS_A_FILE = 60  # after which a worker counts as hung
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # Windows has no niceness
_EXIT_WAIT_SECONDS = 1
_SIGKILL = 9  # which the signal module lacks on Windows

_log = logging.getLogger("musrec")


class WorkerLostError(UserError):
    """The worker crashed, was killed or ran out of time. The message says which."""


class WorkerKilledError(WorkerLostError):
    """The worker was killed from outside, so the file that it was on is not to blame."""


class WorkerTracebackError(Exception):
    """Carries a worker's traceback, which pickle drops, as the cause of its error."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def await_first_message(pipe: Connection, process: BaseProcess) -> None:
    """Wait until a new process has sent something. Raises EOFError if it ends first.

    On Windows, the pipe of a process that ends before it has taken its end never closes.
    """
    if pipe not in wait([pipe, process.sentinel]):
        raise EOFError


class WorkerPool:
    """Processes that start when first needed, each driven by a thread of its own."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="musrec-worker")
        self._own = threading.local()
        self._workers: list[_Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        seconds: float | None = None,
        retire: bool = False,
    ) -> Future[Result]:
        """Call a function in a worker. `retire` then ends the process, to free its memory."""
        with self._lock:
            if self._closed:
                raise CancelledError
            return self._threads.submit(self._call, (function, arguments), seconds, retire)

    def each(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        *,
        seconds: float | None = None,
    ) -> Iterator[tuple[Item, Future[Result]]]:
        """Yield each item and its future, in order. Work stays just ahead of the caller."""
        ahead: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            ahead.append((item, self.submit(function, item, seconds=seconds)))
            if len(ahead) > 2 * self._size:
                yield ahead.popleft()
        yield from ahead

    def each_batch(
        self,
        function: Callable[[list[Item]], list[Result]],
        batches: Iterable[list[Item]],
        lost: Callable[[Item, WorkerLostError], Result],
    ) -> Iterator[list[tuple[Item, Result]]]:
        """Yield each batch's items and results. A batch that loses its worker is retried singly."""
        for batch, outcome in self.each(function, batches, seconds=SECONDS_A_FILE):
            try:
                yield list(zip(batch, outcome.result(), strict=True))
            except WorkerLostError as error:
                if len(batch) == 1:
                    yield [(batch[0], lost(batch[0], error))]
                else:
                    yield from self.each_batch(function, ([item] for item in batch), lost)

    def close(self) -> None:
        """Stop at once, from any thread. Unfinished calls raise CancelledError."""
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.process.join()

    def _call(self, call: _Call, seconds: float | None, retire: bool) -> Any:
        # A worker may be killed from outside, so a call gets a second chance.
        for _ in range(2):
            worker = self._worker()
            try:
                result, error, trace = worker.run(call, seconds)
            except (EOFError, OSError):
                worker.process.join(_EXIT_WAIT_SECONDS)
                killed = worker.process.exitcode == -_SIGKILL
                if not self._closed:
                    _log.error("A worker ended with %s in %r", worker.process.exitcode, call[0])
                worker.stop()
                continue
            if retire:
                worker.stop()
            if error:
                raise error from WorkerTracebackError(trace)
            return result
        if self._closed:
            raise CancelledError
        if killed:
            raise WorkerKilledError("The system stopped the work, probably for lack of memory")
        raise WorkerLostError("The process that was working on it crashed")

    def _worker(self) -> "_Worker":
        with self._lock:
            if self._closed:
                raise CancelledError
            if not hasattr(self._own, "worker") or self._own.worker.pipe.closed:
                self._own.worker = _Worker()
                self._workers.append(self._own.worker)
        worker: _Worker = self._own.worker
        return worker


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=[far_end], daemon=True)
        self.process.start()
        far_end.close()
        self._is_ready = False
        with suppress(psutil.Error):  # it is lower already
            psutil.Process(self.process.pid).nice(_LOW_PRIORITY)

    def run(self, call: _Call, seconds: float | None) -> Any:
        if not self._is_ready:
            await_first_message(self.pipe, self.process)
            self._is_ready = self.pipe.recv()
        self.pipe.send(call)
        if not self.pipe.poll(seconds):
            self.stop()
            raise WorkerLostError(f"Reading it took more than {seconds:g} s")
        return self.pipe.recv()

    def stop(self) -> None:
        self.process.kill()
        self.pipe.close()


def _serve(pipe: Connection) -> None:
    os.environ.update(dict.fromkeys(_THREAD_COUNT_VARIABLES, "1"))
    threadpool_limits(1)  # for libraries that loaded before that
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(ConnectionError):
        pipe.send(True)
    while True:
        try:
            function, arguments = pipe.recv()
        except (EOFError, ConnectionError):
            return
        try:
            pipe.send((function(*arguments), None, ""))
        except Exception as error:
            pipe.send((None, _sendable(error), traceback.format_exc()))


def _sendable(error: Exception) -> Exception:
    """The error or, if pickle cannot carry it, one that names it."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(repr(error))
    return error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
