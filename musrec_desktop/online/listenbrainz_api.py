"""Requests to ListenBrainz's two hosts."""

import os
import re
from collections.abc import Callable
from importlib.metadata import metadata
from typing import Any, TypeVar

import httpx2

from musrec_desktop.online.client import (
    RefusedError,
    RejectedError,
    SignedOutError,
    UnavailableError,
)
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.rate_limit import USER_AGENT, shared_client
from musrec_desktop.text import one_line

Parsed = TypeVar("Parsed")

SECONDS_APART = 1.0
_MAIN, _LABS = "api.listenbrainz.org", "labs.api.listenbrainz.org"
_WORD = r"[!-'*-~]+"  # what a header can hold, less the brackets that surround a contact
_CONTACT = re.compile(rf"https?://{_WORD}|{_WORD}@{_WORD}\.{_WORD}")
_NO_CONTACT = (
    "It may block programs that give no contact address; enter one under “Fetch tags online”, "
    "or with `musrec fetch-tags --contact`"
)


class Api:
    def __init__(self, credentials: Credentials) -> None:
        if credentials.contact and not _CONTACT.fullmatch(credentials.contact):
            raise RefusedError("The contact must be an email or web address, in plain letters")
        if credentials.session_key and not re.fullmatch(_WORD, credentials.session_key):
            raise RefusedError("That is not a ListenBrainz token; copy it again")
        self._contact = credentials.contact or project_url()
        self._token = credentials.session_key

    def labs(self, name: str, inputs: list[Any], parse: Callable[[Any], Parsed]) -> Parsed:
        return self._request(_LABS, f"/{name}/json", parse, json=inputs)

    def public(self, path: str, parse: Callable[[Any], Parsed], **content: Any) -> Parsed:
        """Without the token, so that look-ups are not tied to the user's account."""
        return self._request(_MAIN, f"/1/{path}", parse, **content)

    def as_user(self, path: str, parse: Callable[[Any], Parsed], **content: Any) -> Parsed:
        return self._request(_MAIN, f"/1/{path}", parse, signed=True, **content)

    def _request(
        self,
        netloc: str,
        path: str,
        parse: Callable[[Any], Parsed],
        *,
        signed: bool = False,
        **content: Any,
    ) -> Parsed:
        """A POST if there is `json`, else a GET."""
        netloc = os.environ.get("MUSREC_LISTENBRAINZ_HOST", netloc)
        client = shared_client("ListenBrainz", netloc, SECONDS_APART)
        headers = {"User-Agent": USER_AGENT + f" ( {self._contact} )" * bool(self._contact)}
        if signed:
            headers["Authorization"] = f"Token {self._token}"
        method = "POST" if "json" in content else "GET"
        try:
            reply = client.request(method, f"https://{netloc}{path}", headers=headers, **content)
        except UnavailableError as error:
            raise UnavailableError(
                f"{error}. {_NO_CONTACT}" if not self._contact else error
            ) from None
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
        if reply.status_code == httpx2.codes.FORBIDDEN and not self._contact:
            raise RefusedError(f"ListenBrainz refused the request. {_NO_CONTACT}")
        raise client.back_off(f"refused the request (HTTP {reply.status_code})")


def project_url() -> str:
    """The first address in the package's metadata, if it has one."""
    entries = metadata("musrec_desktop").get_all("Project-URL", [])
    return next((entry.partition(",")[2].strip() for entry in entries), "")


def _error(reply: httpx2.Response) -> str:
    return one_line(str(reply.json()["error"]))[:200].rstrip(".")
