"""Parsing CUE sheets, which say where in a file each track starts."""

import re
from dataclasses import dataclass, field
from typing import Any

from musrec_desktop.errors import UserError

CUE_SUFFIX = ".cue"
CUE_ADDRESS = re.compile(r"(.+\.\w+)#0*([0-9]{1,4})", re.DOTALL)  # a file, and one of its tracks
MAX_SHEET_MEGABYTES = 1
MAX_SHEET_TRACKS = 999

_FRAMES_A_SECOND = 75
_COMMAND = re.compile(r"[\s\ufeff]*(?:REM\s+(\w+)|(\w+))(.*)", re.IGNORECASE | re.DOTALL)
_TRACK = re.compile(r"([0-9]{1,4})(?:\s+(\S+).*)?")
_INDEX = re.compile(r"([0-9]{1,2})\s+([0-9]{1,4}):([0-9]{1,2})(?::([0-9]{1,2}))?")
_FILE_TYPE = re.compile(r"\s+[A-Za-z0-9]+$")


class SheetError(UserError):
    """The sheet cannot be used."""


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
    for line_number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if not (found := _COMMAND.match(line)):
            continue
        remark, command, rest = found[1], (found[2] or "").upper(), found[3].strip()
        try:
            if command == "FILE":
                file = _unquoted(rest if rest.endswith('"') else _FILE_TYPE.sub("", rest[:5000]))
            elif command == "TRACK":
                _add_track(sheet, rest)
            elif command == "INDEX":
                _add_index(sheet, rest, file)
            else:
                owner = sheet.tracks[-1] if sheet.tracks else sheet
                owner.fields.setdefault((remark or command).lower(), _unquoted(rest))
        except SheetError as error:
            raise SheetError(f"Line {line_number}: {error}") from None
    _check_tracks(sheet.tracks)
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
    if index != 1:
        return
    if seconds >= 60:  # too many frames pass, as some programs write hundredths there
        raise SheetError(f"a minute has no second {seconds}")
    track = sheet.tracks[-1]
    if track.start is not None:
        raise SheetError(f"track {track.number} has a second INDEX 01")
    track.file, track.start = file, 60 * minutes + seconds + frames / _FRAMES_A_SECOND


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
