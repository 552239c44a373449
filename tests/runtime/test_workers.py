import os
import signal
import time
import traceback
from queue import SimpleQueue

import psutil
import pytest

from musrec_desktop.recommend.refitter import Refitter
from musrec_desktop.runtime.workers import WorkerLostError, WorkerPool
from tests.systems import IS_WINDOWS, not_on_windows


def test_a_crash_or_a_hang_costs_only_its_own_call():
    with WorkerPool() as pool:
        crash = pool.submit(os._exit, 1)
        hang = pool.submit(time.sleep, 600, seconds=0.2)
        fine = pool.submit(abs, -3)
        with pytest.raises(WorkerLostError, match="crashed"):
            crash.result()
        with pytest.raises(WorkerLostError, match=r"more than 0\.2 s"):
            hang.result()
        assert fine.result() == 3


def test_workers_run_at_low_priority_with_one_maths_thread(pool):
    priority = psutil.Process(pool.submit(os.getpid).result()).nice()
    assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS if IS_WINDOWS else priority >= 10
    assert pool.submit(os.getenv, "OMP_NUM_THREADS").result() == "1"


def test_closing_does_not_wait_for_a_worker_that_was_still_starting():
    for _ in range(3):
        with WorkerPool() as pool:
            call = pool.submit(len, bytes(1_000_000))
            while not pool._workers:
                time.sleep(0.001)
        assert call.done()


class AwkwardError(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} {second}")


def faulty_step(is_awkward):
    raise AwkwardError("went", "wrong") if is_awkward else ValueError("went wrong")


@pytest.mark.parametrize("is_awkward", [False, True])
def test_an_error_brings_the_workers_traceback(pool, is_awkward):
    error = pool.submit(faulty_step, is_awkward).exception()
    assert "went wrong" in str(error)
    assert "in faulty_step" in "".join(traceback.format_exception(error))


def killed(*_):
    os.kill(os.getpid(), signal.SIGKILL)


@not_on_windows("it refuses memory, and kills no process for it")
def test_a_refit_that_the_system_kills_blames_memory(empty_library, monkeypatch):
    monkeypatch.setattr("musrec_desktop.recommend.refitter.refit_if_needed", killed)
    errors = SimpleQueue()
    refitter = Refitter(empty_library, lambda: None, errors.put)
    refitter.check("best")
    message = str(errors.get(timeout=60))
    refitter.close()
    assert message.startswith("Recommendations could not be updated") and "memory" in message
