"""Finding all the metadata that a file stores, in whichever tags its container allows."""

import errno
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple

from mutagen.aiff import AIFFInfo
from mutagen.apev2 import APETextValue, APEv2
from mutagen.asf import ASF
from mutagen.dsdiff import DSDIFF
from mutagen.dsf import DSF
from mutagen.flac import FLAC
from mutagen.monkeysaudio import MonkeysAudio
from mutagen.mp3 import BitrateMode, MPEGInfo
from mutagen.mp4 import MP4
from mutagen.musepack import Musepack
from mutagen.oggflac import OggFLAC
from mutagen.oggopus import OggOpus
from mutagen.oggspeex import OggSpeex
from mutagen.oggvorbis import OggVorbis
from mutagen.tak import TAK
from mutagen.trueaudio import TrueAudio
from mutagen.wavpack import WavPack

from musrec_desktop.metadata.containers import (
    Chunk,
    Container,
    Layout,
    iff_chunks,
    is_ogg_chain,
    mp4_atoms_at,
    read_at,
    read_layout,
    size_of,
)
from musrec_desktop.metadata.cue_sheets import Chapter, text_of_flac_block
from musrec_desktop.metadata.id3 import decode_text, id3v1_fields, id3v2_fields
from musrec_desktop.text import one_line

Tag = dict[str, list[str]]  # by lower-case name

_MAX_FIELD_CHARACTERS = 500
_MAX_CHUNK_BYTES = 10_000
_TAIL_BYTES = 2048  # holds an ID3v1 tag, short lyrics and the footer of an APEv2 tag
_DECIMAL = re.compile(r"[-+]?(\d{1,9}[.,]?\d*|\.\d+)", re.ASCII)
_FREEFORM_PREFIX = re.compile(r"^----:[^:]*:")  # MP4's
_TITLE_KEYS = ("title", "tit2", "©nam")
_CHAPTER_KEYS = ("chap", "chapter001", "chapter01")  # ID3's frame, and Vorbis comments
_ASF_MARKERS = bytes.fromhex("01cd87f451a9cf118ee600c00c205365")  # the GUID of that object
_PICTURE_KEYS = ("covr", "metadata_block_picture", "coverart", "wm/picture")
_PARSERS: dict[Container, tuple[Any, ...]] = {
    Container.FLAC: (FLAC,),
    Container.OGG: (OggVorbis, OggOpus, OggFLAC, OggSpeex),
    Container.MP4: (MP4,),
    Container.ASF: (ASF,),
    Container.DSF: (DSF,),
    Container.DSDIFF: (DSDIFF,),
    Container.APE_TAGGED: (WavPack, MonkeysAudio, Musepack, TAK, TrueAudio),
}
_OWN_TAG = (Container.FLAC, Container.OGG, Container.MP4, Container.ASF)
_CHUNK_FIELDS = {
    b"INAM": "title", b"IART": "artist", b"IPRD": "album", b"IGNR": "genre", b"ICRD": "date",
    b"IPRT": "track", b"ITRK": "track", b"IMUS": "composer",  # WAVE
    b"NAME": "title", b"AUTH": "artist",  # AIFF
    b"DITI": "title", b"DIAR": "artist",  # DSDIFF
}  # fmt: skip
_BITRATE_SAMPLE_POSITIONS = (0.15, 0.4, 0.6, 0.85)
_SIZE_TOLERANCE_SHARE = 0.01
_SIZE_TOLERANCE_BYTES = 4096
_UNCOMPRESSED = (1, 3, 6, 7, 0xFFFE)  # WAVE's format codes


class FileTags(NamedTuple):
    tags: list[Tag]  # the most trusted first
    duration: float  # 0 if the file does not say
    chapters: Sequence[Chapter] = ()


