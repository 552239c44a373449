"""Choosing the services to fetch from, and signing in to them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.online import outbox, scrobbling
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials
from musrec_desktop.online.services import (
    FETCHING,
    SERVICES,
    Purpose,
    ScrobblingService,
    Service,
)
from musrec_desktop.text import counted


class PendingSignIn(NamedTuple):
    page: str  # where the user approves it; empty if there is no need
    finish: Callable[[], None]  # to call once they have


class ScrobblingStatus(NamedTuple):
    is_wanted: bool  # plays join the outbox
    is_signed_in: bool
    summary: str
    refusals: list[str]  # the latest last


def stored_credentials() -> dict[str, Credentials]:
    return {name: load_credentials(name) for name in SERVICES}


def save_key(service: Service, key: str) -> None:
    """Store a key if the service accepts it. A new key ends the old one's sign-in."""
    if not key:
        raise UserError("Paste your API key first")
    service.connect(Credentials(key)).check_key()
    if key != load_credentials(service.name).api_key:
        save_credentials(service.name, Credentials(key))


def save_contact(service: Service, contact: str) -> None:
    """Store a contact address if the service can be asked with it. Nothing is sent."""
    stored = load_credentials(service.name)
    changed = replace(stored, contact=contact)
    _check_contact(service, changed)
    service.connect(changed).check_key()
    if changed != stored:
        save_credentials(service.name, changed)


def _check_contact(service: Service, credentials: Credentials) -> None:
    if service.lacks_contact(credentials):
        raise UserError(f"Enter your email or web address first; {service.title} requires one")


def full_consent(names: Collection[str]) -> dict[str, list[str]]:
    """The setting that stands for agreeing to `fetching_consent`."""
    return {name: list(Purpose) for name in names}


def fetching_services(library: Library) -> dict[str, list[str]]:
    """The agreed purposes, by service."""
    return dict(library.setting(FETCHING, {}))


def set_fetching_services(library: Library, purposes: Mapping[str, list[str]]) -> None:
    library.set_setting(FETCHING, purposes)


def start_sign_in(
    library: Library, service: ScrobblingService, entered: Mapping[str, str]
) -> PendingSignIn:
    """Begin signing in. `entered` has the service's `sign_in_fields`, and maybe `contact`."""
    for name, label in service.sign_in_fields.items():
        if not entered.get(name):
            raise UserError(f"“{label}” is empty")
    credentials = Credentials(**{"contact": load_credentials(service.name).contact, **entered})
    _check_contact(service, credentials)
    client = service.make_scrobbler(credentials)
    page = client.start_sign_in()
    return PendingSignIn(
        page, lambda: scrobbling.sign_in(library, service, client.finish_sign_in(page))
    )


def scrobbling_status(library: Library, service: Service) -> ScrobblingStatus:
    """Whether the service is signed in to, and what waits for it or was refused."""
    if service.name not in library.setting(outbox.SCROBBLING, {}):
        return ScrobblingStatus(False, False, f"Nothing is scrobbled to {service.title}", [])
    credentials = load_credentials(service.name)
    is_signed_in = False
    if not credentials.session_key:
        summary = f"Signed out of {service.title}"
    elif service.lacks_contact(credentials):
        summary = f"{service.title} needs a contact address"
    else:
        is_signed_in, summary = True, f"Scrobbling to {service.title} as {credentials.username}"
    if waiting := len(outbox.waiting(library, service.name)):
        summary += f"; {waiting:,} waiting"
    refused = outbox.refused(library, service.name)
    if refused:
        summary += f"; {counted(len(refused), 'refusal')}"
    refusals = [scrobbling.refusal_text(service, [message]) for message in refused]
    return ScrobblingStatus(True, is_signed_in, summary, refusals)


def sign_out(library: Library, service: Service) -> None:
    name = service.name
    with library.writing():
        users = library.setting(outbox.SCROBBLING, {})
        library.set_setting(
            outbox.SCROBBLING, {other: users[other] for other in users if other != name}
        )
        outbox.remove(library, outbox.waiting(library, name) + outbox.refused(library, name))
    scrobbling.forget_session(service)
