"""Last.fm, through pylast."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import httpx2
import pylast

from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.host import Host, RefusedError, UnavailableError, host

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
        self._credentials, self._host = credentials, host("Last.fm", netloc, SECONDS_APART)
        self._network = pylast.LastFMNetwork(
            credentials.api_key,
            credentials.api_secret,
            credentials.session_key,
            proxy={f"https://{netloc}": _HostTransport(self._host)},
        )
        self._network.ws_server = netloc, "/2.0/"
        self._sign_in = pylast.SessionKeyGenerator(self._network)

    def tags(self, scope: str, artist: str, title: str = "") -> dict[str, float]:
        """Weights by tag for a "song", "album" or "artist". Empty if it has none or is unknown."""
        network = pylast.LastFMNetwork(self._credentials.api_key, proxy=self._network.proxy)
        network.ws_server = self._network.ws_server  # unsigned, so that autocorrect can be added
        target: pylast.Artist | pylast.Album | pylast.Track = network.get_artist(artist)
        if scope != "artist":
            target = (network.get_album if scope == "album" else network.get_track)(artist, title)
        with self._asking():
            return {str(top.item): float(top.weight) for top in target.get_top_tags()}
        return {}

    def check_key(self) -> None:
        self.tags("artist", "Cher")

    def start_sign_in(self) -> str:
        """The page on which the user allows musrec."""
        with self._asking():
            return self._sign_in.get_web_auth_url()
        raise RefusedError(_BAD_KEY)

    def finish_sign_in(self, page: str) -> Credentials:
        with self._asking():
            session_key, username = self._sign_in.get_web_auth_session_key_username(page)
            return replace(self._credentials, session_key=session_key, username=username)
        raise RefusedError(_REFUSALS["15"])

    def now_playing(self, artist: str, title: str, album: str) -> None:
        with suppress(UnavailableError), self._asking():  # never worth a retry
            self._network.update_now_playing(artist, title, album or None)

    def scrobble(self, plays: Sequence[dict[str, Any]]) -> None:
        with self._asking():
            self._network.scrobble_many(list(plays))

    def scrobbled_times(self, first: int, last: int) -> set[int]:
        """When the plays began that Last.fm already holds between these times."""
        with self._asking():
            recent = self._user().get_recent_tracks(
                limit=None, time_from=first - 1, time_to=last + 1
            )
            return {int(play.timestamp) for play in recent if play.timestamp}
        return set()

    def set_loved(self, artist: str, title: str, loved: bool) -> None:
        track = self._network.get_track(artist, title)
        with self._asking():
            (track.love if loved else track.unlove)()

    def taste(self) -> list[tuple[str, str, int, bool]]:
        """The user's top and loved tracks: artist, title, plays and whether it is loved."""
        with self._asking():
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
    def _asking(self) -> Iterator[None]:
        """Turns pylast's many failures into two. "Not found" only leaves the block."""
        try:
            yield
        except pylast.WSError as error:
            if (code := str(error.status)) in _REFUSALS:
                raise RefusedError(_REFUSALS[code]) from None
            if code not in _NOT_FOUND:
                raise self._host.unavailable(f"is busy or down (error {code})") from None
        except pylast.NetworkError as error:
            raise UnavailableError(str(error.underlying_error)) from None
        except (pylast.PyLastError, LookupError, ValueError, TypeError, AttributeError):
            raise self._host.unavailable("sent a reply that makes no sense") from None
        self._host.succeeded()


class _HostTransport(httpx2.BaseTransport):
    """pylast opens a connection for each request, and its rate limit leaks; this does neither."""

    def __init__(self, through: Host) -> None:
        self._host = through

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        body = request.read()
        if b".getTopTags" in body and b"api_sig=" not in body:
            body += b"&autocorrect=1"
        headers = {"Content-Type": request.headers["Content-Type"]}
        return self._host.ask("POST", str(request.url), content=body, headers=headers)
