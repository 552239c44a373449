"""A column of text as a few arrays: quick to load, small, and searched by numpy in one pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Ints, factorised

Bytes = NDArray[np.uint8]

_FOLDED_AT_A_TIME = 250  # folding holds the interpreter, and the window waits for that


@dataclass(frozen=True, eq=False)
class TextColumn:
    """An artist's name stands on many rows, and is held once."""

    codes: NDArray[np.int32]  # each row's entry
    packed: Bytes  # the entries, each ended by a NUL, which none holds
    starts: NDArray[np.int32]  # of each entry in `packed`, and last its length
    folded: Bytes  # as `packed`, if the column is to be searched

    @classmethod
    def of(cls, texts: Sequence[str], fold: Callable[[str], str] | None = None) -> "TextColumn":
        """Only a column with a `fold` can be searched."""
        entries, codes = factorised(texts)
        runs = [
            "\0".join([*entries[start : start + _FOLDED_AT_A_TIME], ""])
            for start in range(0, len(entries), _FOLDED_AT_A_TIME)
        ]
        packed = _pack(runs)
        starts = np.append(0, np.flatnonzero(packed == 0) + 1).astype(np.int32)
        folded = _pack(list(map(fold, runs)) if fold else [])
        return cls(codes.astype(np.int32), packed, starts, folded)

    def at(self, row: int) -> str:
        return self._entry(self.codes.item(row))

    def take(self, rows: Ints) -> list[str]:
        codes = self.codes[rows].tolist()
        entries = {code: self._entry(code) for code in set(codes)}
        return list(map(entries.__getitem__, codes))

    def entries(self) -> list[str]:
        return as_text(self.packed.data).split("\0")[:-1]

    def equal_to(self, text: str) -> Flags:
        return np.array([entry == text for entry in self.entries()], bool)[self.codes]

    def containing(self, folded: str) -> Flags:
        return self._rows_with(self.folded, self._folded_ends, folded)

    def containing_exactly(self, text: str) -> Flags:
        return self._rows_with(self.packed, self.starts[1:] - 1, text)

    def ending_with(self, folded: Iterable[str]) -> Flags:
        found = np.zeros(len(self._folded_ends), bool)
        for ending in map(as_bytes, folded):
            last = self._folded_ends[:, None] + np.arange(-len(ending), 0)
            found |= self.folded.take(last, mode="clip").view(f"S{len(ending)}")[:, 0] == ending
        return found.take(self.codes)

    def ranks(self, key: Callable[[str], bytes]) -> Ints:
        """Each row's place among the different keys."""
        return self._ranks(np.array(list(map(key, self.entries())), bytes))

    def folded_ranks(self, letters: int) -> Ints:
        """As `ranks` by the start of the folded text, without running Python for each entry."""
        return self._ranks(np.array(self.folded.tobytes().split(b"\0")[:-1], f"S{letters}"))

    def merged(self, fresh: "TextColumn", order: Ints) -> "TextColumn":
        """`order` picks from these rows and the fresh ones after them."""
        return TextColumn(
            np.append(self.codes, fresh.codes + np.int32(len(self.starts) - 1))[order],
            np.append(self.packed, fresh.packed),
            np.append(self.starts[:-1], fresh.starts + self.starts[-1]),
            np.append(self.folded, fresh.folded),
        )

    def _rows_with(self, entries: Bytes, ends: NDArray[np.integer[Any]], text: str) -> Flags:
        wanted = text.encode(errors="replace")
        may_start = entries == wanted[0]
        if len(wanted) > 1:  # so that few places are left to follow up
            may_start[:-1] &= entries[1:] == wanted[1]
        starts = np.flatnonzero(may_start)
        for offset, byte in enumerate(wanted[2:], 2):
            if not len(starts := starts[entries.take(starts + offset, mode="clip") == byte]):
                break
        found = np.zeros(len(ends), bool)
        found[ends.searchsorted(starts)] = True
        return found.take(self.codes)

    def _entry(self, code: int) -> str:
        return as_text(self.packed.data[self.starts.item(code) : self.starts.item(code + 1) - 1])

    def _ranks(self, keys: NDArray[Any]) -> Ints:
        return np.unique_inverse(keys).inverse_indices[self.codes]

    @cached_property
    def _folded_ends(self) -> Ints:
        return np.flatnonzero(self.folded == 0)


def as_text(data: bytes | memoryview) -> str:
    """Any bytes come back from `as_bytes` as they were, whatever the locale."""
    return str(data, "utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _pack(runs: list[str]) -> Bytes:
    return np.frombuffer(b"".join(map(as_bytes, runs)), np.uint8)
