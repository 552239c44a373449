"""Telling a music file's container by its bytes, and walking the structures that several share."""

import os
import re
from collections.abc import Iterator
from enum import Enum
from itertools import takewhile
from typing import BinaryIO, Literal, NamedTuple

ID3V2_HEADER_BYTES = 10
ID3V1_BYTES = 128


class Container(Enum):
    """A container format. Its value is a pattern for the first bytes after any ID3v2 tags."""

    FLAC = rb"fLaC"
    OGG = rb"OggS"
    WAVE = rb"RIFF....WAVE"
    AIFF = rb"FORM....AIF"
    MP4 = rb"....ftyp"
    ASF = rb"\x30\x26\xb2\x75"
    DSF = rb"DSD "
    DSDIFF = rb"FRM8"
    APE_TAGGED = rb"wvpk|MAC |MPCK|MP\+|tBaK|TTA1"
    MPEG = rb"\0*\xff[\xe0-\xff]|\0{16}"  # MP3 and raw AAC, which may open with padding
    OTHER = rb""


_SIGNATURES = re.compile(b"|".join(b"(%s)" % kind.value for kind in Container), re.DOTALL)
_MATROSKA_HEAD_BYTES = 65_536
_MATROSKA_VIDEO_CODEC = re.compile(rb"\x86[\x83-\x9f]V_[A-Z]{2}")  # a CodecID element
_MAX_OGG_PAGE_BYTES = 65_307
_CONTAINERS = list(Container)


class Layout(NamedTuple):
    container: Container
    id3v2_starts: list[int]
    start: int  # of the container


class Chunk(NamedTuple):
    name: bytes
    start: int  # of its data
    end: int


class OggPage(NamedTuple):
    start: int
    serial: bytes  # of its stream
    is_first: bool  # of its stream


def read_layout(file: BinaryIO) -> Layout:
    start, id3v2_starts = 0, []
    while (head := read_at(file, start, 16)).startswith(b"ID3"):
        id3v2_starts.append(start)
        start += ID3V2_HEADER_BYTES + syncsafe(head[6:10])
    signature = _SIGNATURES.match(head)
    assert signature and signature.lastindex
    container = _CONTAINERS[signature.lastindex - 1]
    if container is Container.OTHER and id3v2_starts:  # junk before an MP3's first frame
        container = Container.MPEG
    return Layout(container, id3v2_starts, start)


def read_at(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def size_of(file: BinaryIO) -> int:
    return file.seek(0, os.SEEK_END)


def syncsafe(data: bytes) -> int:
    """Decode an ID3 integer, which has seven bits in each byte."""
    number = 0
    for byte in data:
        number = number << 7 | byte & 0x7F
    return number


def read_id3v1(file: BinaryIO) -> bytes:
    """The ID3v1 tag that ends the file, or nothing."""
    tail = read_at(file, max(0, size_of(file) - ID3V1_BYTES), ID3V1_BYTES)
    is_tag = len(tail) == ID3V1_BYTES and tail.startswith(b"TAG") and b"APETAGEX" not in tail
    return tail if is_tag else b""


def iff_chunks(file: BinaryIO, container: Container, start: int, end: int) -> Iterator[Chunk]:
    """The chunks of a WAVE, AIFF or DSDIFF file between two offsets."""
    order: Literal["little", "big"] = "little" if container is Container.WAVE else "big"
    header_bytes = 12 if container is Container.DSDIFF else 8
    while start + header_bytes <= end:
        header = read_at(file, start, header_bytes)
        start, size = start + header_bytes, int.from_bytes(header[4:], order)
        yield Chunk(header[:4], start, min(end, start + size))
        start += size + size % 2


def mp4_atoms(file: BinaryIO, start: int, end: int) -> Iterator[Chunk]:
    while start + 8 <= end:
        header = read_at(file, start, 16)
        size, header_bytes = int.from_bytes(header[:4]), 8
        if size == 1:
            size, header_bytes = int.from_bytes(header[8:]), 16
        stop = min(end, start + size) if size >= header_bytes else end
        yield Chunk(header[4:8], start + header_bytes, stop)
        start = stop


def mp4_atoms_at(file: BinaryIO, *path: bytes) -> list[Chunk]:
    """The atoms that are reached from the top through atoms with these names."""
    atoms = [Chunk(b"", 0, size_of(file))]
    for name in path:
        atoms = [one for _, *span in atoms for one in mp4_atoms(file, *span) if one.name == name]
    return atoms


def ogg_pages(file: BinaryIO) -> Iterator[OggPage]:
    """Every page. Damage is skipped, as where a recording was cut off and another follows."""
    start = last = 0
    while header := read_at(file, start, 27 + 255):
        if header.startswith(b"OggS\0") and len(header) > 27:
            yield OggPage(start, header[14:18], bool(header[5] & 2))
            last, start = start, start + 27 + header[26] + sum(header[27 : 27 + header[26]])
        elif (gap := read_at(file, last + 1, 2 * _MAX_OGG_PAGE_BYTES).find(b"OggS\0")) < 0:
            return
        else:
            start = last = last + 1 + gap


def is_ogg_chain(file: BinaryIO) -> bool:
    """Whether this is an Ogg file whose last page is of another stream than its first pages."""
    if read_at(file, 0, 4) != b"OggS":
        return False
    serials = {page.serial for page in takewhile(lambda page: page.is_first, ogg_pages(file))}
    tail = read_at(file, max(0, size_of(file) - _MAX_OGG_PAGE_BYTES), _MAX_OGG_PAGE_BYTES)
    last = tail.rfind(b"OggS\0", 0, -22)
    return last >= 0 and tail[last + 14 : last + 18] not in serials


def is_audio_only(file: BinaryIO) -> bool:
    """Whether an MP4 or WebM file has audio and no video. False for an unfinished MP4."""
    if read_layout(file).container is not Container.MP4:
        return not _MATROSKA_VIDEO_CODEC.search(read_at(file, 0, _MATROSKA_HEAD_BYTES))
    atoms = mp4_atoms_at(file, b"moov", b"trak", b"mdia", b"hdlr")
    handlers = {read_at(file, atom.start + 8, 4) for atom in atoms}
    return b"soun" in handlers and b"vide" not in handlers