class Fields:
    """Looks up fields in a file's tags. Of several keys, the first in the best tag counts.

    `encoding` is the true encoding of text that was read as Latin-1.
    """

    def __init__(self, tags: list[Tag], encoding: str = "") -> None:
        self._tags, self._encoding = tags, encoding
        self._names = set().union(*tags)

    def texts(self, *names: str) -> list[str]:
        if self._names.isdisjoint(names):
            return []
        for tag in self._tags:
            for name in names:
                if name in tag and (found := [*filter(None, map(self._tidied, tag[name]))]):
                    return list(dict.fromkeys(found))
        return []

    def text(self, *names: str) -> str:
        return texts[0] if (texts := self.texts(*names)) else ""

    def decimal(self, *names: str) -> float | None:
        return leading_number(self.text(*names))

    def names_starting(self, prefix: str) -> list[str]:
        return sorted(name for name in self._names if name.startswith(prefix))

    def repaired(self, text: str) -> str:
        if self._encoding:
            with suppress(UnicodeError):
                return text.encode("latin-1").decode(self._encoding)
        return text

    def _tidied(self, text: str) -> str:
        return one_line(self.repaired(text)[:_MAX_FIELD_CHARACTERS])


def leading_number(text: str) -> float | None:
    """The number that starts a text like "3/12" or "-6.2 dB", or None."""
    return float(found[0].replace(",", ".")) if (found := _DECIMAL.match(text)) else None


def read_stored(file: BinaryIO, path: bytes) -> FileTags:
    """All of a file's tags, and its length. Damaged tags are left out. Raises OSError."""
    layout = read_layout(file)
    tags, duration, _ = _in_container(file, layout)
    tags += [id3v2_fields(file, start) for start in layout.id3v2_starts]
    if layout.container in (Container.MPEG, Container.APE_TAGGED) or not _has_title(tags):
        tags += _at_the_end(file)
    if layout.container is Container.OGG and is_ogg_chain(file):
        duration = 0  # mutagen measures only the first link
    lacks_title = layout.container is Container.MP4 and not _has_title(tags)
    if duration and not lacks_title and not _may_have_chapters(file, layout, tags):
        return FileTags(tags, duration)
    from musrec_desktop.metadata.ffmpeg import probe  # slow to load, and seldom needed

    probed = probe(path)
    return FileTags([*tags, probed.tag], duration or probed.duration, probed.chapters)


def _may_have_chapters(file: BinaryIO, layout: Layout, tags: list[Tag]) -> bool:
    """A quick test, so that FFmpeg opens only the files whose chapters it has to read."""
    if layout.container is Container.MP4:
        paths = [b"udta", b"chpl"], [b"trak", b"tref", b"chap"]  # Nero's and QuickTime's
        return any(mp4_atoms_at(file, b"moov", *path) for path in paths)
    if layout.container is Container.ASF:
        header_bytes = int.from_bytes(read_at(file, 16, 8), "little")
        return _ASF_MARKERS in read_at(file, 0, min(header_bytes, size_of(file)))
    return any(key in tag for tag in tags for key in _CHAPTER_KEYS)


def _has_title(tags: list[Tag]) -> bool:
    return any("".join(tag.get(key, ())).strip() for tag in tags for key in _TITLE_KEYS)


def _in_container(file: BinaryIO, layout: Layout) -> FileTags:
    """The tags and length that the container itself holds."""
    container, _, start = layout
    tags: list[Tag] = []
    with _ignoring_damage():
        if container is Container.MPEG:
            return FileTags([], mpeg_length(file, start))
        if container in (Container.WAVE, Container.AIFF, Container.DSDIFF):
            first = start + (16 if container is Container.DSDIFF else 12)
            tags += _chunk_tags(file, container, first)
        if container is Container.DSF and (at := int.from_bytes(read_at(file, 20, 8), "little")):
            tags.append(id3v2_fields(file, at))
        file.seek(0)
        if container is Container.WAVE:
            return FileTags(tags, wave_length(file, start))
        if container is Container.AIFF:
            return FileTags(tags, AIFFInfo(file).length)
        if container in _PARSERS and (container is Container.FLAC or not start):
            parsed = _parse(file, _PARSERS[container])
            if container in _OWN_TAG:
                items = (parsed.tags or {}).items()
                # ASF's come in no fixed order, and its "Title" must win over FFmpeg's "title".
                tags.append(_as_tag(sorted(items) if container is Container.ASF else items))
            if container is Container.FLAC and parsed.cuesheet:
                tags.append({"cuesheet": [text_of_flac_block(parsed)]})
            return FileTags(tags, max(0.0, parsed.info.length))
    return FileTags(tags, 0.0)


