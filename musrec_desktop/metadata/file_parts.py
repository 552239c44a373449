"""Everything that a music file holds, as stored, so that two versions of it can be compared.

This does not go through mutagen, which silently drops or repairs what it cannot parse.
Padding, sizes and offsets are left out, because any write moves them.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from mutagen import MutagenError
from mutagen.asf import ASF
from mutagen.id3 import TCON
from mutagen.ogg import OggPage

from musrec_desktop.metadata.containers import (
    ID3V2_HEADER_BYTES,
    Container,
    iff_chunks,
    mp4_atoms,
    read_at,
    read_id3v1,
    read_layout,
    size_of,
    syncsafe,
)

Parts = Iterator[tuple[str, bytes]]

_AUDIO = "audio"
_BLOCK_BYTES = 1 << 20
_FRAME_ID = re.compile(rb"[A-Z0-9]{3}[A-Z0-9 \0]")
_UNSYNCHRONISED = 0x80  # ID3v2 header flags
_EXTENDED_HEADER = 0x40
_FOOTER = 0x10
_FLAC_PADDING = 1
_FLAC_COMMENTS = 4
_OGG_COMMENTS = re.compile(rb"\x03vorbis|OpusTags|[\x04\x84]\0..|", re.DOTALL)
_APE_FOOTER_BYTES = 32
_MP4_PARENTS = {b"moov", b"udta", b"meta", b"trak", b"mdia", b"minf", b"stbl", b"moof", b"traf"}
_MP4_OFFSET_BYTES = {b"stco": 4, b"co64": 8}


def read_parts(file: BinaryIO) -> dict[str, list[bytes]]:
    """The file's parts by name. A field's name is its kind of tag and key, as in "ID3 tit2"."""
    parts = defaultdict(list)
    for name, data in _parts(file):
        parts[name].append(data)
    return dict(parts)


def _parts(file: BinaryIO) -> Parts:
    (container, id3v2_starts, start), end = read_layout(file), size_of(file)
    for tag_start in id3v2_starts:
        which = "later " if tag_start else ""
        yield from ((which + name, data) for name, data in _id3v2(file, tag_start))
    match container:
        case Container.FLAC:
            yield from _flac(file, start + 4, end)
        case Container.OGG:
            yield from _ogg(file, start, end)
        case Container.WAVE | Container.AIFF | Container.DSDIFF:
            yield from _iff(file, container, start, end)
        case Container.MP4:
            yield from _mp4(file, start, end)
        case Container.ASF:
            yield from _asf(file, end)
        case Container.DSF:
            tag_start = int.from_bytes(read_at(file, 20, 8), "little")
            yield _AUDIO, _digest(file, 28, tag_start or end)
            yield from _id3v2(file, tag_start) if tag_start else ()
        case _:
            yield from _tags_at_the_end(file, start, end)


def _digest(file: BinaryIO, start: int, end: int) -> bytes:
    digest = hashlib.sha256()
    for at in range(start, min(end, size_of(file)), _BLOCK_BYTES):
        digest.update(read_at(file, at, min(_BLOCK_BYTES, end - at)))
    return digest.digest()


def _id3v2(file: BinaryIO, start: int) -> Parts:
    header = read_at(file, start, ID3V2_HEADER_BYTES).ljust(ID3V2_HEADER_BYTES)
    version, flags, body = header[3], header[5], file.read(syncsafe(header[6:]))
    integer = syncsafe if version == 4 else int.from_bytes
    # Version 4 may state once in the header what otherwise each frame's flags say.
    shared_flags = 0x02 if version == 4 and flags & _UNSYNCHRONISED else 0
    if version < 4 and flags & _UNSYNCHRONISED:
        body = body.replace(b"\xff\0", b"\xff")
    at = 0
    if flags & _EXTENDED_HEADER and not _FRAME_ID.match(body):
        at = integer(body[:4]) + (4 if version < 4 else 0)
    while _FRAME_ID.match(body, at) and at + 10 <= len(body):
        name, size = body[at : at + 4].decode().lower(), integer(body[at + 4 : at + 8])
        if size:
            frame_flags = bytes([body[at + 8], body[at + 9] | shared_flags])
            yield f"ID3 {name}", frame_flags + body[at + 10 : at + 10 + size]
        at += 10 + size
    if rest := body[at:].strip(b"\0"):
        yield "unreadable ID3 data", rest
    if flags & _FOOTER:
        yield "ID3 footer", b""


def _vorbis_comments(data: bytes) -> Parts:
    def text_at(start: int) -> tuple[bytes, int]:
        end = start + 4 + int.from_bytes(data[start : start + 4], "little")
        return data[start + 4 : end], end

    vendor, at = text_at(0)
    yield "encoder's name", vendor
    count, at = int.from_bytes(data[at : at + 4], "little"), at + 4
    for _ in range(min(count, len(data) // 4)):
        comment, at = text_at(at)
        key, _equals, value = comment.partition(b"=")
        yield f"Vorbis {key.decode('latin-1').lower()}", value
    if rest := data[at:].removeprefix(b"\x01").strip(b"\0"):
        yield "data after the comments", rest


def _flac(file: BinaryIO, start: int, end: int) -> Parts:
    is_last = False
    while not is_last and len(header := read_at(file, start, 4)) == 4:
        is_last, kind, size = header[0] > 0x7F, header[0] & 0x7F, int.from_bytes(header[1:])
        if kind == _FLAC_COMMENTS:
            yield from _vorbis_comments(file.read(size))
        elif kind != _FLAC_PADDING:
            yield f"FLAC block {kind}", file.read(size)
        start += 4 + size
    yield _AUDIO, _digest(file, start, end)


def _ogg(file: BinaryIO, start: int, end: int) -> Parts:
    """An Ogg file's comments (the first stream's second packet), and a digest of the rest."""
    audio, comments, serial, packet_number = hashlib.sha256(), [], None, 0
    file.seek(start)
    with suppress(EOFError, MutagenError):
        while page := OggPage(file):
            serial = page.serial if serial is None else serial
            for place, packet in enumerate(page.packets):
                packet_number += page.serial == serial and (place > 0 or not page.continued)
                if page.serial == serial and packet_number == 2:
                    comments.append(packet)
                else:
                    audio.update(packet)
            start = file.tell()
    yield from _vorbis_comments(_OGG_COMMENTS.sub(b"", b"".join(comments), count=1))
    yield _AUDIO, audio.digest() + _digest(file, start, end)


def _iff(file: BinaryIO, container: Container, start: int, end: int) -> Parts:
    start += 16 if container is Container.DSDIFF else 12
    for chunk in iff_chunks(file, container, start, end):
        if chunk.name.lower() == b"id3 ":
            yield from _id3v2(file, chunk.start)
        else:
            yield f"{chunk.name.decode('latin-1')} chunk", _digest(file, chunk.start, chunk.end)


def _mp4(file: BinaryIO, start: int, end: int) -> Parts:
    for name, first, last in mp4_atoms(file, start, end):
        if name in _MP4_PARENTS:
            has_version = name == b"meta" and read_at(file, first, 4) == bytes(4)
            yield from _mp4(file, first + 4 * has_version, last)
        elif name == b"ilst":
            for item in mp4_atoms(file, first, last):
                yield from _mp4_item(file, *item)
        elif width := _MP4_OFFSET_BYTES.get(name):
            if last - width >= first + 8:  # the last offset must still lead to the same audio
                offset = int.from_bytes(read_at(file, last - width, width))
                yield _AUDIO, read_at(file, min(offset, size_of(file)), 4)
        elif name not in (b"free", b"tfhd"):
            yield f"{name.decode('latin-1')} atom", _digest(file, first, last)


def _mp4_item(file: BinaryIO, name: bytes, start: int, end: int) -> Parts:
    """An MP4 field's values, normalised: writers differ in integer width and genre numbers."""
    for kind, first, last in mp4_atoms(file, start, end):
        data = read_at(file, first, last - first)
        if kind != b"data":
            name += b":" + data[4:]
        elif name == b"gnre" and 0 < (number := int.from_bytes(data[8:])) <= len(TCON.GENRES):
            yield "MP4 ©gen", TCON.GENRES[number - 1].encode()
        else:
            value = data[8:].strip(b"\0") if len(data) <= 16 else data[8:]
            yield f"MP4 {name.decode('latin-1').lower()}", value


