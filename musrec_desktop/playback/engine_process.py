"""Starting and watching the engine from the window's process, which loads no audio library."""

import logging
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from musrec_desktop.playback.messages import Exit, Report, Request
from musrec_desktop.runtime.workers import await_first_message

HUNG_SECONDS = 8.0  # without a report; an idle engine sends one every two

_log = logging.getLogger("musrec")


class _Failure(NamedTuple):
    """The last message of an engine that raised an error."""

    traceback: str


class EngineProcess:
    def __init__(self, deliver: Callable[[Report], object]) -> None:
        """`deliver` gets each report from the engine, on a background thread."""
        self._deliver = deliver
        self._lock = threading.Lock()
        self._request = Request()
        self._thread: threading.Thread | None = None
        self._pipe: Connection | None = None  # once the engine is reading it
        self.process: BaseProcess | None = None
        self._closed = False

    def send(self, request: Request) -> None:
        """Send a request, starting the engine in the background if it is not running."""
        with self._lock:
            self._request = request
            if self._pipe:
                with suppress(OSError):  # its exit is about to be reported
                    self._pipe.send(request)
            elif not self._thread and not self._closed:
                self._thread = threading.Thread(target=self._run, name="musrec-audio", daemon=True)
                self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    def close(self) -> None:
        with self._lock:
            self._closed, thread = True, self._thread
            if self.process:
                self.process.kill()
        if thread:
            thread.join()

    def _run(self) -> None:
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=[far_end], daemon=True)
        crashed = False
        with pipe, suppress(EOFError, OSError):
            with far_end:
                process.start()
            with self._lock:
                self.process = process
                if self._closed:
                    process.kill()
            await_first_message(pipe, process)  # loading may take any time on a busy machine
            _receive(pipe)
            crashed = True
            with self._lock:
                self._pipe = pipe
                pipe.send(self._request)
            while pipe.poll(HUNG_SECONDS):
                if (report := _receive(pipe)) is not None:
                    self._deliver(report)
            crashed = False
        if process.pid:
            process.kill()
            process.join()
        with self._lock:
            self._thread = self._pipe = self.process = None
            if not self._closed:
                self._deliver(Exit(crashed))


def _receive(pipe: Connection) -> Report | None:
    """The engine's next report. Raises EOFError once it has ended."""
    message: Report | _Failure | None = pipe.recv()
    if isinstance(message, _Failure):
        _log.error("The audio process failed\n%s", message.traceback)
        raise EOFError
    return message


def _serve(pipe: Connection) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when to stop

    try:
        from musrec_desktop.playback.engine import Engine

        Engine(pipe).run()
    except Exception:
        with suppress(OSError):
            pipe.send(_Failure(traceback.format_exc()))
