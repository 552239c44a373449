"""CUE sheets and chapters, which say where in a file each track starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from musrec_desktop.errors import UserError

CUE_SUFFIX = ".cue"
CUE_ADDRESS = re.compile(r"(.+\.\w+)#0*([0-9]{1,4})", re.DOTALL)  # a file, and one of its tracks
MAX_SHEET_MEGABYTES = 1
MAX_SHEET_TRACKS = 999

_FRAMES_A_SECOND = 75
_COMMAND = re.compile(r"[\s\ufeff]*(?:REM\s+(\w+)|(\w+))(.*)", re.IGNORECASE | re.DOTALL)
_TRACK = re.compile(r"([0-9]{1,4})(?:\s+(\S+).*)?")
_INDEX = re.compile(r"([0-9]{1,2})\s+([0-9]{1,4}):([0-9]{1,2})(?::([0-9]{1,2}))?")
_TRACK_ONLY = ("flags", "isrc", "replaygain_track_gain")
_FILE_TYPE = re.compile(r"\s+[A-Za-z0-9]+$")


class SheetError(UserError):
    """The sheet cannot be used."""


class Chapter(NamedTuple):
    start: float  # seconds
    fields: dict[str, str]  # by lower-case name


class _LateLine(NamedTuple):
    """A field that follows a track's INDEX lines, and so may be the album's."""

    track: "SheetTrack"
    name: str
    value: str
    is_outdented: bool  # further left than those INDEX lines


@dataclass
class SheetTrack:
    number: int
    is_audio: bool = True
    file: str = ""  # as the sheet spells it
    start: float | None = None  # INDEX 01, in seconds. A pregap belongs to the track before.
    fields: dict[str, str] = field(default_factory=dict)  # by command, in lower case and less REM


@dataclass
class Sheet:
    tracks: list[SheetTrack] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)  # of the album

    @property
    def files(self) -> list[str]:
        """The names of the files that hold the audio tracks."""
        return list(dict.fromkeys(track.file for track in self.tracks if track.is_audio))


def parse_sheet(text: str) -> Sheet:
    """Parse a CUE sheet. Raises SheetError unless the tracks all have starts, in order."""
    if len(text) > MAX_SHEET_MEGABYTES * 1_000_000:
        raise SheetError(f"It is over the limit of {MAX_SHEET_MEGABYTES} MB")
    sheet, file = Sheet(), ""
    late: list[_LateLine] = []
    index_indent = None  # of the current track's INDEX line, once it has one
    for line_number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if not (found := _COMMAND.match(line)):
            continue
        remark, command, rest = found[1], (found[2] or "").upper(), found[3].strip()
        indent = len(line) - len(line.lstrip())
        try:
            if command == "FILE":
                file = _unquoted(rest if rest.endswith('"') else _FILE_TYPE.sub("", rest[:5000]))
            elif command == "TRACK":
                _add_track(sheet, rest)
                index_indent = None
            elif command == "INDEX":
                _add_index(sheet, rest, file)
                index_indent = indent
            elif index_indent is not None:
                name, value = (remark or command).lower(), _unquoted(rest)
                late.append(_LateLine(sheet.tracks[-1], name, value, indent < index_indent))
            else:
                owner = sheet.tracks[-1] if sheet.tracks else sheet
                owner.fields.setdefault((remark or command).lower(), _unquoted(rest))
        except SheetError as error:
            raise SheetError(f"Line {line_number}: {error}") from None
    _assign_late_lines(sheet, late)
    sheet.tracks = [one for one in sheet.tracks if one.is_audio or one.start is not None]
    _check_tracks(sheet.tracks)
    return sheet


def sheet_of_chapters(chapters: Sequence[Chapter], seconds: float) -> Sheet:
    """A sheet with a track for each chapter that starts inside a file of this length."""
    by_start = {max(0, one.start): one.fields for one in chapters if one.start < seconds}
    if len(by_start) > MAX_SHEET_TRACKS:
        raise SheetError(f"It has over {MAX_SHEET_TRACKS} chapters")
    sheet = Sheet()
    for number, (start, fields) in enumerate(sorted(by_start.items()), 1):
        names = {
            "title": fields.get("title") or f"Chapter {number}",
            "performer": fields.get("artist") or fields.get("performer", ""),
            "composer": fields.get("composer", ""),
        }
        sheet.tracks.append(SheetTrack(number, start=start if number > 1 else 0, fields=names))
    return sheet


def text_of_flac_block(flac: Any) -> str:
    """The sheet in a FLAC file's own block, which holds times but no names."""
    lines = []
    for track in flac.cuesheet.tracks:
        for index in track.indexes:  # the track that marks the end has none
            if index.index_number == 1:
                samples = track.start_offset + index.index_offset
                seconds, frames = divmod(
                    samples * _FRAMES_A_SECOND // flac.info.sample_rate, _FRAMES_A_SECOND
                )
                lines.append(f"TRACK {track.track_number} {'MODE1' if track.type else 'AUDIO'}")
                lines += ["FLAGS PRE"] if track.pre_emphasis else []
                lines.append(f"INDEX 01 {seconds // 60}:{seconds % 60}:{frames}")
    return "\n".join(lines)


