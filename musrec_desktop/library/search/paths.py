"""Finding files by paths that another computer wrote."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

_MAX_COMPARED_PARTS = 4  # artist, album, disc and file
_NOT_A_NAME = re.compile(r"/(?:\.*|\w:)(?=/|$)")  # as in "//", "/../" and "/C:/"


class PathEndings:
    """An index of paths by their last parts, ignoring case and the kind of slash."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = list(paths)
        self._by_length: dict[int, dict[tuple[str, ...], list[str]]] = {}

    def longest(self, path: str) -> tuple[int, list[str]]:
        """The most trailing parts that `path` shares with any indexed path, and those paths."""
        parts = last_parts(path)
        for length in range(len(parts), 0, -1):
            if found := self._index(length).get(parts[-length:]):
                return length, found
        return 0, []

    @cached_property
    def _parts(self) -> list[tuple[str, ...]]:
        return list(map(last_parts, self._paths))

    def _index(self, length: int) -> dict[tuple[str, ...], list[str]]:
        if length not in self._by_length:
            index = self._by_length[length] = defaultdict(list)
            for path, parts in zip(self._paths, self._parts, strict=True):
                index[parts[-length:]].append(path)
        return self._by_length[length]


def last_parts(path: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(_NOT_A_NAME.sub("", f"/{text}").rsplit("/", _MAX_COMPARED_PARTS)[1:])
