"""Scrobbles in CSV. Last.fm has no export of its own, and each tool names its columns its way."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text
from musrec_desktop.history.importing.formats.entries import (
    MAX_MEGABYTES,
    MAX_ROWS,
    History,
    Song,
    Totals,
    as_count,
    as_name,
)
from musrec_desktop.history.importing.formats.times import is_time, read_times
from musrec_desktop.metadata.csv_rows import HEADER_WITHIN_CHARACTERS, csv_rows, first_rows
from musrec_desktop.text import fold

UNKNOWN_FORMAT = (
    "it is not the library of iTunes, Music, MusicBee, Rhythmbox, Strawberry or Clementine, an "
    "export of ListenBrainz, a log of Rockbox, or a table with columns for artist, track and date"
)
# Of several names for a column, the first that the file has counts.
_NAMES = {
    "artist": ("artist", "artistname"),
    "title": ("track", "trackname", "title", "tracktitle", "song", "name"),
    "album": ("album", "albumname", "albumtitle", "releasename"),
    "time": (
        "uts", "timestamp", "unixtime", "listenedat", "playedat", "utctime", "datetime", "date",
        "time",
    ),
    "clock": ("time",),  # if it stands apart from the date
    "plays": ("playcount", "plays", "scrobbles"),
    "loved": ("loved",),
}  # fmt: skip
_WITHOUT_HEADER = {"artist": 0, "album": 1, "title": 2, "time": 3}
_NAME_OF_LOVES = re.compile(r"love(d|s|[^a-z]|track|song)", re.IGNORECASE)
_YES = {"1", "true", "yes", "y", "x"}


class _Layout(NamedTuple):
    delimiter: str
    first_row: int  # of data, from 0
    columns: dict[str, int]
    header: list[str]


def read_scrobble_csv(path: Path) -> History:
    history = History("Last.fm")
    songs: dict[Song, Song] = {}
    rows: list[tuple[Song, str, str]] = []
    times: dict[int, str] = {}
    with open_text(path, megabytes=MAX_MEGABYTES) as file:
        layout = _layout(file.read(HEADER_WITHIN_CHARACTERS))
        file.seek(0)
        for number, cells in islice(csv_rows(file, layout.delimiter), layout.first_row, None):
            if not any(cells) or cells == layout.header:
                continue
            artist, title, album, time, clock, plays, loved = _picked(layout, number, cells)
            song = Song(artist=as_name(artist), title=as_name(title), album=as_name(album))
            rows.append((songs.setdefault(song, song), plays, loved))
            times[number] = f"{time} {clock}" if time and clock else time
            if len(rows) > MAX_ROWS:
                raise UserError(f"it is over the limit of {MAX_ROWS:,} rows")
    # A list of loved tracks differs from one of scrobbles only in its name and in having no albums.
    all_loved = bool(_NAME_OF_LOVES.match(path.name)) and "album" not in layout.columns
    that_day = Counter[tuple[Song, int]]()
    for number, moment, (song, plays, loved) in zip(times, read_times(times), rows, strict=True):
        if all_loved or loved.lower() in _YES:
            history.add_totals(song, Totals(loved=True, loved_at=moment * all_loved))
        if "plays" in layout.columns:
            history.add_totals(song, Totals(plays=_count(number, plays), last_played=moment))
        elif times[number] and not all_loved:  # the track that is playing now has no time
            if moment and not moment % 86_400:  # a day without a time may hold several plays
                that_day[song, moment] += 1
                moment += that_day[song, moment] - 1
            history.add_scrobble(song, moment)
    return history


def _layout(start: str) -> _Layout:
    rows = list(first_rows(start))
    for delimiter, number, cells in rows:
        names = [re.sub(r"[#(].*|[^a-z]", "", fold(cell[:100])) for cell in cells]
        columns = {
            column: names.index(found)
            for column, known in _NAMES.items()
            if (found := next(filter(names.__contains__, known), None))
        }
        if {"artist", "title"} <= columns.keys() and columns.keys() & {"time", "plays", "loved"}:
            if "clock" in columns and names[columns["time"]] != "date":
                del columns["clock"]
            return _Layout(delimiter, number, columns, cells)
    for delimiter, number, cells in rows:
        if len(cells) > 3 and not any(cells[4:]) and is_time(cells[3]):
            return _Layout(delimiter, number - 1, _WITHOUT_HEADER, [])
    raise UserError(UNKNOWN_FORMAT)


def _picked(layout: _Layout, number: int, cells: list[str]) -> list[str]:
    """The row's cells in the order of _NAMES."""
    columns, width = layout.columns, len(layout.header) or len(_WITHOUT_HEADER)
    if any(cells[width:]):
        raise UserError(f"row {number} has more cells than the others; put its text in quotes")
    if len(cells) <= columns["title"] or len(cells) <= columns["artist"]:
        raise UserError(f"row {number} has no artist or no track")
    cells = cells + [""] * (width + 1 - len(cells))
    return [cells[columns.get(name, width)] for name in _NAMES]


def _count(number: int, text: str) -> int:
    try:
        return as_count(re.sub(r"[,. ](?=\d{3}\b)", "", text))
    except ValueError as error:
        raise UserError(f'row {number} has "{text[:40]}", which is no count of plays') from error
