"""Choosing a service to fetch tags from, and signing in to Last.fm.

The Last.fm client is imported on first use, since it would add a sixth to the window's start.
"""

from collections.abc import Callable
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.online import services
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials

KEY_PAGE, SCROBBLING_CONSENT = services.KEY_PAGE, services.SCROBBLING_CONSENT


class PendingSignIn(NamedTuple):
    page: str  # where the user approves it
    finish: Callable[[], None]  # to call once they have


def service_title(service: str) -> str:
    return services.TITLES[service]


def tag_consent(service: str) -> str:
    """What the user agrees to by choosing this service."""
    return services.CONSENT.format(service=service_title(service))


def stored_api_key() -> str:
    return load_credentials().api_key


def save_api_key(key: str) -> None:
    """Only if Last.fm accepts it."""
    from musrec_desktop.online.lastfm import LastFm

    if not key:
        raise UserError("Paste your API key first")
    LastFm(Credentials(key)).check_key()
    if key != stored_api_key():
        save_credentials(Credentials(key))


def start_sign_in(library: Library, key: str, secret: str) -> PendingSignIn:
    from musrec_desktop.jobs import scrobbling
    from musrec_desktop.online.lastfm import LastFm

    if not key or not secret:
        raise UserError("Paste both the API key and its shared secret")
    lastfm = LastFm(Credentials(key, secret))
    page = lastfm.start_sign_in()
    return PendingSignIn(page, lambda: scrobbling.sign_in(library, lastfm.finish_sign_in(page)))


def sign_out(library: Library) -> None:
    from musrec_desktop.jobs import scrobbling

    scrobbling.sign_out(library)
