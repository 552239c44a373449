"""A music file that is opened once for all of its analysis, and reads no part of itself twice."""

import io
import os
from statistics import median
from time import perf_counter

from musrec_desktop.files import SLOW_DISK_SECONDS

_BLOCK_BYTES = 128_000
_BLOCKS_KEPT = 32


class CachedFile(io.FileIO):
    """A file that keeps the blocks it has read. In FLAC and Ogg, every seek rereads the same."""

    def __init__(self, path: bytes) -> None:
        super().__init__(os.fsdecode(path))
        self._size, self._position = os.fstat(self.fileno()).st_size, 0
        self._blocks: dict[int, bytes] = {}  # by number, the latest used last
        self._seek_times: list[float] = []

    @property
    def is_on_slow_disk(self) -> bool:
        return median(self._seek_times or [0]) > SLOW_DISK_SECONDS

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int | None = -1, /) -> bytes:
        end = self._size if size is None or size < 0 else min(self._size, self._position + size)
        parts = []
        while self._position < end:
            number, start = divmod(self._position, _BLOCK_BYTES)
            if not (part := self._block(number)[start : start + end - self._position]):
                break  # the file has shrunk
            parts.append(part)
            self._position += len(part)
        return b"".join(parts)

    def _block(self, number: int) -> bytes:
        if (block := self._blocks.pop(number, None)) is None:
            started = perf_counter()
            if has_moved := super().tell() != number * _BLOCK_BYTES:
                super().seek(number * _BLOCK_BYTES)
            block = b""
            while len(block) < _BLOCK_BYTES and (more := super().read(_BLOCK_BYTES - len(block))):
                block += more
            if has_moved:
                self._seek_times.append(perf_counter() - started)
            if len(self._blocks) == _BLOCKS_KEPT:
                del self._blocks[next(iter(self._blocks))]
        self._blocks[number] = block
        return block
