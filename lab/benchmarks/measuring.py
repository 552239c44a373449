"""Clocks and gauges. Memory is read from /proc, so the benchmarks need Linux."""

import re
import statistics
import sys
import time
from importlib.util import find_spec
from pathlib import Path

MUSREC = [sys.executable, "-m", "musrec_desktop"]


def seconds(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, items) -> float:
    return statistics.median(seconds(lambda item=item: work(item)) for item in items)


def peak_megabytes(pid: int | str = "self") -> float:
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6
    )


def start_workers_as_musrec_does() -> None:
    """A worker imports the main module first, and a benchmark's is far heavier than musrec's."""
    sys.modules["__main__"].__spec__ = find_spec("musrec_desktop.__main__")
