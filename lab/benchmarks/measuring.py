"""Clocks and gauges. Memory is read from /proc, so the benchmarks need Linux."""

import re
import statistics
import time
from pathlib import Path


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
