"""Keeping a process with many threads from holding on to memory that it has freed."""

import ctypes
import sys

_M_ARENA_MAX = -8  # an option of glibc's mallopt


def share_one_heap() -> None:
    """Let new threads reuse what others have freed. On Linux each would keep a heap of its own."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
