"""Last.fm credentials, in a file that only the user can read."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs

from musrec_desktop.errors import UserError
from musrec_desktop.files import atomic_write


@dataclass(frozen=True)
class Credentials:
    api_key: str = field(default="", repr=False)
    api_secret: str = field(default="", repr=False)
    session_key: str = field(default="", repr=False)
    username: str = ""


def credentials_path() -> Path:
    return platformdirs.user_config_path("musrec") / "lastfm.json"


def load_credentials() -> Credentials:
    try:
        return Credentials(**json.loads(credentials_path().read_bytes()))
    except FileNotFoundError:
        return Credentials()
    except (ValueError, TypeError):
        raise UserError(
            f"{credentials_path()} is damaged; delete it and enter your key again"
        ) from None


def save_credentials(credentials: Credentials) -> None:
    credentials_path().parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(credentials_path()) as draft:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(credentials)), encoding="utf-8")
