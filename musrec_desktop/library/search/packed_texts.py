"""Many texts in a few arrays: quick to load, small, and searched by numpy in one pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Ints, ranges

Bytes = NDArray[np.uint8]

_TEXTS_PER_FOLD = 250  # folding holds the GIL, which the window waits for


@dataclass(frozen=True, eq=False)
class PackedTexts:
    packed: Bytes  # the texts, each ended by a NUL, which none holds
    starts: NDArray[np.int32]  # of each text in `packed`, and last its length
    folded: Bytes  # as `packed`, if they are to be searched

    @classmethod
    def of(
        cls, texts: Sequence[str] = (), fold: Callable[[str], str] | None = None
    ) -> "PackedTexts":
        runs = [
            "\0".join([*texts[start : start + _TEXTS_PER_FOLD], ""])
            for start in range(0, len(texts), _TEXTS_PER_FOLD)
        ]
        packed = _pack(runs)
        starts = np.append(0, np.flatnonzero(packed == 0) + 1).astype(np.int32)
        return cls(packed, starts, _pack(list(map(fold, runs)) if fold else []))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, at: int) -> str:
        return as_text(self.packed.data[self.starts.item(at) : self.starts.item(at + 1) - 1])

    def all(self) -> list[str]:
        return as_text(self.packed.data).split("\0")[:-1]

    def natural_keys(self, size: int) -> NDArray[np.bytes_]:
        """The first bytes of `text.natural_key` of each folded text, worked out all at once."""
        text = self.folded
        is_digit = (text >= ord("0")) & (text <= ord("9"))
        starts, ends = np.flatnonzero(np.diff(is_digit, prepend=False)).reshape(-1, 2).T
        not_zero = np.flatnonzero(text != ord("0"))
        firsts = np.minimum(not_zero[not_zero.searchsorted(starts)], ends - 1)  # significant digits
        lengths = ord("0") + np.minimum(9, ends - firsts)
        keys = np.delete(text, ranges(starts, firsts - starts))
        keys = np.insert(keys, firsts - np.cumsum(firsts - starts), lengths.astype(np.uint8))
        return np.array(keys.tobytes().split(b"\0")[:-1], f"S{size}")

    def no_longer_than(self, folded_bytes: int) -> Flags:
        return np.diff(self._folded_ends, prepend=-1) <= folded_bytes + 1

    def containing(self, folded: str) -> Flags:
        return _containing(self.folded, self._folded_ends, folded)

    def containing_exactly(self, text: str) -> Flags:
        return _containing(self.packed, self.starts[1:] - 1, text)

    def ending_with(self, folded: Iterable[str]) -> Flags:
        found = np.zeros(len(self._folded_ends), bool)
        for ending in map(as_bytes, folded):
            last = self._folded_ends[:, None] + np.arange(-len(ending), 0)
            found |= self.folded.take(last, mode="clip").view(f"S{len(ending)}")[:, 0] == ending
        return found

    def followed_by(self, more: "PackedTexts") -> "PackedTexts":
        return PackedTexts(
            np.append(self.packed, more.packed),
            np.append(self.starts[:-1], more.starts + self.starts[-1]),
            np.append(self.folded, more.folded),
        )

    @cached_property
    def _folded_ends(self) -> Ints:
        return np.flatnonzero(self.folded == 0)


def as_text(data: bytes | memoryview) -> str:
    """Decode bytes as UTF-8, so that `as_bytes` gives back even invalid ones unchanged."""
    return str(data, "utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _containing(texts: Bytes, ends: NDArray[np.integer[Any]], text: str) -> Flags:
    wanted = text.encode(errors="replace")
    may_start = texts == wanted[0]
    if len(wanted) > 1:  # so that few places are left to follow up
        may_start[:-1] &= texts[1:] == wanted[1]
    starts = np.flatnonzero(may_start)
    for offset, byte in enumerate(wanted[2:], 2):
        if not len(starts := starts[texts.take(starts + offset, mode="clip") == byte]):
            break
    found = np.zeros(len(ends), bool)
    found[ends.searchsorted(starts)] = True
    return found


def _pack(runs: list[str]) -> Bytes:
    return np.frombuffer(b"".join(map(as_bytes, runs)), np.uint8)
