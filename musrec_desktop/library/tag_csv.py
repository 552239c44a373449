"""Tags in a CSV file, with the columns artist, title, tag and weight."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from musrec_desktop.errors import UserError
from musrec_desktop.files import read_text, replacing
from musrec_desktop.library.subjects import Subject
from musrec_desktop.library.tag_cleaning import MAX_TAG_LENGTH
from musrec_desktop.text import fold, one_line, shown_path

MAX_CSV_MEGABYTES = 250
MAX_TAGS_PER_SUBJECT = 2000
_COLUMNS = ("artist", "title", "tag", "weight")
_HEADER_WITHIN = 50  # rows
_NAMES_REMEMBERED = 20_000
_WEIGHT = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*%?")
# A spreadsheet takes a cell that starts with one of these for a formula, unless ' comes first.
_FORMULA = re.compile(r"'*[=+\-@]")


def read_tag_csv(path: Path) -> dict[Subject, dict[str, float]]:
    """Weights by subject and tag. Any fault refuses the whole file, and names the row."""
    text = read_text(path, megabytes=MAX_CSV_MEGABYTES)
    found: dict[Subject, dict[str, float]] = defaultdict(dict)
    try:
        delimiter, header_row, header = _find_header(text)
        for number, cells in islice(_rows(text, delimiter), header_row, None):
            if any(cells) and _column_names(cells) != header:
                subject, tag, weight = _read_row(number, header, cells)
                found[subject][tag] = weight
                if len(found[subject]) > MAX_TAGS_PER_SUBJECT:
                    raise UserError(f"row {number} passes {MAX_TAGS_PER_SUBJECT} tags for one name")
    except UserError as error:
        raise UserError(f"Nothing was imported from {shown_path(path)}: {error}") from error
    return found


def write_tag_csv(path: Path, rows: Iterable[tuple[str, str, str, float]]) -> None:
    guarded, number = lru_cache(_NAMES_REMEMBERED)(_guarded), lru_cache(None)("{:g}".format)
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        writer.writerows(
            (guarded(artist), guarded(title), guarded(tag), number(weight))
            for artist, title, tag, weight in rows
        )


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    file = io.StringIO(text, newline="")
    number = 0
    try:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            yield number, [one_line(cell) for cell in cells]
    except csv.Error as error:
        raise UserError(f"row {number + 1} has a stray quotation mark or a huge cell") from error


def _find_header(text: str) -> tuple[str, int, list[str]]:
    for delimiter in ",;\t|":
        for number, cells in islice(_rows(text[:100_000], delimiter, strict=False), _HEADER_WITHIN):
            header = _column_names(cells)
            if {"artist", "tag"} <= set(header):
                for column in _COLUMNS:
                    if header.count(column) != 1:
                        raise UserError(f'row {number} needs exactly one column named "{column}"')
                return delimiter, number, header
    raise UserError(f"no row names the columns {', '.join(_COLUMNS)}")


def _column_names(cells: list[str]) -> list[str]:
    """Lets "Weight (0-100)" and "Tags" pass."""
    return [fold(cell).partition("(")[0].strip(" :").removesuffix("s") for cell in cells]


def _read_row(number: int, header: list[str], cells: list[str]) -> tuple[Subject, str, float]:
    if any(cells[len(header) :]):
        raise UserError(f"row {number} has more cells than the header; put its text in quotes")
    row = dict(zip(header, cells, strict=False))
    artist, title, tag = (_unguarded(row.get(column, "")) for column in _COLUMNS[:3])
    if not artist and not title:
        raise UserError(f"row {number} has no artist")
    if not tag:
        raise UserError(f"row {number} has no tag")
    if len(tag) > MAX_TAG_LENGTH:
        raise UserError(f"row {number} has a tag of over {MAX_TAG_LENGTH} characters")
    subject = Subject("song" if title else "artist", artist, title)
    return subject, tag, _weight(number, fold(row.get("weight", "")))


def _weight(number: int, cell: str) -> float:
    if _WEIGHT.fullmatch(cell) and (weight := float(cell.rstrip("% ").replace(",", "."))) <= 100:
        return weight
    raise UserError(f'row {number} has the weight "{cell[:20]}", not a number from 0 to 100')


def _guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
