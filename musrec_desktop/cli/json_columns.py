"""A JSON object for each of many tracks, made by column so that no value is encoded twice."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence

from musrec_desktop.arrays import Ints, joined_rows
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.catalogue import Catalogue

Column = tuple[Sequence[object], Ints]  # the different values, and each row's place among them


def json_columns(catalogue: Catalogue, rows: Ints, names: Iterable[str]) -> dict[str, Column]:
    """The JSON columns for these rows, of those named fields that JSON has."""
    columns: dict[str, Column] = {}
    for name in names:
        if convert := FIELDS[name].json:
            values, places = catalogue.distinct(name, rows)
            columns[FIELDS[name].json_key or FIELDS[name].key] = list(map(convert, values)), places
    return columns


def print_json_columns(columns: Mapping[str, Column]) -> None:
    parts: list[tuple[list[str], Ints]] = []
    for key, (values, places) in columns.items():
        before = f"{', ' if parts else '{'}{json.dumps(key)}: "
        parts.append(([before + text for text in _encoded(values)], places))
    sys.stdout.writelines(joined_rows(*parts, end="}\n"))


def _encoded(values: Sequence[object]) -> Iterable[str]:
    """Each value as JSON. One call is far quicker than many, but would cut up a list."""
    if list in set(map(type, values)):
        return map(json.dumps, values)
    return json.dumps(values, separators=("\n", ":"))[1:-1].split("\n")
