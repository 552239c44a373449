"""`musrec fetch-tags` and `scrobble`, each of which asks before it goes online"""

import os
from dataclasses import replace

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.errors import UserError
from musrec_desktop.jobs import scrobbling
from musrec_desktop.jobs.refit import refit_if_needed
from musrec_desktop.jobs.tag_fetching import TagFetch
from musrec_desktop.library.database import Library
from musrec_desktop.library.outbox import SIGNED_IN
from musrec_desktop.online import services
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials
from musrec_desktop.online.lastfm import LastFm
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.text import counted

_yes = click.option("--yes", is_flag=True, help="Agree to what is sent, without being asked.")


@click.command("fetch-tags")
@click.option(
    "--service",
    type=click.Choice(list(services.TITLES), case_sensitive=False),
    help="Default: the last one used.",
)
@click.option("--new-key", is_flag=True, help="Enter another Last.fm API key.")
@_yes
@options.with_library
def fetch_tags(library: Library, service: str | None, new_key: bool, yes: bool) -> None:
    """Fetch listeners' tags from Last.fm, or without a key from ListenBrainz."""
    agreed = library.setting(services.TAG_SERVICE)
    has_key = new_key or os.environ.get("LASTFM_API_KEY") or load_credentials().api_key
    service = service or agreed or (services.LASTFM if has_key else services.LISTENBRAINZ)
    if service != agreed:
        _ask_consent(services.CONSENT.format(service=services.TITLES[service]), yes)
    if service == services.LASTFM:
        _credentials(new_key)
    library.set_setting(services.TAG_SERVICE, service)
    fetch = TagFetch(library, service)
    run_with_progress(iter(fetch))
    refit_if_needed(library, DEFAULT_METHOD)
    note(
        f"{services.TITLES[service]} had tags for {counted(fetch.tagged, 'name')}, and none for "
        f"{fetch.untagged:,}."
    )
    if fetch.failed:
        raise UserError(
            f"{counted(fetch.failed, 'name')} could not be looked up; try again in ten minutes"
        )


@click.command()
@click.option("--sign-out", is_flag=True, help="Stop scrobbling, and drop what is unsent.")
@click.option("--sign-in", is_flag=True, help="Sign in again.")
@_yes
@options.with_library
def scrobble(library: Library, sign_in: bool, sign_out: bool, yes: bool) -> None:
    """Send waiting plays and loves to Last.fm, signing in first if need be."""
    if sign_out:
        return scrobbling.sign_out(library)
    if sign_in or not library.setting(SIGNED_IN):
        _ask_consent(services.SCROBBLING_CONSENT, yes)
        credentials = _credentials(new_key=False)
        secret = click.prompt("The key's shared secret", hide_input=True, err=True).strip()
        lastfm = LastFm(replace(credentials, api_secret=secret, session_key=""))
        page = lastfm.start_sign_in()
        click.confirm(f"Allow musrec at {page}\nDone", default=True, abort=True, err=True)
        scrobbling.sign_in(library, lastfm.finish_sign_in(page))
    lastfm = LastFm(load_credentials())
    note(f"Sent {scrobbling.send_outbox(library, lastfm):,} plays and loves.")
    return scrobbling.refresh_taste(library, lastfm)


def _ask_consent(text: str, yes: bool) -> None:
    try:
        agreed = yes or click.confirm(f"{text}\nGo ahead", err=True)
    except click.Abort:
        agreed = False
    if not agreed:
        raise UserError("Nothing was sent. To agree without being asked, add --yes")


def _credentials(new_key: bool) -> Credentials:
    stored = load_credentials()
    key = os.environ.get("LASTFM_API_KEY") or ("" if new_key else stored.api_key)
    if not key:
        note(f"Get a free API key at {services.KEY_PAGE}")
        key = click.prompt("API key", hide_input=True, err=True)
    if key.strip() != stored.api_key:
        stored = Credentials(key.strip())
        LastFm(stored).check_key()
        save_credentials(stored)
    return stored
