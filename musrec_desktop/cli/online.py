"""`musrec fetch-tags` and `scrobble`, each of which asks before it goes online"""

import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TypeVar

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.online import accounts
from musrec_desktop.online.contact import CONTACT_LABEL, CONTACT_NOTE
from musrec_desktop.online.credentials import load_credentials
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.scrobbling import Scrobbler, refusal_text
from musrec_desktop.online.services import (
    SCROBBLING_SERVICES,
    SERVICES,
    Purpose,
    ScrobblingService,
    Service,
    fetching_consent,
)
from musrec_desktop.online.tag_coverage import tag_coverage
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from musrec_desktop.text import counted

_yes = click.option("--yes", is_flag=True, help="Agree to what is sent, without being asked.")
_contact = click.option(
    "--contact", metavar="ADDRESS", help="The email or web address that ListenBrainz requires."
)
_Service = TypeVar("_Service", bound=Service)


def _service_option(names: Collection[str]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choice = click.Choice(list(names), case_sensitive=False)
    text = "May be repeated. Default: those in use."
    return click.option("--service", "names", multiple=True, type=choice, help=text)


@click.command("fetch-tags")
@_service_option(SERVICES)
@click.option("--new-key", is_flag=True, help="Enter another Last.fm API key.")
@_contact
@click.option("--stop", is_flag=True, help="Withdraw consent. What was fetched is kept.")
@_yes
@options.with_library
def fetch_tags(
    library: Library,
    names: Collection[str],
    new_key: bool,
    contact: str | None,
    stop: bool,
    yes: bool,
) -> None:
    """Fetch tags and similar artists from Last.fm, or without a key from ListenBrainz."""
    agreed = accounts.fetching_services(library)
    if stop:
        kept = {name: agreed[name] for name in agreed if names and name not in names}
        return accounts.set_fetching_services(library, kept)
    has_key = os.environ.get("LASTFM_API_KEY") or load_credentials(LASTFM).api_key
    names = names or [*agreed, *[LASTFM] * new_key] or [LASTFM if has_key else LISTENBRAINZ]
    if new := [name for name in names if name not in agreed]:
        _ask_consent(fetching_consent(new), yes)
    _save_contact(contact)
    if LASTFM in names:
        _set_lastfm_key(new_key)
    accounts.set_fetching_services(library, agreed | accounts.full_consent(names if yes else new))
    try:
        _for_each(SERVICES, names, partial(_fetch, library))
    finally:
        note(str(tag_coverage(library)))
    return refit_if_needed(library, DEFAULT_METHOD)


@click.command()
@_service_option(SCROBBLING_SERVICES)
@click.option("--sign-out", is_flag=True, help="Stop scrobbling, and drop what is unsent.")
@click.option("--sign-in", is_flag=True, help="Sign in again.")
@_contact
@_yes
@options.with_library
def scrobble(
    library: Library,
    names: Collection[str],
    sign_in: bool,
    sign_out: bool,
    contact: str | None,
    yes: bool,
) -> None:
    """Send waiting plays and loves to Last.fm or ListenBrainz, signing in first if need be."""
    status = partial(accounts.scrobbling_status, library)

    def send(service: ScrobblingService) -> None:
        if status(service).is_wanted:
            _ask_for_contact(service)
        if sign_in or not status(service).is_signed_in:
            _ask_consent(service.scrobbling_consent, yes)
            _ask_for_contact(service)
            _sign_in(library, service)
        _send(library, service)

    _save_contact(contact)
    names = names or [name for name in SERVICES if status(SERVICES[name]).is_wanted] or [LASTFM]
    _for_each(SCROBBLING_SERVICES, names, partial(accounts.sign_out, library) if sign_out else send)


def _for_each(
    services: Mapping[str, _Service], names: Collection[str], work: Callable[[_Service], None]
) -> None:
    """Do the work for each named service. One's failure does not stop the others."""
    failures = []
    for service in (service for name, service in services.items() if name in names):
        try:
            work(service)
        except UserError as error:
            failures.append(str(error))
    if failures:
        raise UserError("; ".join(failures))


def _fetch(library: Library, service: Service) -> None:
    _ask_for_contact(service)
    fetch = Fetch(library, service)
    run_with_progress(iter(fetch))
    tags = f"{counted(fetch.tagged, 'name')}, and none for {fetch.untagged:,}"
    note(f"{service.title} had tags for {tags}.")
    if Purpose.SIMILAR in fetch.purposes:
        note(f"It had {counted(fetch.similar, 'list')} of similar artists or songs.")
    else:
        note("You agreed to tags only. To fetch similar artists too, add --yes, which means:")
        note(fetching_consent([service.name]))
    if fetch.failed:
        raise UserError(
            f"{counted(fetch.failed, 'name')} could not be looked up; try again in ten minutes. "
            f"{fetch.last_failure}"
        )


def _sign_in(library: Library, service: ScrobblingService) -> None:
    entered = {"api_key": _set_lastfm_key(new_key=False)} if service.name == LASTFM else {}
    if not entered:
        note(f"{service.account_link}: {service.account_page}")
    for name, label in service.sign_in_fields.items():
        if name not in entered:
            entered[name] = click.prompt(label, hide_input=True, err=True).strip()
    page, finish = accounts.start_sign_in(library, service, entered)
    if page:
        click.confirm(f"Allow musrec at {page}\nDone", default=True, abort=True, err=True)
    finish()


def _send(library: Library, service: ScrobblingService) -> None:
    scrobbler = Scrobbler(library, service)
    delivery = scrobbler.send_outbox()
    note(f"Sent {delivery.sent:,} plays and loves to {service.title}.")
    for reason, count in Counter(delivery.postponed).items():
        note(f"{counted(count, 'play')} will be sent later: {reason}.")
    for message in delivery.refused:
        note(refusal_text(service, [message]))
    scrobbler.refresh_taste()


def _ask_consent(text: str, yes: bool) -> None:
    try:
        agreed = yes or click.confirm(f"{text}\nGo ahead", err=True)
    except click.Abort:
        agreed = False
    if not agreed:
        raise UserError("Nothing was sent. To agree without being asked, add --yes")


def _save_contact(contact: str | None) -> None:
    if contact is not None:
        accounts.save_contact(SERVICES[LISTENBRAINZ], contact.strip())


def _ask_for_contact(service: Service) -> None:
    """Ask for a contact address, if the service requires one and none is known."""
    if service.lacks_contact(load_credentials(service.name)):
        try:
            contact = click.prompt(f"{CONTACT_NOTE}\n{CONTACT_LABEL}", err=True)
        except click.Abort:
            raise UserError(
                f"Nothing was sent to {service.title}. To give it a contact address without "
                "being asked, add --contact ADDRESS"
            ) from None
        accounts.save_contact(service, contact.strip())


def _set_lastfm_key(new_key: bool) -> str:
    service, stored = SERVICES[LASTFM], load_credentials(LASTFM)
    key = (os.environ.get("LASTFM_API_KEY") or ("" if new_key else stored.api_key)).strip()
    if not key:
        note(f"Get a free API key at {service.account_page}")
        key = click.prompt("API key", hide_input=True, err=True).strip()
    if key != stored.api_key:
        accounts.save_key(service, key)
        if stored.session_key:
            note("The new key has ended your sign-in. Plays wait for `musrec scrobble --sign-in`.")
    return key
