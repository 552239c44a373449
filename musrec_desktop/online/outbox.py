"""Plays and loves waiting for a service. Each joins in the transaction that records it."""

import json
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import is_somebody
from musrec_desktop.online.guessed_names import guessed_fields
from musrec_desktop.online.musicbrainz_ids import musicbrainz_ids

SCROBBLING = "scrobbling"  # a setting: for each service that is scrobbled to, the user's name
_SHORTEST_SCROBBLE_SECONDS = 30
_REFUSAL_SHOWN_SECONDS = 30 * 86_400

Action = Literal["scrobble", "love", "unlove"]


class Message(NamedTuple):
    action: Action
    track_id: int | None
    artist: str
    title: str
    album: str
    album_artist: str
    recording_mbid: str
    duration: int
    started_at: int = 0
    chosen: bool = True
    maybe_sent: bool = False
    refusal: str = ""  # why the service will never take it
    id: int | None = None


_COLUMNS = ", ".join(Message._fields)


def message_for(library: Library, action: Action, track: Track) -> Message | None:
    """What to send for a track, or None if it is too short or has no artist."""
    too_short = action == "scrobble" and track.duration <= _SHORTEST_SCROBBLE_SECONDS
    if too_short or not is_somebody(main_artist(track)):
        return None
    names = track.first_artist, track.title, track.album, track.first_album_artist
    mbid = musicbrainz_ids(library, track.id).recording
    return Message(action, track.id, *names, mbid, round(track.duration))


def post(
    library: Library, action: Action, track: Track, *, started_at: int = 0, chosen: bool = True
) -> None:
    services = library.setting(SCROBBLING)
    if services and (message := message_for(library, action, track)):
        message = message._replace(started_at=started_at, chosen=chosen)
        with library.writing() as db:
            db.conn.executemany(
                f"INSERT INTO outbox (service, {_COLUMNS}) VALUES (?{', ?' * len(message)})",
                [(service, *message) for service in services],
            )


def without_guesses(library: Library, message: Message) -> Message | None:
    """The message without a guessed album; None if its artist or title is a guess.

    Raises OSError as `guessed_fields` does.
    """
    guessed = set() if message.track_id is None else guessed_fields(library, message.track_id)
    if guessed - {"album"}:
        return None
    return message._replace(album="") if guessed else message


def waiting(library: Library, service: str) -> list[Message]:
    return _select(library, "service = ? AND refusal = ''", service)


def due(library: Library, service: str) -> list[Message]:
    return _select(library, "service = ? AND refusal = '' AND retry_at <= ?", service, time.time())


def refused(library: Library, service: str) -> list[Message]:
    return _select(library, "service = ? AND refusal != '' AND retry_at > ?", service, time.time())


def mark_sending(library: Library, messages: Sequence[Message]) -> None:
    _change(library, "UPDATE outbox SET maybe_sent = 1", messages)


def postpone(library: Library, message: Message, seconds: int) -> None:
    statement = "UPDATE outbox SET maybe_sent = 0, retry_at = ?"
    _change(library, statement, [message], int(time.time()) + seconds)


def mark_refused(library: Library, message: Message, reason: str) -> None:
    """Keep a refused message for a month, until `retry_at`, so that the user can see it."""
    now = int(time.time())
    with library.writing() as db:
        db.execute("DELETE FROM outbox WHERE refusal != '' AND retry_at <= ?", [now])
        statement = "UPDATE outbox SET refusal = ?, retry_at = ?"
        _change(library, statement, [message], reason, now + _REFUSAL_SHOWN_SECONDS)


def remove(library: Library, messages: Sequence[Message]) -> None:
    _change(library, "DELETE FROM outbox", messages)


def _select(library: Library, condition: str, *parameters: object) -> list[Message]:
    query = f"SELECT {_COLUMNS} FROM outbox WHERE {condition} ORDER BY id"
    return list(map(Message._make, library.rows(query, parameters)))


def _change(
    library: Library, statement: str, messages: Sequence[Message], *parameters: object
) -> None:
    if messages:
        with library.writing() as db:
            db.execute(
                f"{statement} WHERE id {IN_IDS}",
                [*parameters, json.dumps([message.id for message in messages])],
            )
