"""The contact address that ListenBrainz and MusicBrainz require in each User-Agent."""

import re
from functools import cache

from musrec_desktop.online.client import RefusedError
from musrec_desktop.online.credentials import Credentials

CONTACT_LABEL = "Your email or web address"
CONTACT_NOTE = "ListenBrainz requires a contact address, which is sent with each request."
HEADER_WORD = r"[!-'*-~]+"  # what a header can hold, less the brackets that surround a contact
_CONTACT = re.compile(rf"https?://{HEADER_WORD}|{HEADER_WORD}@{HEADER_WORD}\.{HEADER_WORD}")


def check_contact(typed: str) -> None:
    if typed and not _CONTACT.fullmatch(typed):
        raise RefusedError("The contact must be an email or web address, in plain letters")


def contact_address(credentials: Credentials) -> str:
    """The user's address, or else the project's. Empty if there is neither."""
    return credentials.contact or project_url()


@cache
def project_url() -> str:
    """The first address in the package's metadata, if it has one."""
    from importlib.metadata import metadata  # slow to load

    entries = metadata("musrec_desktop").get_all("Project-URL", [])
    return next((entry.partition(",")[2].strip() for entry in entries), "")
