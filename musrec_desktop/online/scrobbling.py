"""Sending plays and loves to a service, and learning the user's taste from it."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import platformdirs

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.names import song_name
from musrec_desktop.online import outbox
from musrec_desktop.online.client import (
    Ignored,
    RefusedError,
    RejectedError,
    SignedOutError,
    UnavailableError,
)
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials
from musrec_desktop.online.outbox import SCROBBLING, Message
from musrec_desktop.online.services import ScrobblingService, Service
from musrec_desktop.text import counted

_PLAYS_A_REQUEST = 50
_TASTE_READ_AT = "lastfm taste read at"
_TASTE_FRESH_SECONDS = 7 * 86_400


@dataclass
class Delivery:
    sent: int = 0
    refused: list[Message] = field(default_factory=list)
    postponed: list[str] = field(default_factory=list)  # the reason for each


def refusal_text(service: Service, refused: list[Message]) -> str:
    """A sentence on the refused messages, which names the last."""
    last = refused[-1]
    kind = "play" if last.action == "scrobble" else "love"
    others = f", nor {counted(len(refused) - 1, 'other')}" if len(refused) > 1 else ""
    return (
        f"{service.title} did not take the {kind} of {last.artist} - {last.title} "
        f"({last.refusal}){others}."
    )


class Scrobbler:
    """Sends plays and loves to a service that the user has agreed to scrobble to."""

    def __init__(self, library: Library, service: ScrobblingService) -> None:
        self._library, self._service = library, service
        credentials = load_credentials(service.name)
        if not credentials.session_key:
            raise RefusedError(f"Sign in to {service.title} again; until then, your plays wait")
        self._client = service.make_scrobbler(credentials)

    def now_playing(self, track: Track) -> None:
        """Tell the service what is playing. A failure is ignored."""
        with suppress(UnavailableError, RejectedError, OSError), self._noticing_sign_out():
            play = outbox.message_for(self._library, "scrobble", track)
            if play := play and outbox.without_guesses(self._library, play):
                self._client.now_playing(play)

    def send_outbox(self) -> Delivery:
        """Send what is due. A failure leaves the rest for next time."""
        from filelock import FileLock  # it would slow every start

        # The window, `serve` and `scrobble` may all be sending, and must not repeat each other.
        lock = FileLock(platformdirs.user_state_path("musrec") / f"{self._service.name}.lock")
        with lock, self._noticing_sign_out():
            delivery, messages = Delivery(), list(self._sendable())
            plays = [message for message in messages if message.action == "scrobble"]
            for start in range(0, len(plays), _PLAYS_A_REQUEST):
                self._send(self._not_yet_arrived(plays[start : start + _PLAYS_A_REQUEST]), delivery)
            for love in (message for message in messages if message.action != "scrobble"):
                self._send([love], delivery)
        return delivery

    def refresh_taste(self) -> None:
        if time.time() - self._library.setting(_TASTE_READ_AT, 0) > _TASTE_FRESH_SECONDS:
            with suppress(RefusedError):  # a private profile can still be scrobbled to
                if (taste := self._client.taste()) is None:
                    return
                store_lastfm_history(self._library, taste)
            self._library.set_setting(_TASTE_READ_AT, int(time.time()))

    def _sendable(self) -> Iterator[Message]:
        for message in outbox.due(self._library, self._service.name):
            with suppress(OSError):  # it waits until its file can tell
                if sendable := outbox.without_guesses(self._library, message):
                    yield sendable
                else:
                    outbox.remove(self._library, [message])

    def _not_yet_arrived(self, plays: list[Message]) -> list[Message]:
        """The plays that the service lacks. It may have taken some whose reply was lost."""
        unsure = [play for play in plays if play.maybe_sent]
        times = self._client.already_scrobbled(unsure) if unsure else set()
        arrived = [play for play in unsure if play.started_at in times]
        outbox.remove(self._library, arrived)
        return [play for play in plays if play not in arrived]

    def _send(self, messages: list[Message], delivery: Delivery) -> None:
        """Send a batch of plays, or one love, and store the outcome."""
        if not messages or self._service.name not in self._library.setting(SCROBBLING, {}):
            return  # the user may have signed out meanwhile
        outbox.mark_sending(self._library, messages)
        outcomes: list[Ignored | None] = [None]
        try:
            if messages[0].action == "scrobble":
                outcomes = self._client.scrobble(messages)
            else:
                self._client.set_loved(messages[0])
        except RejectedError as error:
            if half := len(messages) // 2:  # one bad play spoils a whole batch
                self._send(messages[:half], delivery)
                self._send(messages[half:], delivery)
                return
            outcomes = [Ignored(str(error))]
        with self._library.writing():
            for message, ignored in zip(messages, outcomes, strict=True):
                self._settle(message, ignored, delivery)

    def _settle(self, message: Message, ignored: Ignored | None, delivery: Delivery) -> None:
        if not ignored:
            outbox.remove(self._library, [message])
            delivery.sent += 1
        elif ignored.retry_in:
            outbox.postpone(self._library, message, ignored.retry_in)
            delivery.postponed.append(ignored.reason)
        else:
            outbox.mark_refused(self._library, message, ignored.reason)
            delivery.refused.append(message._replace(refusal=ignored.reason))

    @contextmanager
    def _noticing_sign_out(self) -> Iterator[None]:
        """Forget a session that the service has ended, so that Settings shows it."""
        try:
            yield
        except SignedOutError:
            forget_session(self._service)
            raise


def sign_in(library: Library, service: Service, credentials: Credentials) -> None:
    save_credentials(service.name, credentials)
    with library.writing():
        users = library.setting(SCROBBLING, {})
        library.set_setting(SCROBBLING, users | {service.name: credentials.username})
        library.set_setting(_TASTE_READ_AT, 0)


def forget_session(service: Service) -> None:
    stored = load_credentials(service.name)
    if stored.session_key:
        save_credentials(service.name, replace(stored, session_key="", username=""))


def store_lastfm_history(library: Library, songs: Iterable[tuple[str, str, int, bool]]) -> None:
    """Store each song's artist, title, plays and love from the user's Last.fm profile."""
    rows = [
        (name, plays, loved)
        for artist, title, plays, loved in songs
        if (name := song_name(artist, title))
    ]
    with library.writing() as db:
        db.execute("DELETE FROM outside_taste")
        db.conn.executemany("INSERT INTO outside_taste VALUES (?, ?, ?)", rows)


def lastfm_history(library: Library) -> list[tuple[str, int, bool]]:
    """Each song of the user's Last.fm profile: its name, plays, and whether it is loved."""
    return library.rows(
        "SELECT subject, sum(plays), max(loved) FROM outside_taste GROUP BY subject"
    ).fetchall()
