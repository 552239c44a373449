"""Rows of a CSV file, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TextIO

from musrec_desktop.errors import UserError
from musrec_desktop.text import one_line

HEADER_WITHIN_CHARACTERS = 100_000
CELLS_REMEMBERED = 20_000
# A spreadsheet takes a cell that starts with one of these for a formula, unless ' comes first.
FORMULA = re.compile(r"'*[=+\-@]")
_HEADER_WITHIN_ROWS = 50
_MAX_ROW_CHARACTERS = 200_000
_MAX_CACHED_ROW_CHARACTERS = 1000


def csv_rows(
    file: TextIO, delimiter: str, *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, from 1, and its cells."""
    number, room = 0, _MAX_ROW_CHARACTERS

    def lines() -> Iterator[str]:
        nonlocal room
        while line := file.readline(room):
            if not (room := room - len(line)):
                raise csv.Error
            yield line

    try:
        reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            is_short = _MAX_ROW_CHARACTERS - room < _MAX_CACHED_ROW_CHARACTERS
            room = _MAX_ROW_CHARACTERS
            if len(cells) == 1 and cells[0].startswith("```"):  # pasted with its Markdown fence
                cells.clear()
            yield number, list(map(_cached_text if is_short else _text, cells))
    except csv.Error as error:
        raise UserError(f"row {number + 1} has a stray quotation mark or a huge cell") from error


def first_rows(start: str) -> Iterator[tuple[str, int, list[str]]]:
    """Yield each row that might be the header, as (delimiter, row number, cells)."""
    for delimiter in ",;\t|":
        rows = csv_rows(io.StringIO(start, newline=""), delimiter, strict=False)
        for number, cells in islice(rows, _HEADER_WITHIN_ROWS):
            yield delimiter, number, cells


def _text(cell: str) -> str:
    cell = one_line(cell)
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


_cached_text = lru_cache(CELLS_REMEMBERED)(_text)
