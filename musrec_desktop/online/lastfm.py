"""Last.fm, through pylast."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar
from xml.etree import ElementTree

import httpx2
import pylast

from musrec_desktop.metadata.names import plain_title
from musrec_desktop.metadata.record import without_disc
from musrec_desktop.online.client import (
    Ignored,
    Lookup,
    Matches,
    RefusedError,
    RejectedError,
    SignedOutError,
    Subject,
    UnavailableError,
    Weights,
)
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.outbox import Message
from musrec_desktop.online.rate_limit import RateLimitedClient, shared_client

Key = TypeVar("Key")

SECONDS_APART = 0.5
_TASTE_TRACKS = 1000
_SIMILAR_ASKED_FOR = 100
_OLDEST_SECONDS = 14 * 86_400  # Last.fm says yes to older plays, and drops them
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d\u2010", "''\"\"-")
_NOT_FOUND_OR_INVALID = ("6", "7")
_SIGNED_OUT = "9"
_BAD_KEY = "Last.fm does not accept this API key; check it, or get a new one"
_REFUSALS = {
    "4": _BAD_KEY,
    "10": _BAD_KEY,
    "13": "Last.fm does not accept this shared secret; check it",
    "14": "You have not yet allowed musrec on Last.fm's page",
    "15": "The request to sign in has expired; start again",
    "17": "Your Last.fm profile is private",
    "26": "Last.fm has suspended this API key; get a new one",
}
_TOO_OLD = Ignored("it was played over 14 days ago")
_IGNORED = {
    "0": None,
    "1": Ignored("it ignores this artist"),
    "2": Ignored("it ignores this title"),
    "3": _TOO_OLD,
    "4": Ignored("its time is in the future", retry_in=3600),
    "5": Ignored("the daily limit is reached", retry_in=6 * 3600),
}


class LastFm:
    """The client for Last.fm. It lets no result of pylast's out, as their repr holds the secret."""

    batch_size = 1

    def __init__(self, credentials: Credentials) -> None:
        if not credentials.api_key:
            raise RefusedError("Last.fm needs an API key, and none has been entered")
        netloc = os.environ.get("MUSREC_LASTFM_HOST", "ws.audioscrobbler.com")
        self._credentials = credentials
        self._client = shared_client("Last.fm", netloc, SECONDS_APART)
        self._transport = _RateLimitedTransport(self._client)
        self._network = pylast.LastFMNetwork(
            credentials.api_key,
            credentials.api_secret,
            credentials.session_key,
            proxy={f"https://{netloc}": self._transport},
        )
        self._network.ws_server = netloc, "/2.0/"
        # pylast has no argument for autocorrect, so it goes in the address, which no signature
        # covers. Look-ups need none.
        self._unsigned = pylast.LastFMNetwork(credentials.api_key, proxy=self._network.proxy)
        self._unsigned.ws_server = netloc, "/2.0/?autocorrect=1"
        self._sign_in = pylast.SessionKeyGenerator(self._network)

    def check_key(self) -> None:
        self.tags([Lookup(Subject("artist", "Cher"), [])])

    def tags(self, lookups: Sequence[Lookup]) -> dict[Subject, Weights]:
        def read(entity: Any) -> Weights:
            return {str(top.item): float(top.weight) for top in entity.get_top_tags()}

        return {subject: self._first_answer(subject, read) for subject in self.identify(lookups)}

    def identify(self, lookups: Sequence[Lookup]) -> dict[Subject, str]:
        """Last.fm has one page for all artists of a name, so it cannot tell namesakes apart."""
        return {lookup.subject: "" for lookup in lookups if not lookup.is_name_shared}

    def similar(self, subject: Subject, identifier: str) -> Matches:
        def names(item: Any) -> tuple[str, str]:
            return (str(item.artist), str(item.title)) if subject.title else (str(item), "")

        def read(entity: Any) -> Matches:
            return {
                names(item): float(match) for item, match in entity.get_similar(_SIMILAR_ASKED_FOR)
            }

        return self._first_answer(subject, read)

    def start_sign_in(self) -> str:
        with suppress(RejectedError), self._translating_errors():
            return self._sign_in.get_web_auth_url()
        raise RefusedError(_BAD_KEY)

    def finish_sign_in(self, page: str) -> Credentials:
        with suppress(RejectedError), self._translating_errors():
            session_key, username = self._sign_in.get_web_auth_session_key_username(page)
            return replace(self._credentials, session_key=session_key, username=username)
        raise RefusedError(_REFUSALS["15"])

    def now_playing(self, play: Message) -> None:
        with self._translating_errors():
            self._network.update_now_playing(**_names(play))

    def already_scrobbled(self, plays: Sequence[Message]) -> set[int]:
        times = [play.started_at for play in plays]
        with suppress(RejectedError), self._translating_errors():
            recent = self._user().get_recent_tracks(
                limit=None, time_from=min(times) - 1, time_to=max(times) + 1
            )
            return {int(play.timestamp) for play in recent if play.timestamp}
        return set()

    def scrobble(self, plays: Sequence[Message]) -> list[Ignored | None]:
        recent = [play for play in plays if play.started_at >= time.time() - _OLDEST_SECONDS]
        outcomes = dict(zip(recent, self._scrobble(recent) if recent else [], strict=True))
        return [outcomes.get(play, _TOO_OLD) for play in plays]

    def set_loved(self, love: Message) -> None:
        track = self._network.get_track(love.artist, love.title)
        with self._translating_errors():
            (track.love if love.action == "love" else track.unlove)()

    def taste(self) -> list[tuple[str, str, int, bool]] | None:
        with suppress(RejectedError), self._translating_errors():
            top = [
                (entry.item, int(entry.weight), False)
                for entry in self._user().get_top_tracks(limit=_TASTE_TRACKS)
            ]
            loved = [
                (entry.track, 0, True)
                for entry in self._user().get_loved_tracks(limit=_TASTE_TRACKS)
            ]
            return [
                (str(track.artist), str(track.title), plays, love)
                for track, plays, love in top + loved
            ]
        return None

    def _first_answer(
        self, subject: Subject, read: Callable[[Any], Mapping[Key, float]]
    ) -> Mapping[Key, float]:
        getters: dict[str, Callable[[str, str], Any]] = {
            "artist": lambda artist, _: self._unsigned.get_artist(artist),
            "album": self._unsigned.get_album,
            "song": self._unsigned.get_track,
        }
        for names in _spellings(subject.artist, subject.title):
            with suppress(RejectedError), self._translating_errors():
                if answer := read(getters[subject.scope](*names)):
                    return answer
        return {}

    def _scrobble(self, plays: list[Message]) -> list[Ignored | None]:
        entries = [
            _names(play) | {"timestamp": play.started_at, "chosen_by_user": int(play.chosen)}
            for play in plays
        ]
        with self._translating_errors():
            self._network.scrobble_many(entries)
            reply = ElementTree.fromstring(self._transport.last_reply)  # pylast discards it
            codes = [element.get("code", "0") for element in reply.iter("ignoredMessage")]
            return [
                _IGNORED.get(code, Ignored(f"it gave code {code}"))
                for code, _ in zip(codes or ["0"] * len(plays), plays, strict=True)
            ]

    def _user(self) -> pylast.User:
        return self._network.get_user(self._credentials.username)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Raise pylast's errors as ours. RejectedError also stands for "not found"."""
        try:
            yield
        except pylast.WSError as error:
            if (code := str(error.status)) == _SIGNED_OUT:
                raise SignedOutError("Last.fm has ended your sign-in; sign in again") from None
            if code in _REFUSALS:
                raise RefusedError(_REFUSALS[code]) from None
            if code not in _NOT_FOUND_OR_INVALID:
                raise self._client.back_off(f"is busy or down (error {code})") from None
            self._client.reset_back_off()
            raise RejectedError(f"it is invalid: error {code}") from None
        except pylast.NetworkError as error:
            raise UnavailableError(str(error.underlying_error)) from None
        except (pylast.PyLastError, LookupError, ValueError, TypeError, AttributeError):
            raise self._client.back_off("sent a reply that makes no sense") from None
        self._client.reset_back_off()


