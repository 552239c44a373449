"""Lyrics, from an LRC or text file beside a song or from the song's own metadata."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mutagen import MutagenError
from mutagen.aiff import AIFF
from mutagen.dsdiff import DSDIFF
from mutagen.dsf import DSF
from mutagen.id3 import ID3
from mutagen.mp3 import MPEGInfo
from mutagen.wave import WAVE

from musrec_desktop.errors import UserError
from musrec_desktop.files import read_text
from musrec_desktop.metadata.containers import Container, read_layout
from musrec_desktop.metadata.stored import read_stored
from musrec_desktop.text import one_line

MAX_MEGABYTES = 1
MAX_LINES = 2000
_MAX_LINE_CHARACTERS = 500
_FIELDS = ("syncedlyrics", "lyrics", "unsyncedlyrics", "unsynced lyrics", "©lyr", "wm/lyrics")
_STAMP = r"(?:(\d):(?=\d\d:\d\d[.,]))?(\d{1,3}):(\d{1,2})(?:[.:,](\d{1,3}))?"  # h, m, s, fraction
_TIME = re.compile(rf"\s*\[\s*{_STAMP}\s*\]")
_WORD_TIME = re.compile(rf"<{_STAMP}>|\[{_STAMP}\]")
_SINGER = re.compile(r"^\s*(?:v\d{1,4}|bg|[MFD]):")  # a voice, or male, female and duet
_HEADER = re.compile(r"\s*\[(ar|al|ti|au|by|re|ve|id|la|tool|length|offset|#):(.*)\]\s*", re.I)
_OFFSET = re.compile(r"[-+]?\d{1,7}")
_FIELD_PREFIXES = ("lyrics-", "lyrics:", "unsyncedlyrics:")  # before a language, as FFmpeg writes
_MILLISECONDS = 2  # a SYLT frame's unit of time; the other is MPEG frames
_MPEG_FRAME_SAMPLES = 1152
_SUNG_TYPES = (0, 1, 2)  # of SYLT frames; the others hold events, chords or trivia
_ID3_IN_CHUNK: dict[Container, Any] = {
    Container.WAVE: WAVE,
    Container.AIFF: AIFF,
    Container.DSF: DSF,
    Container.DSDIFF: DSDIFF,
}


class LyricLine(NamedTuple):
    start_ms: int | None  # None in lyrics without times
    text: str  # empty for a pause


def read_lyrics(path: bytes) -> list[LyricLine]:
    """Timed lyrics if there are any, or else plain ones, or else none."""
    plain: list[LyricLine] = []
    for lines in _sources(path):
        if lines and lines[0].start_ms is not None:
            return lines[:MAX_LINES]
        plain = plain or lines
    return plain[:MAX_LINES]


def parse_lyrics(text: str) -> list[LyricLine]:
    """The lines of LRC text in order of time, or of plain text. A line may have several times."""
    timed: list[tuple[int, str]] = []
    plain: list[str] = []
    offset_ms = 0
    for line in text.splitlines():
        if header := _HEADER.fullmatch(line):
            if header[1].lower() == "offset" and _OFFSET.fullmatch(header[2].strip()):
                offset_ms = int(header[2])
            continue
        starts, at = [], 0
        while time := _TIME.match(line, at):
            hours, minutes, seconds = (int(part or 0) for part in time.groups()[:3])
            fraction = int((time[4] or "").ljust(3, "0"))
            starts.append(1000 * (3600 * hours + 60 * minutes + seconds) + fraction)
            at = time.end()
        words = _WORD_TIME.sub("", _SINGER.sub("", line[at:]) if starts else line)
        words = one_line(words[:_MAX_LINE_CHARACTERS])
        timed += [(start, words) for start in starts]
        plain.append(words)
    if any(words for _, words in timed):
        timed.sort(key=lambda line: line[0])
        return [LyricLine(max(0, start - offset_ms), words) for start, words in timed]
    return [LyricLine(None, words) for words in "\n".join(plain).strip().splitlines()]


def lrc_text(lines: Iterable[LyricLine]) -> str:
    """The lines as LRC, or as plain text if they have no times."""
    return "\n".join(
        text
        if ms is None
        else f"[{ms // 60_000:02}:{ms // 1000 % 60:02}.{ms % 1000 // 10:02}]{text}"
        for ms, text in lines
    )


def _sources(path: bytes) -> Iterator[list[LyricLine]]:
    """Each set of lyrics that a song has, the most trusted first."""
    song = Path(os.fsdecode(path))
    for beside in _files_beside(song, ".lrc"):
        yield parse_lyrics(read_text(beside, megabytes=MAX_MEGABYTES))
    with song.open("rb") as file:
        for tag in read_stored(file, path).tags:
            for name in [*_FIELDS, *(key for key in tag if key.startswith(_FIELD_PREFIXES))]:
                yield from map(parse_lyrics, tag.get(name, []))
        yield from _id3_lyrics(file)
    for beside in _files_beside(song, ".txt"):
        with suppress(UserError):  # a text file may be anything
            yield parse_lyrics(read_text(beside, megabytes=MAX_MEGABYTES))


def _files_beside(song: Path, suffix: str) -> Iterator[Path]:
    """The files named like the song with this suffix, in its folder or in one called Lyrics."""
    for ending in (suffix, suffix.upper()):
        in_folders = (
            song.parent / name / (song.stem + ending) for name in ("", "Lyrics", "lyrics")
        )
        for path in (*in_folders, song.with_name(song.name + ending)):
            if os.path.isfile(path) and path.stat().st_size:
                yield path


def _id3_lyrics(file: BinaryIO) -> Iterator[list[LyricLine]]:
    """The lyrics in SYLT and USLT frames, which a scan does not read."""
    with suppress(MutagenError):
        holder = _ID3_IN_CHUNK.get(read_layout(file).container)
        file.seek(0)
        id3 = (holder(file).tags if holder else ID3(file)) or ID3()
        for frame in id3.getall("SYLT"):
            if frame.type in _SUNG_TYPES:
                file.seek(0)
                is_in_ms = frame.format == _MILLISECONDS
                unit = 1 if is_in_ms else 1000 * _MPEG_FRAME_SAMPLES / MPEGInfo(file).sample_rate
                yield _sylt_lines([(text, round(time * unit)) for text, time in frame.text])
        yield from (parse_lyrics(frame.text) for frame in id3.getall("USLT"))


def _sylt_lines(entries: list[tuple[str, int]]) -> list[LyricLine]:
    """Entries are lines or, if line feeds stand between some of them, words or syllables."""
    entries.sort(key=lambda entry: entry[1])
    breaks = [
        before.endswith(("\n", "\r")) or text.startswith(("\n", "\r"))
        for (before, _), (text, _) in pairwise(entries)
    ]
    are_lines = not any(breaks)
    lines: list[LyricLine] = []
    for (text, start), starts_line in zip(entries, [True, *breaks], strict=False):
        if starts_line or are_lines:
            lines.append(LyricLine(start, text))
        else:
            lines[-1] = lines[-1]._replace(text=(lines[-1].text + text)[:_MAX_LINE_CHARACTERS])
    return [line._replace(text=one_line(line.text)) for line in lines]
