"""Lyrics, from an LRC file beside a song or from the song's own metadata."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mutagen import MutagenError
from mutagen.id3 import ID3

from musrec_desktop.files import read_text
from musrec_desktop.metadata.stored import read_stored
from musrec_desktop.text import one_line

MAX_MEGABYTES = 1
MAX_LINES = 2000
_MAX_LINE_CHARACTERS = 500
_FIELDS = ("syncedlyrics", "lyrics", "unsyncedlyrics", "unsynced lyrics", "©lyr", "wm/lyrics")
_TIME = re.compile(r"\s*\[\s*(\d{1,3}):(\d{1,2})(?:[.:,](\d{1,3}))?\s*\]")
_WORD_TIME = re.compile(r"<\d{1,3}:\d{1,2}(?:[.:,]\d{1,3})?>")
_HEADER = re.compile(r"\s*\[(ar|al|ti|au|by|re|ve|id|la|tool|length|offset|#):(.*)\]\s*", re.I)
_OFFSET = re.compile(r"[-+]?\d{1,7}")
_MILLISECONDS = 2  # a SYLT frame's unit of time; the other is MPEG frames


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
            fraction = int((time[3] or "").ljust(3, "0"))
            starts.append(60_000 * int(time[1]) + 1000 * int(time[2]) + fraction)
            at = time.end()
        words = one_line(_WORD_TIME.sub("", line[at : at + _MAX_LINE_CHARACTERS]))
        timed += [(start, words) for start in starts]
        plain.append(words)
    if any(words for _, words in timed):
        timed.sort(key=lambda line: line[0])
        return [LyricLine(max(0, start - offset_ms), words) for start, words in timed]
    return [LyricLine(None, words) for words in "\n".join(plain).strip().splitlines()]


def _sources(path: bytes) -> Iterator[list[LyricLine]]:
    song = Path(os.fsdecode(path))
    for suffix in (".lrc", ".LRC"):
        if (beside := song.with_suffix(suffix)).is_file() and beside.stat().st_size:
            yield parse_lyrics(read_text(beside, megabytes=MAX_MEGABYTES))
    with song.open("rb") as file:
        for tag in read_stored(file, path).tags:
            for name in _FIELDS:
                yield from map(parse_lyrics, tag.get(name, []))
        file.seek(0)
        with suppress(MutagenError):  # a scan does not read these frames
            id3 = ID3(file)
            for frame in id3.getall("SYLT"):
                if frame.format == _MILLISECONDS:
                    yield sorted(LyricLine(start, one_line(text)) for text, start in frame.text)
            yield from (parse_lyrics(frame.text) for frame in id3.getall("USLT"))