def _spellings(artist: str, title: str) -> list[tuple[str, str]]:
    """The artist and title as written, and then as Last.fm is likelier to know them.

    Some of its methods decode names twice, which turns "+" into a space and may find somebody
    else. So "+" is first sent encoded, which the other methods simply do not find.
    """
    straight = artist.translate(_STRAIGHT), title.translate(_STRAIGHT)
    plain = straight[0], plain_title(without_disc(straight[1]))
    curly = plain[0].replace("'", "\u2019"), plain[1].replace("'", "\u2019")
    spellings = [
        (artist.replace("+", plus), title.replace("+", plus))
        for artist, title in [(artist, title), straight, plain, curly]
        for plus in ("%2B", "+")
    ]
    return list(dict.fromkeys(spellings))


def _names(play: Message) -> dict[str, Any]:
    album_artist = play.album_artist if play.album and play.album_artist != play.artist else ""
    return {
        "artist": play.artist,
        "title": play.title,
        "album": play.album or None,
        "album_artist": album_artist or None,
        "duration": play.duration or None,
    }


class _RateLimitedTransport(httpx2.BaseTransport):
    """pylast's transport, replaced since it reconnects each time and exceeds the limit."""

    def __init__(self, client: RateLimitedClient) -> None:
        self._client = client
        self.last_reply = b""

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {"Content-Type": request.headers["Content-Type"]}
        reply = self._client.request(
            "POST", str(request.url), content=request.read(), headers=headers
        )
        self.last_reply = reply.content
        return reply
