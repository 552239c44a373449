"""Tags in a CSV file, with the columns artist, title, tag and weight."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TextIO

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text
from musrec_desktop.metadata.csv_rows import (
    CELLS_REMEMBERED,
    FORMULA,
    HEADER_WITHIN_CHARACTERS,
    csv_rows,
    first_rows,
)
from musrec_desktop.metadata.exports import ExportKind
from musrec_desktop.tags.normalising import MAX_TAG_LENGTH
from musrec_desktop.text import fold, shown_path

MAX_CSV_MEGABYTES = 400
ONE_TRACK = "track"  # the scope of the owner's tags and of a file's genres
EVERY_TRACK = "library"  # the scope of a hidden tag
ROW_END = "\r\n"
_WEIGHT = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*%?")
_NEEDS_QUOTES = re.compile('[",\r\n]')


class TagRow(NamedTuple):
    """A row of the file. Only exports have the columns after `weight`: where a tag belongs."""

    artist: str
    title: str
    tag: str
    weight: float
    source: str = ""
    scope: str = ""
    credit: str = ""  # the artist that the tag is filed under, if that is not `artist`
    album: str = ""
    path: str = ""


_REQUIRED = TagRow._fields[:4]


class _Header(NamedTuple):
    delimiter: str
    number: int
    names: list[str]


def _is_tag_csv(_path: Path, text: str) -> bool:
    with suppress(UserError):
        return bool(_find_header(text))
    return False


TAG_CSV = ExportKind("CSV of tags", "utf-8-sig", _is_tag_csv)


def read_tag_csv(path: Path) -> Iterator[TagRow]:
    """The file's rows. A faulty one raises UserError after earlier ones were yielded."""
    with open_text(path, megabytes=MAX_CSV_MEGABYTES) as file:
        try:
            header = _find_header(file.read(HEADER_WITHIN_CHARACTERS))
            file.seek(0)
            yield from _read_body(file, header)
        except UserError as error:
            raise UserError(f"Nothing was imported from {shown_path(path)}: {error}") from error


def write_tag_csv(path: Path, rows: Iterable[bytes]) -> None:
    """Write the file from UTF-8 made by `csv_cells`. Each of `rows` may be many lines."""
    with TAG_CSV.writing(path) as file:
        file.write(",".join(TagRow._fields) + ROW_END)
        file.flush()
        file.buffer.writelines(rows)


def csv_cells(*values: str | float) -> str:
    """Cells of a row, quoted and joined. The csv module would quote millions afresh."""
    return ",".join(map(_cell, values))


def _find_header(text: str) -> _Header:
    for delimiter, number, cells in first_rows(text):
        names = _column_names(cells)
        if {"artist", "tag"} <= set(names):
            for column in _REQUIRED:
                if names.count(column) != 1:
                    raise UserError(f'row {number} needs exactly one column named "{column}"')
            return _Header(delimiter, number, names)
    raise UserError(f"no row names the columns {', '.join(_REQUIRED)}")


def _column_names(cells: list[str]) -> list[str]:
    """The header's names in plain form, so that "Weight (0-100)" and "Tags" pass."""
    return [fold(cell[:100]).partition("(")[0].strip(" :").removesuffix("s") for cell in cells]


def _read_body(file: TextIO, header: _Header) -> Iterator[TagRow]:
    names, width = header.names, len(header.names)
    # Someone's own table may have a column named "source" too.
    columns = TagRow._fields if {"source", "scope"} <= set(names) else _REQUIRED
    pick = itemgetter(*(names.index(name) if name in columns and name in names else width
                        for name in TagRow._fields))  # fmt: skip
    blanks = [""] * (width + 1)
    for number, cells in islice(csv_rows(file, header.delimiter), header.number, None):
        if len(cells) > width and any(cells[width:]):
            raise UserError(f"row {number} has more cells than the header; put its text in quotes")
        artist, title, tag, weight_cell, source, scope, *place = pick(cells + blanks)
        weight, source, scope = _weight(weight_cell[:100]), fold(source[:20]), fold(scope[:20])
        if weight is None and (not any(cells) or _column_names(cells) == names):
            continue
        if not artist and not title and scope != EVERY_TRACK:
            raise UserError(f"row {number} has no artist")
        if not tag:
            raise UserError(f"row {number} has no tag")
        if len(tag) > MAX_TAG_LENGTH:
            raise UserError(f"row {number} has a tag of over {MAX_TAG_LENGTH} characters")
        if weight is None:
            raise UserError(
                f'row {number} has the weight "{weight_cell[:20]}", not a number from 0 to 100'
            )
        yield TagRow(artist, title, tag, weight, source, scope, *place)


@lru_cache(CELLS_REMEMBERED)
def _weight(cell: str) -> float | None:
    cell = fold(cell)
    if _WEIGHT.fullmatch(cell) and (weight := float(cell.rstrip("% ").replace(",", "."))) <= 100:
        return weight
    return None


@lru_cache(CELLS_REMEMBERED)
def _cell(text: str | float) -> str:
    if not isinstance(text, str):
        return f"{text:g}"
    text = f"'{text}" if FORMULA.match(text) else text
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text