def _asf(file: BinaryIO, end: int) -> Parts:
    """An ASF file's parts. mutagen is safe here: it refuses a header that it cannot parse."""
    file.seek(0)
    for key, value in ASF(file).tags or ():
        yield f"ASF {key.lower()}", repr((value.value, value.language or 0)).encode()
    yield _AUDIO, _digest(file, int.from_bytes(read_at(file, 16, 8), "little"), end)


def _tags_at_the_end(file: BinaryIO, start: int, end: int) -> Parts:
    yield "ID3v1 tag", (id3v1 := read_id3v1(file))
    end -= len(id3v1)
    footer = read_at(file, max(0, end - _APE_FOOTER_BYTES), _APE_FOOTER_BYTES)
    size = int.from_bytes(footer[12:16], "little")
    if footer.startswith(b"APETAGEX") and _APE_FOOTER_BYTES <= size <= end - start:
        items, at = read_at(file, end - size, size - _APE_FOOTER_BYTES), 0
        end -= size + _APE_FOOTER_BYTES * (footer[23] > 0x7F)  # that flag means a header too
        while (key_end := items.find(b"\0", at + 8)) > 0:
            stop = key_end + 1 + int.from_bytes(items[at : at + 4], "little")
            yield f"APE {items[at + 8 : key_end].decode('latin-1').lower()}", items[key_end:stop]
            at = stop
    yield _AUDIO, _digest(file, start, end)
