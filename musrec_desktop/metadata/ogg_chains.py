"""Chained Ogg files, in which whole streams ("links") follow each other, as in radio recordings.

FFmpeg plays a chain from its start, but measures and seeks as if it had one link.
"""

import io
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import accumulate, pairwise
from typing import Any, BinaryIO, Self

import av
from av.container import InputContainer

from musrec_desktop.metadata.containers import ogg_pages, size_of


class _FileSlice(io.RawIOBase):
    """A range of a file's bytes, as a file of its own."""

    def __init__(self, file: BinaryIO, start: int, end: int) -> None:
        self._file, self._start, self._size, self._position = file, start, end - start, 0

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        left = max(0, self._size - self._position)
        self._file.seek(self._start + self._position)
        data = self._file.read(left if size < 0 else min(size, left))
        self._position += len(data)
        return data


class OggChain:
    """Stands in for PyAV's InputContainer, with one timeline that runs through all the links."""

    start_time = 0

    def __init__(
        self, file: BinaryIO, open_link: Callable[[Any], InputContainer | None], closing: ExitStack
    ) -> None:
        """`open_link` gives None for a link without audio. `closing` is closed with the chain."""
        self._open_link, self._closing = open_link, closing
        self._links, lengths = [], []
        for start, end in pairwise([*_link_starts(file), size_of(file)]):
            if container := open_link(link := _FileSlice(file, start, end)):
                with container:
                    self._links.append(link)
                    lengths.append(_length(container))
        *self._offsets, self.duration = accumulate(lengths, initial=0)  # in av.time_base
        self._current: InputContainer | None = None
        self._number = 0  # of the current link
        if self._links:
            first = self._go_to(0)
            self.streams, self.format, self.metadata = first.streams, first.format, first.metadata
            self._first = closing.enter_context(first)

    def __len__(self) -> int:
        return len(self._links)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._current:
            self._current.close()
        self._closing.close()

    def chapters(self) -> list[Any]:
        return []

    def seek(self, time: int) -> None:
        number = max(0, bisect_right(self._offsets, time) - 1)
        link = self._go_to(number)
        link.seek((link.start_time or 0) + time - self._offsets[number])

    def demux(self, stream: Any) -> Iterator["av.Packet[Any]"]:
        """The remaining packets of audio, timed in the first link's time base."""
        if stream.type != "audio":
            yield from self._first.demux(stream)
            return
        while True:
            link = self._go_to(self._number)
            own = link.streams.audio[0]
            scale = float(own.time_base or 1) / float(stream.time_base)
            shift = (self._offsets[self._number] - (link.start_time or 0)) / av.time_base
            for packet in link.demux(own):
                if packet.pts is not None:
                    time = packet.pts * scale + shift / float(stream.time_base)
                    packet.pts = packet.dts = round(time)
                    packet.duration = round((packet.duration or 0) * scale)
                packet.time_base = stream.time_base
                yield packet
            if self._number + 1 == len(self._links):
                return
            self._go_to(self._number + 1)

    def decode(self, stream: Any) -> Iterator[Any]:
        return (frame for packet in self.demux(stream) for frame in packet.decode())

    def _go_to(self, number: int) -> InputContainer:
        if self._current and number == self._number:
            return self._current
        if self._current and self._current is not self._first:  # which `streams` belongs to
            self._current.close()
        self._current, self._number = self._open_link(self._links[number]), number
        if not self._current:
            raise OSError(0, "The file has changed")
        return self._current


def _link_starts(file: BinaryIO) -> Iterator[int]:
    """A link starts with a run of first pages, one for each of its streams."""
    was_first = False
    for page in ogg_pages(file):
        if page.is_first and not was_first:
            yield page.start
        was_first = page.is_first


def _length(link: InputContainer) -> int:
    """In av.time_base, without the samples that an Opus decoder skips at the start."""
    context = link.streams.audio[0].codec_context
    skipped = 0
    if context.codec.canonical_name == "opus" and context.extradata:
        skipped = int.from_bytes(context.extradata[10:12], "little") * av.time_base // 48_000
    return max(0, (link.duration or 0) - skipped)
