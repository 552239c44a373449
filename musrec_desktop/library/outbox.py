"""Plays and loves waiting for Last.fm. Each joins in the transaction that records it."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import is_somebody

SIGNED_IN = "lastfm user"  # a setting: the user's name, while they want to scrobble
_SHORTEST_SCROBBLE_SECONDS = 30

Action = Literal["scrobble", "love", "unlove"]


class Message(NamedTuple):
    id: int
    action: Action
    artist: str
    title: str
    album: str
    duration: int
    started_at: int
    chosen: bool
    maybe_sent: bool


_COLUMNS = ", ".join(Message._fields)


def post(
    library: Library, action: Action, track: Track, *, started_at: int = 0, chosen: bool = True
) -> None:
    too_short = action == "scrobble" and track.duration <= _SHORTEST_SCROBBLE_SECONDS
    if library.setting(SIGNED_IN) and is_somebody(main_artist(track)) and not too_short:
        with library.writing() as db:
            db.execute(
                f"INSERT INTO outbox ({_COLUMNS}) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
                [
                    action,
                    track.first_artist,
                    track.title,
                    track.album,
                    round(track.duration),
                    started_at,
                    chosen,
                ],
            )


def waiting(library: Library) -> list[Message]:
    return [Message(*row) for row in library.rows(f"SELECT {_COLUMNS} FROM outbox ORDER BY id")]


def mark_sending(library: Library, messages: Sequence[Message]) -> None:
    _change(library, "UPDATE outbox SET maybe_sent = 1", messages)


def remove(library: Library, messages: Sequence[Message]) -> None:
    _change(library, "DELETE FROM outbox", messages)


def _change(library: Library, statement: str, messages: Sequence[Message]) -> None:
    with library.writing() as db:
        db.execute(
            f"{statement} WHERE id IN (SELECT value FROM json_each(?))",
            [json.dumps([message.id for message in messages])],
        )
