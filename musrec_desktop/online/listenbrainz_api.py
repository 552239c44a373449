"""Requests to ListenBrainz's two hosts."""

import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

import httpx2

from musrec_desktop.online.client import (
    RefusedError,
    RejectedError,
    SignedOutError,
)
from musrec_desktop.online.contact import HEADER_WORD, check_contact, contact_address
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.rate_limit import USER_AGENT, shared_client
from musrec_desktop.text import one_line

Parsed = TypeVar("Parsed")

SECONDS_APART = 1.0
_MAIN_HOST = "api.listenbrainz.org"
_LABS_HOST = "labs.api.listenbrainz.org"
_NO_CONTACT = (
    "Nothing is sent to ListenBrainz until you give it the contact address that it requires; "
    "enter one in Settings, or add --contact ADDRESS to the command"
)


class Api:
    def __init__(self, credentials: Credentials) -> None:
        check_contact(credentials.contact)
        if credentials.session_key and not re.fullmatch(HEADER_WORD, credentials.session_key):
            raise RefusedError("That is not a ListenBrainz token; copy it again")
        self._contact = contact_address(credentials)
        if not self._contact:  # it may block the user's IP address for a request without one
            raise RefusedError(_NO_CONTACT)
        self._token = credentials.session_key

    def labs(self, name: str, inputs: list[Any], parse: Callable[[Any], Parsed]) -> Parsed:
        return self._request(_LABS_HOST, f"/{name}/json", parse, json=inputs)

    def public(self, path: str, parse: Callable[[Any], Parsed], **content: Any) -> Parsed:
        """Ask without the token, so that look-ups are not tied to the user's account."""
        return self._request(_MAIN_HOST, f"/1/{path}", parse, **content)

    def as_user(self, path: str, parse: Callable[[Any], Parsed], **content: Any) -> Parsed:
        return self._request(_MAIN_HOST, f"/1/{path}", parse, signed=True, **content)

    def _request(
        self,
        netloc: str,
        path: str,
        parse: Callable[[Any], Parsed],
        *,
        signed: bool = False,
        **content: Any,
    ) -> Parsed:
        """The parsed reply to a POST if there is `json`, or else to a GET."""
        netloc = os.environ.get("MUSREC_LISTENBRAINZ_HOST", netloc)
        client = shared_client("ListenBrainz", netloc, SECONDS_APART)
        headers = {"User-Agent": f"{USER_AGENT} ( {self._contact} )"}
        if signed:
            headers["Authorization"] = f"Token {self._token}"
        method = "POST" if "json" in content else "GET"
        reply = client.request(method, f"https://{netloc}{path}", headers=headers, **content)
        try:
            if reply.is_success:
                parsed = parse(reply.json())
                client.reset_back_off()
                return parsed
            if signed and reply.status_code == httpx2.codes.UNAUTHORIZED:
                raise SignedOutError(f"Sign in to ListenBrainz again. It says: {_error(reply)}")
            if signed and reply.status_code == httpx2.codes.BAD_REQUEST:
                raise RejectedError(f"it says: {_error(reply)}")
        except (LookupError, ValueError, TypeError, AttributeError):
            raise client.back_off("sent a reply that makes no sense") from None
        raise client.back_off(f"refused the request (HTTP {reply.status_code})")


def _error(reply: httpx2.Response) -> str:
    return one_line(str(reply.json()["error"]))[:200].rstrip(".")
