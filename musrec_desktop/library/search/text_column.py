"""A column of text. An artist's name stands on many rows, and is held once."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Ints, factorised
from musrec_desktop.library.search.packed_texts import PackedTexts, as_text

Codes = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True, eq=False)
class TextColumn:
    codes: Codes  # each row's entry, in `first` and then `later`
    first: PackedTexts
    later: PackedTexts = field(default_factory=PackedTexts.of)  # so a change copies nothing large

    @classmethod
    def of(cls, texts: Sequence[str], fold: Callable[[str], str] | None = None) -> "TextColumn":
        """A column of these texts. It can be searched only if it is given a `fold`."""
        entries, codes = factorised(texts)
        return cls(_narrow(codes), PackedTexts.of(entries, fold))

    def at(self, row: int) -> str:
        return self._entry(self.codes.item(row))

    def take(self, rows: Ints) -> list[str]:
        codes = self.codes[rows].tolist()
        entries = {code: self._entry(code) for code in set(codes)}
        return list(map(entries.__getitem__, codes))

    def entries(self) -> list[str]:
        return self.first.all() + self.later.all()

    def folded_words(self) -> set[str]:
        folded = self.first.folded.tobytes() + self.later.folded.tobytes()
        return set(as_text(folded).replace("\0", " ").split())

    def equal_to(self, text: str) -> Flags:
        return np.array([entry == text for entry in self.entries()], bool).take(self.codes)

    def containing(self, folded: str) -> Flags:
        return self._by_entry(PackedTexts.containing, folded).take(self.codes)

    def containing_exactly(self, text: str) -> Flags:
        return self._by_entry(PackedTexts.containing_exactly, text).take(self.codes)

    def ending_with(self, folded: Collection[str]) -> Flags:
        return self._by_entry(PackedTexts.ending_with, folded).take(self.codes)

    def no_longer_than(self, folded_bytes: int) -> Flags:
        return self._by_entry(PackedTexts.no_longer_than, folded_bytes).take(self.codes)

    def ranks(self, key: Callable[[str], bytes]) -> Ints:
        """Each row's rank among the distinct values of `key(text)`."""
        keys = np.array(list(map(key, self.entries())), bytes)
        return np.unique_inverse(keys).inverse_indices.take(self.codes)

    def natural_keys(self, size: int) -> NDArray[np.bytes_]:
        """A sort key for each entry, of at most `size` bytes."""
        return self._by_entry(PackedTexts.natural_keys, size)

    def merged(self, fresh: "TextColumn", order: Ints) -> "TextColumn":
        """The rows at `order`, of this column followed by `fresh`, which must come from `of`."""
        codes = np.append(self.codes, fresh.codes + np.int32(len(self.first) + len(self.later)))
        return TextColumn(_narrow(codes[order]), self.first, self.later.followed_by(fresh.first))

    def _entry(self, code: int) -> str:
        beyond = code - len(self.first)
        return self.first[code] if beyond < 0 else self.later[beyond]

    def _by_entry(self, ask: Callable[..., NDArray[Any]], argument: object) -> NDArray[Any]:
        return np.concatenate([ask(self.first, argument), ask(self.later, argument)])


def _narrow(codes: Codes) -> Codes:
    """The codes in the smallest integer type that holds them."""
    return codes.astype(np.min_scalar_type(-1 - int(codes.max(initial=0))))
