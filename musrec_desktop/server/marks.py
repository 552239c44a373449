"""What only apps use: stars and ratings of albums and artists, bookmarks, and the shared queue."""

import json
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from musrec_desktop.library.database import Library


class Mark(NamedTuple):
    starred_at: int  # seconds since 1970; 0 if it has no star
    rating: int  # from 1 to 5; 0 for none


class Bookmark(NamedTuple):
    track_id: int
    position_ms: int
    comment: str
    changed_at: int


class SharedQueue(NamedTuple):
    """The queue that one app saved, for any to carry on with."""

    track_ids: Sequence[int] = ()
    current: int = 0  # an index into `track_ids`
    position_ms: int = 0
    changed_at: int = 0
    changed_by: str = ""


class MarkKey(NamedTuple):
    """What a mark is stored under. The track finds the group once a new name changes its id."""

    group_id: str
    track_id: int  # 0 for none

    def __str__(self) -> str:
        return f"{self.group_id} {self.track_id}" if self.track_id else self.group_id


def all_marks(library: Library) -> dict[MarkKey, Mark]:
    return {
        MarkKey(group_id, int(track_id or 0)): Mark(*rest)
        for key, *rest in library.rows("SELECT * FROM group_marks")
        for group_id, _, track_id in [key.partition(" ")]
    }


def set_starred(library: Library, keys: Iterable[MarkKey], *, starred: bool) -> None:
    _set_marks(library, keys, "starred_at", int(time.time()) if starred else 0)


def set_rating(library: Library, keys: Iterable[MarkKey], rating: int) -> None:
    _set_marks(library, keys, "rating", rating)


def _set_marks(library: Library, keys: Iterable[MarkKey], column: str, value: int) -> None:
    with library.writing() as db:
        db.conn.executemany(
            f"INSERT INTO group_marks (id, {column}) VALUES (?1, ?2) "
            f"ON CONFLICT DO UPDATE SET {column} = ?2",
            [(str(key), value) for key in keys],
        )


def all_bookmarks(library: Library) -> list[Bookmark]:
    return [Bookmark(*row) for row in library.rows("SELECT * FROM bookmarks ORDER BY changed_at")]


def save_bookmark(library: Library, bookmark: Bookmark) -> None:
    with library.writing() as db:
        db.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", bookmark)


def delete_bookmarks(library: Library, track_ids: Sequence[int]) -> None:
    with library.writing() as db:
        db.conn.executemany("DELETE FROM bookmarks WHERE track_id = ?", zip(track_ids))


def shared_queue(library: Library) -> SharedQueue:
    row = library.rows("SELECT * FROM shared_queue").fetchone()
    return SharedQueue(json.loads(row[0]), *row[1:]) if row else SharedQueue()


def save_shared_queue(library: Library, queue: SharedQueue) -> None:
    with library.writing() as db:
        db.execute("DELETE FROM shared_queue")
        values = [json.dumps(queue.track_ids), *queue[1:]]
        db.execute("INSERT INTO shared_queue VALUES (?, ?, ?, ?, ?)", values)
