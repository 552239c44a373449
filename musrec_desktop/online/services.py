"""The online services, and what the user agrees to before one is used."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from musrec_desktop.library.database import Library
from musrec_desktop.online.client import ScrobblingClient, TagClient
from musrec_desktop.online.contact import contact_address
from musrec_desktop.online.credentials import Credentials, load_credentials
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ

if TYPE_CHECKING:
    from musrec_desktop.online.lastfm import LastFm
    from musrec_desktop.online.listenbrainz import ListenBrainz

FETCHING = "fetching"  # a setting: for each service's name, the purposes that the user agreed to


class Purpose(StrEnum):
    """What a service is asked for. Consent names its purposes, so a new one needs new consent."""

    TAGS = "tags"
    SIMILAR = "similar"


@dataclass(frozen=True, kw_only=True)
class Service:
    """A service that gives tags."""

    name: str  # in the library and on the command line
    title: str
    summary: str
    make_client: Callable[[Credentials], TagClient]
    needs_key: bool  # for fetching
    needs_contact: bool  # for every request
    account_page: str
    account_link: str
    most_megabytes: float = float("inf")  # of its data in a library

    def connect(self, credentials: Credentials | None = None) -> TagClient:
        """A client with these credentials, or else the stored ones. Nothing is sent yet."""
        return self.make_client(credentials or load_credentials(self.name))

    def lacks_contact(self, credentials: Credentials) -> bool:
        return self.needs_contact and not contact_address(credentials)


@dataclass(frozen=True, kw_only=True)
class ScrobblingService(Service):
    """A service that also takes plays and loves."""

    make_scrobbler: Callable[[Credentials], ScrobblingClient]
    sign_in_fields: Mapping[str, str]  # labels for the `Credentials` that the user enters
    scrobbling_consent: str


# Clients are imported on first use, since HTTP would slow every start.
def _listenbrainz_client(credentials: Credentials) -> "ListenBrainz":
    from musrec_desktop.online.listenbrainz import ListenBrainz

    return ListenBrainz(credentials)


def _lastfm_client(credentials: Credentials) -> "LastFm":
    from musrec_desktop.online.lastfm import LastFm

    return LastFm(credentials)


_SCROBBLING = (
    "While you are signed in, musrec tells {} what you play and love, and when, which shows on "
    "your public profile. Names that were read from a file's path are never sent."
)
_ALL: list[Service] = [
    ScrobblingService(
        name=LISTENBRAINZ,
        title="ListenBrainz",
        summary="needs no key or account",
        make_client=_listenbrainz_client,
        make_scrobbler=_listenbrainz_client,
        needs_key=False,
        needs_contact=True,
        account_page="https://listenbrainz.org/settings/",
        account_link="Copy your user token from ListenBrainz",
        sign_in_fields={"session_key": "User token"},
        scrobbling_consent=_SCROBBLING.format("ListenBrainz"),
    ),
    ScrobblingService(
        name=LASTFM,
        title="Last.fm",
        summary="has the richest tags, and needs a free key",
        make_client=_lastfm_client,
        make_scrobbler=_lastfm_client,
        needs_key=True,
        needs_contact=False,
        account_page="https://www.last.fm/api/account/create",
        account_link="Get a key from Last.fm; any application name will do",
        sign_in_fields={"api_key": "API key", "api_secret": "Shared secret"},
        scrobbling_consent=_SCROBBLING.format("Last.fm")
        + " It also reads your top and loved tracks, to start “For you”.",
        most_megabytes=60,  # its terms allow 100, and models hold a copy
    ),
]
SERVICES = {service.name: service for service in _ALL}
SCROBBLING_SERVICES = {one.name: one for one in _ALL if isinstance(one, ScrobblingService)}


def titles(names: Iterable[str]) -> str:
    chosen = set(names)
    return " and ".join(service.title for service in _ALL if service.name in chosen)


def fetching_consent(names: Iterable[str]) -> str:
    """The text that the user agrees to before fetching. It names every Purpose."""
    return (
        f"musrec will send {titles(names) or 'the service'} the artist, album and title of your "
        "tracks, or their MusicBrainz ids, to ask for tags and similar artists. It also asks for "
        "songs like those that you play most, which shows which they are. No audio is sent, nor "
        "any name that was guessed from a file's path."
    )


def agreed_purposes(library: Library, name: str) -> list[str]:
    return list(library.setting(FETCHING, {}).get(name, ()))