def _unquoted(text: str) -> str:
    """Strip the outer quotes. Sheets have no escapes, so inner quotes are part of the text."""
    return text[1:].removesuffix('"') if text.startswith('"') else text


def _add_track(sheet: Sheet, text: str) -> None:
    if not (found := _TRACK.fullmatch(text)):
        raise SheetError("TRACK needs a number")
    if len(sheet.tracks) == MAX_SHEET_TRACKS:
        raise SheetError(f"there are over {MAX_SHEET_TRACKS} tracks")
    # Sheets that were joined by hand count from 1 again.
    number = max(int(found[1]), sheet.tracks[-1].number + 1 if sheet.tracks else 0)
    is_data = (found[2] or "").upper().startswith(("MODE", "CDI"))
    sheet.tracks.append(SheetTrack(number, is_audio=not is_data))


def _add_index(sheet: Sheet, text: str, file: str) -> None:
    if not sheet.tracks:
        raise SheetError("INDEX comes before any TRACK")
    if not (found := _INDEX.fullmatch(text)):
        raise SheetError("INDEX needs a number and a time, as in INDEX 01 03:25:00")
    index, minutes, seconds, frames = (int(part or 0) for part in found.groups())
    track = sheet.tracks[-1]
    # A data track's first index of any number ends the audio. Rippers often give only INDEX 00.
    if index != 1 if track.is_audio else track.start is not None:
        return
    if seconds >= 60:  # too many frames pass, as some programs write hundredths there
        raise SheetError(f"a minute has no second {seconds}")
    if track.start is not None:
        raise SheetError(f"track {track.number} has a second INDEX 01")
    track.file, track.start = file, 60 * minutes + seconds + frames / _FRAMES_A_SECOND


def _assign_late_lines(sheet: Sheet, late: list[_LateLine]) -> None:
    """Give each to the album if it is outdented, or if only the last of several tracks has any."""
    only_at_end = len(sheet.tracks) > 1 and all(one.track is sheet.tracks[-1] for one in late)
    for track, name, value, is_outdented in late:
        is_of_track = name in _TRACK_ONLY or (
            name == "title" and name not in track.fields and not is_outdented
        )
        owner = sheet if (is_outdented or only_at_end) and not is_of_track else track
        owner.fields.setdefault(name, value)


def _check_tracks(tracks: list[SheetTrack]) -> None:
    if not tracks:
        raise SheetError("It lists no tracks")
    latest: dict[str, float] = {}
    for track in tracks:
        if track.start is None:
            raise SheetError(f"Track {track.number} has no INDEX 01")
        if track.start <= latest.get(track.file, -1):
            raise SheetError(f"Track {track.number} does not start after the one before it")
        latest[track.file] = track.start
