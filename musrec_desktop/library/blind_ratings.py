"""The owner's ratings in blind tests."""

from collections.abc import Iterable
from typing import NamedTuple

from musrec_desktop.library.database import Library


class Rating(NamedTuple):
    method: str
    rating: int
    knew: bool


def add_ratings(library: Library, ratings: Iterable[Rating]) -> None:
    with library.writing() as db:
        db.conn.executemany("INSERT INTO blind_ratings VALUES (?, ?, ?)", ratings)


def all_ratings(library: Library) -> list[Rating]:
    return [Rating(*row) for row in library.rows("SELECT * FROM blind_ratings")]
