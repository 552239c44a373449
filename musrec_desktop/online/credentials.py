"""Each service's credentials, in a file that only the user can read."""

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
    session_key: str = field(default="", repr=False)  # or the user's token
    username: str = ""
    contact: str = ""  # an address for the User-Agent


def credentials_path(service: str) -> Path:
    return platformdirs.user_config_path("musrec") / f"{service.replace('.', '')}.json"


def load_credentials(service: str) -> Credentials:
    try:
        return Credentials(**json.loads(credentials_path(service).read_bytes()))
    except FileNotFoundError:
        return Credentials()
    except (ValueError, TypeError):
        raise UserError(
            f"{credentials_path(service)} is damaged; delete it and enter your key again"
        ) from None


def save_credentials(service: str, credentials: Credentials) -> None:
    given = {name: value for name, value in asdict(credentials).items() if value}
    credentials_path(service).parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(credentials_path(service)) as draft:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(given), encoding="utf-8")
