"""Last.fm, through pylast."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx2
import pylast

from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.host import (
    RateLimitedClient,
    RefusedError,
    UnavailableError,
    shared_client,
)

SECONDS_APART = 0.5
_TASTE_TRACKS = 1000
_NOT_FOUND = ("6", "7")
_BAD_KEY = "Last.fm does not accept this API key; check it, or get a new one"
_REFUSALS = {
    "4": _BAD_KEY,
    "9": "Last.fm has ended your sign-in; sign in again",
    "10": _BAD_KEY,
    "13": "Last.fm does not accept this shared secret; check it",
    "14": "You have not yet allowed musrec on Last.fm's page",
    "15": "The request to sign in has expired; start again",
    "17": "Your Last.fm profile is private",
    "26": "Last.fm has suspended this API key; get a new one",
}


class LastFm:
    """No result of pylast's leaves this class, because their repr holds the secret."""

    def __init__(self, credentials: Credentials) -> None:
        netloc = os.environ.get("MUSREC_LASTFM_HOST", "ws.audioscrobbler.com")
        self._credentials = credentials
        self._client = shared_client("Last.fm", netloc, SECONDS_APART)
        self._network = pylast.LastFMNetwork(
            credentials.api_key,
            credentials.api_secret,
            credentials.session_key,
            proxy={f"https://{netloc}": _RateLimitedTransport(self._client)},
        )
        self._network.ws_server = netloc, "/2.0/"
        # pylast has no argument for autocorrect, so it goes in the address, which no signature
        # covers. Look-ups need none.
        self._unsigned = pylast.LastFMNetwork(credentials.api_key, proxy=self._network.proxy)
        self._unsigned.ws_server = netloc, "/2.0/?autocorrect=1"
        self._sign_in = pylast.SessionKeyGenerator(self._network)

    def tags(self, scope: str, artist: str, title: str = "") -> dict[str, float]:
        """Weights by tag for a "song", "album" or "artist". Empty if it has none or is unknown."""
        network = self._unsigned
        target: pylast.Artist | pylast.Album | pylast.Track = network.get_artist(artist)
        if scope != "artist":
            target = (network.get_album if scope == "album" else network.get_track)(artist, title)
        with self._translating_errors():
            return {str(top.item): float(top.weight) for top in target.get_top_tags()}
        return {}

    def check_key(self) -> None:
        self.tags("artist", "Cher")

    def start_sign_in(self) -> str:
        """The page on which the user allows musrec."""
        with self._translating_errors():
            return self._sign_in.get_web_auth_url()
        raise RefusedError(_BAD_KEY)

    def finish_sign_in(self, page: str) -> Credentials:
        with self._translating_errors():
            session_key, username = self._sign_in.get_web_auth_session_key_username(page)
            return replace(self._credentials, session_key=session_key, username=username)
        raise RefusedError(_REFUSALS["15"])

    def now_playing(self, artist: str, title: str, album: str) -> None:
        with suppress(UnavailableError), self._translating_errors():  # never worth a retry
            self._network.update_now_playing(artist, title, album or None)

    def scrobble(self, plays: Sequence[dict[str, Any]]) -> None:
        with self._translating_errors():
            self._network.scrobble_many(list(plays))

    def scrobbled_times(self, first: int, last: int) -> set[int]:
        """When the plays began that Last.fm already holds between these times."""
        with self._translating_errors():
            recent = self._user().get_recent_tracks(
                limit=None, time_from=first - 1, time_to=last + 1
            )
            return {int(play.timestamp) for play in recent if play.timestamp}
        return set()

    def set_loved(self, artist: str, title: str, loved: bool) -> None:
        track = self._network.get_track(artist, title)
        with self._translating_errors():
            (track.love if loved else track.unlove)()

    def taste(self) -> list[tuple[str, str, int, bool]]:
        """The user's top and loved tracks: artist, title, plays and whether it is loved."""
        with self._translating_errors():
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
        return []

    def _user(self) -> pylast.User:
        return self._network.get_user(self._credentials.username)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Raise pylast's errors as RefusedError or UnavailableError, and suppress "not found"."""
        try:
            yield
        except pylast.WSError as error:
            if (code := str(error.status)) in _REFUSALS:
                raise RefusedError(_REFUSALS[code]) from None
            if code not in _NOT_FOUND:
                raise self._client.back_off(f"is busy or down (error {code})") from None
        except pylast.NetworkError as error:
            raise UnavailableError(str(error.underlying_error)) from None
        except (pylast.PyLastError, LookupError, ValueError, TypeError, AttributeError):
            raise self._client.back_off("sent a reply that makes no sense") from None
        self._client.reset_back_off()


class _RateLimitedTransport(httpx2.BaseTransport):
    """Replaces pylast's own, which reconnects for each request and exceeds its rate limit."""

    def __init__(self, client: RateLimitedClient) -> None:
        self._client = client

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {"Content-Type": request.headers["Content-Type"]}
        return self._client.request(
            "POST", str(request.url), content=request.read(), headers=headers
        )
