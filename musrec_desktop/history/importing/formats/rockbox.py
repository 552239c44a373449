"""The logs of portable players: `.scrobbler.log`, and the `playback.log` of newer Rockbox."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text
from musrec_desktop.history.importing.formats.entries import (
    MAX_MEGABYTES,
    History,
    Song,
    Totals,
    as_name,
    as_seconds,
    as_time,
)

# Time, milliseconds heard, length in milliseconds, and path.
_PLAYBACK_LINE = re.compile(r"(\d{1,12}):(\d{1,12}):(\d{1,12}):(/.+)")
_PLAY_AFTER_MS = 240_000  # or half of the track, as for scrobbling
_UNTAGGED = "<Untagged>"


def is_player_log(start: str) -> bool:
    """Whether a file that starts with this text is one of these logs."""
    lines = (line for line in start.splitlines() if line.strip() and not line.startswith("#"))
    return "#AUDIOSCROBBLER/" in start[:1000] or bool(_PLAYBACK_LINE.match(next(lines, "")))


def read_player_log(path: Path) -> History:
    history, skips = History("Rockbox"), Counter[Song]()
    with open_text(path, megabytes=MAX_MEGABYTES) as file:
        for song, started_at, is_play in _listens(history, file):
            if is_play:
                history.add_scrobble(song, started_at)
            else:
                skips[song] += 1
    for song, count in skips.items():
        history.add_totals(song, Totals(skips=count))
    return history


def _listens(history: History, lines: Iterable[str]) -> Iterator[tuple[Song, int, bool]]:
    """Each row's song, its time, and whether it was played and not skipped."""
    is_utc = False
    for number, line in enumerate(lines, 1):
        line = line.strip("\ufeff\r\n ")
        cells = [cell.strip().replace(_UNTAGGED, "") for cell in line.split("\t")]
        if found := _PLAYBACK_LINE.fullmatch(line):
            time, heard, length = found[1], int(found[2]), int(found[3])
            song = Song(path=found[4], duration=length / 1000)
            is_play = heard >= min(length / 2, _PLAY_AFTER_MS)
        elif len(cells) > 5 and cells[5].upper() in ("L", "S"):
            artist, album, title, _, seconds, mark, time, mbid, *_ = map(as_name, [*cells, "", ""])
            duration = history.parsed(as_seconds, seconds)
            song = Song("", artist, title, album, duration, recording_mbid=mbid)
            is_play = mark.upper() == "L"
        elif line.startswith("#") or not line.strip():
            is_utc = line.upper().startswith("#TZ/UTC") if line[:4].upper() == "#TZ/" else is_utc
            continue
        else:
            raise UserError(f"line {number} is neither a play nor a skip, or is cut short")
        moment = history.parsed(as_time, time)
        yield song, moment if is_utc or not moment else _from_local_time(moment), is_play


def _from_local_time(seconds: int) -> int:
    """A player that knows no time zone logs its clock's time as if that were UTC."""
    return int(datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None).timestamp())
