"""The order in which tracks play."""

from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from secrets import randbits
from typing import Any, Literal, TypeVar

import numpy as np

from musrec_desktop.arrays import id_array

Item = TypeVar("Item")
Repeat = Literal["off", "all", "one"]


def moved(items: Sequence[Item], rows: Collection[int], before: int) -> list[Item]:
    """The items with those at `rows` gathered in front of the one at `before`."""
    chosen = set(rows)
    ahead = [item for row, item in enumerate(items[:before]) if row not in chosen]
    behind = [item for row, item in enumerate(items[before:], before) if row not in chosen]
    return [*ahead, *(items[row] for row in sorted(chosen)), *behind]


def in_random_order(ids: Iterable[int]) -> list[int]:
    shuffled: list[int] = np.random.default_rng().permutation(id_array(ids)).tolist()
    return shuffled


@dataclass
class PlayQueue:
    """The queue. Shuffling reorders `ids` itself, so what is shown is always what will play."""

    ids: list[int] = field(default_factory=list)
    position: int = 0
    repeat: Repeat = "off"
    unshuffled: list[int] | None = None
    # The missing tracks that each stand-in replaced, unless it is also queued in its own right.
    originals: dict[int, list[int]] = field(default_factory=dict)
    # Fixes the order of the next shuffled round, whose first track is decoded ahead.
    _round_seed: int = field(default_factory=lambda: randbits(64), compare=False)

    @classmethod
    def restored(cls, saved: dict[str, Any], position: int) -> "PlayQueue":
        ids, unshuffled = _unpacked(saved.get("ids", "")), saved.get("unshuffled")
        position = max(0, min(position, len(ids) - 1))
        shuffled_from = None if unshuffled is None else _unpacked(unshuffled)
        originals = dict(saved.get("originals", ()))
        return cls(ids, position, saved.get("repeat", "off"), shuffled_from, originals)

    def saved(self) -> dict[str, Any]:
        """The queue as JSON, less its position. Ids are packed, since there may be 100,000."""
        unshuffled = None if self.unshuffled is None else _packed(self.unshuffled)
        return {
            "ids": _packed(self.ids),
            "repeat": self.repeat,
            "unshuffled": unshuffled,
            "originals": list(map(list, self.originals.items())),
        }

    @property
    def current(self) -> int | None:
        return self.ids[self.position] if self.position < len(self.ids) else None

    @property
    def shuffled(self) -> bool:
        return self.unshuffled is not None

    def replace(self, ids: Sequence[int], start: int) -> None:
        self.ids, self.position, self.originals = list(ids), start, {}
        if self.shuffled:
            self.unshuffled = list(ids)
            self.ids.insert(0, self.ids.pop(start))
            self.position = 0
            self.shuffle_upcoming()

    def set_shuffled(self, shuffled: bool) -> None:
        if shuffled and self.unshuffled is None:
            self.unshuffled = list(self.ids)
            self.shuffle_upcoming()
        elif not shuffled and self.unshuffled is not None:
            rank = {track_id: row for row, track_id in enumerate(self.unshuffled)}
            self._take(
                sorted(range(len(self.ids)), key=lambda row: rank.get(self.ids[row], len(rank)))
            )
            self.unshuffled = None

    def insert(self, ids: Sequence[int], before: int) -> None:
        if before <= self.position < len(self.ids):
            self.position += len(ids)
        self.ids[before:before] = ids
        for one in self.originals.keys() & ids:
            del self.originals[one]

    def reorder(self, rows: Collection[int], before: int) -> None:
        self._take(moved(range(len(self.ids)), rows, before))

    def remove(self, rows: Collection[int]) -> None:
        """Remove these rows, except the current track's."""
        dropped = set(rows) - {self.position}
        self._take([row for row in range(len(self.ids)) if row not in dropped])

    def substitute(self, stand_ins: Mapping[int, Sequence[int]]) -> None:
        """Put stand-ins in the places of missing tracks, or their `originals` back.

        A repeated stand-in plays once.
        """
        queued = dict.fromkeys(self.ids)
        for one in filter(stand_ins.__contains__, queued):
            earlier = self.originals.pop(one, [one])
            for new in stand_ins[one]:
                if new not in earlier and (new in self.originals or new not in queued):
                    self.originals[new] = list(dict.fromkeys(self.originals.get(new, []) + earlier))

        def replaced(ids: Sequence[int]) -> list[int]:
            found: list[int] = []
            for before, one in pairwise([0, *ids]):
                if one not in stand_ins or one == before or stand_ins[one] != stand_ins.get(before):
                    found += stand_ins.get(one, [one])
            return found

        current = len(stand_ins.get(self.current or 0, [0]))
        self.position = max(0, len(replaced(self.ids[: self.position + 1])) - current)
        self.ids = replaced(self.ids)
        self.unshuffled = self.unshuffled and replaced(self.unshuffled)
        counts = Counter(self.ids)  # one in several places cannot tell which original was where
        self.originals = {
            one: own for one, own in self.originals.items() if 1 in (len(own), counts[one])
        }

    def keep_only_current(self) -> None:
        self.remove(range(len(self.ids)))

    def step(self, direction: int) -> bool:
        """Move to the next or previous track, if there is one. A repeat is shuffled afresh."""
        target = self.position + direction
        if not self.ids or (self.repeat == "off" and not 0 <= target < len(self.ids)):
            return False
        if target == len(self.ids) and self.shuffled:
            self.ids = [self.ids[row] for row in self._next_round()]
            self._round_seed = randbits(64)
        self.position = target % len(self.ids)
        return True

    def following_rows(self) -> Iterator[int]:
        """Yield the rows after the current one, in the order that they would play."""
        if self.repeat == "one":
            yield self.position
        else:
            yield from range(self.position + 1, len(self.ids))
            if self.repeat == "all":
                yield from self._next_round() if self.shuffled else range(self.position + 1)

    def _next_round(self) -> list[int]:
        """The rows in a new order, which does not start with the track that ends this round."""
        random, last = np.random.default_rng(self._round_seed), len(self.ids) - 1
        while True:
            rows: list[int] = random.permutation(len(self.ids)).tolist()
            if last < 2:
                return sorted(rows)
            if rows[0] != last and rows != list(range(last + 1)):
                return rows

    def _take(self, rows: list[int]) -> None:
        if self.ids:
            self.ids, self.position = [self.ids[row] for row in rows], rows.index(self.position)

    def shuffle_upcoming(self) -> None:
        self.ids[self.position + 1 :] = in_random_order(self.ids[self.position + 1 :])


def _packed(ids: list[int]) -> str:
    return b64encode(id_array(ids).astype("<u4").data).decode()


def _unpacked(text: str) -> list[int]:
    ids: list[int] = np.frombuffer(b64decode(text), "<u4").tolist()
    return ids
