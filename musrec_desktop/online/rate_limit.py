"""A rate-limited HTTP client for each service."""

import threading
from functools import cache
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any

import httpx2

from musrec_desktop.online.client import UnavailableError

USER_AGENT = f"musrec/{version('musrec_desktop')}"
MAX_REPLY_MEGABYTES = 20
FIRST_BACK_OFF_SECONDS = 2.0
_LONGEST_WAIT_SECONDS = 300.0
CONNECT_SECONDS = 5.0
REPLY_SECONDS = 20.0


class RateLimitedClient:
    """Sends one request at a time over one connection, and backs off after failures."""

    def __init__(self, name: str, seconds_apart: float) -> None:
        self.name, self._seconds_apart = name, seconds_apart
        self._client = httpx2.Client(
            headers={"User-Agent": USER_AGENT},
            timeout=httpx2.Timeout(CONNECT_SECONDS, read=REPLY_SECONDS),
        )
        self._lock = threading.Lock()
        self._next_at = 0.0
        self._failures = 0

    def request(self, method: str, url: str, **content: Any) -> httpx2.Response:
        """Wait for the rate limit, then send. Raises UnavailableError for 429 and 5xx only."""
        with self._lock:
            sleep(max(0, self._next_at - monotonic()))
            self._delay_next(self._seconds_apart)
            try:
                with self._client.stream(method, url, **content) as reply:
                    body = self._read(reply)
            except httpx2.HTTPError as error:
                raise self.back_off("could not be reached") from error
            too_many = reply.status_code == httpx2.codes.TOO_MANY_REQUESTS
            if too_many or reply.headers.get("X-RateLimit-Remaining") == "0":
                headers = reply.headers
                asked = headers.get("X-RateLimit-Reset-In") or headers.get("Retry-After", "")
                self._delay_next(float(asked) if asked.isdecimal() else 0)
            if too_many or reply.is_server_error:
                raise self.back_off(f"is busy or down (HTTP {reply.status_code})")
            return httpx2.Response(reply.status_code, content=body)

    def back_off(self, how: str) -> UnavailableError:
        """Double the wait before the next request, and return the error to raise."""
        self._delay_next(FIRST_BACK_OFF_SECONDS * 2 ** min(self._failures, 10))
        self._failures += 1
        return UnavailableError(f"{self.name} {how}")

    def reset_back_off(self) -> None:
        self._failures = 0

    def _delay_next(self, seconds: float) -> None:
        self._next_at = max(self._next_at, monotonic() + min(seconds, _LONGEST_WAIT_SECONDS))

    def _read(self, reply: httpx2.Response) -> bytes:
        body, deadline = bytearray(), monotonic() + 3 * REPLY_SECONDS
        for chunk in reply.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_MEGABYTES * 1e6 or monotonic() > deadline:
                raise self.back_off(f"sent an endless reply, or one over {MAX_REPLY_MEGABYTES} MB")
        return bytes(body)


@cache
def shared_client(name: str, netloc: str, seconds_apart: float) -> RateLimitedClient:
    """One client for each address, so that all its callers share one rate limit."""
    return RateLimitedClient(name, seconds_apart)