def _parse(file: BinaryIO, parsers: tuple[Any, ...]) -> Any:
    """Parse with the best-scoring parser. mutagen.File would trust a wrong file extension."""
    header = read_at(file, 0, 128)
    file.seek(0)
    return max(parsers, key=lambda parser: parser.score("", file, header))(file)


def _chunk_tags(file: BinaryIO, container: Container, start: int) -> list[Tag]:
    """The tags in a WAVE, AIFF or DSDIFF file's chunks: ID3 first, then its own text chunks."""
    tags: list[Tag] = []
    texts: list[Chunk] = []
    for chunk in iff_chunks(file, container, start, size_of(file)):
        if chunk.name.lower() == b"id3 ":
            tags.append(id3v2_fields(file, chunk.start))
        elif chunk.name in (b"LIST", b"DIIN"):
            texts += iff_chunks(
                file, container, chunk.start + 4 * (chunk.name == b"LIST"), chunk.end
            )
        else:
            texts.append(chunk)
    own: Tag = {}
    for name, first, last in texts:
        if name in _CHUNK_FIELDS:
            first += 4 * (container is Container.DSDIFF)  # the text's length
            text = read_at(file, first, _MAX_CHUNK_BYTES)[: max(0, last - first)]
            own[_CHUNK_FIELDS[name]] = [decode_text(text.partition(b"\0")[0])]
    return [*tags, own]


def _at_the_end(file: BinaryIO) -> Iterator[Tag]:
    """The tags at the end of a file: APEv2, and then ID3v1, whose texts are cut short."""
    tail = read_at(file, max(0, size_of(file) - _TAIL_BYTES), _TAIL_BYTES)
    if b"APETAGEX" in tail or b"LYRICS200" in tail:
        with _ignoring_damage():
            yield _as_tag(APEv2(file).items())
    if tail[-128:].startswith(b"TAG") and b"APETAGEX" not in tail[-131:]:
        yield id3v1_fields(tail[-128:])


def _as_tag(items: Iterable[tuple[str, Any]]) -> Tag:
    tag: Tag = defaultdict(list)
    for key, value in items:
        if key.lower() not in _PICTURE_KEYS:
            tag[_FREEFORM_PREFIX.sub("", key).lower()] += _as_texts(value)
    return tag


def _as_texts(value: Any) -> list[str]:
    match value:
        case str():
            return [value]
        case bytes():
            return [decode_text(value)]
        case tuple((number, total)):  # MP4's "3 of 12", in which "0 of 0" is unknown
            return [str(number)] if number or total else []
        case list() | APETextValue():
            return [text for part in value for text in _as_texts(part)]
        case _:
            return [str(value)]


@contextmanager
def _ignoring_damage() -> Iterator[None]:
    """Suppress errors from parsing a damaged file, but let I/O errors through."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while cause:  # mutagen wraps the system's errors in its own
            if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
                raise cause from None
            cause = cause.__context__


def mpeg_length(file: BinaryIO, start: int) -> float:
    """An MP3's length in seconds; 0 if its header misstates its size or its bit rate varies."""
    if read_at(file, start + 1, 1) in (b"\xf0", b"\xf1", b"\xf8", b"\xf9"):  # AAC states none
        return 0.0
    info, size = MPEGInfo(file, start), size_of(file) - start
    if info.bitrate_mode == BitrateMode.UNKNOWN:
        others = (MPEGInfo(file, start + int(share * size)) for share in _BITRATE_SAMPLE_POSITIONS)
        if any(other.bitrate != info.bitrate for other in others):
            return 0.0
    tolerance = _SIZE_TOLERANCE_SHARE * size + _SIZE_TOLERANCE_BYTES
    return float(info.length) if abs(info.length * info.bitrate / 8 - size) < tolerance else 0.0


def wave_length(file: BinaryIO, start: int) -> float:
    """A WAVE file's length in seconds, from its data's real size; 0 if it is compressed."""
    chunks = {c.name: c for c in iff_chunks(file, Container.WAVE, start + 12, size_of(file))}
    code, _, rate, _, frame_bytes = struct.unpack(
        "<HHIIH", read_at(file, chunks[b"fmt "].start, 14)
    )
    frames = (chunks[b"data"].end - chunks[b"data"].start) // frame_bytes
    return float(frames / rate) if code in _UNCOMPRESSED else 0.0
