"""The devices that may log in. Their names are in the library, and their secrets are not."""

import re
import secrets
import time
from dataclasses import dataclass, field

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.online.credentials import (
    Credentials,
    credentials_path,
    load_credentials,
    save_credentials,
)
from musrec_desktop.text import fold, one_line

MAX_NAME_CHARACTERS = 60
_SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since it is typed
_SECRET_GROUPS = 5
_LETTERS_PER_GROUP = 5  # 123 bits in all


@dataclass(frozen=True)
class Device:
    key: str  # names the file that holds the secret
    name: str
    last_seen: int  # seconds since 1970; 0 for never
    secret: str = field(repr=False)  # both its password and its API key

    @property
    def user(self) -> str:
        return user_name(self.name)


def user_name(name: str) -> str:
    """The name that a device logs in with: "anns-phone" for "Ann's phone"."""
    return "-".join(re.findall(r"\w+", fold(name).replace("'", "")))


def all_devices(library: Library) -> list[Device]:
    """The paired devices. One whose secret is gone, as in a restored backup, is not among them."""
    rows = library.rows("SELECT key, name, last_seen FROM paired_devices ORDER BY name").fetchall()
    return [
        Device(key, name, last_seen, secret)
        for key, name, last_seen in rows
        if (secret := _secret(key))
    ]


def device_named(library: Library, name: str) -> Device | None:
    return next((one for one in all_devices(library) if one.user == user_name(name)), None)


def is_paired(device: Device) -> bool:
    return credentials_path(_credentials_name(device.key)).exists()


def pair(library: Library, name: str) -> Device:
    """Make a login for a device. One that is paired already keeps its own."""
    name = one_line(name)
    if not user_name(name):
        raise UserError("A device's name needs a letter or a digit")
    if len(name) > MAX_NAME_CHARACTERS:
        raise UserError(f"A device's name can have at most {MAX_NAME_CHARACTERS} characters")
    with library.writing() as db:
        if paired := device_named(library, name):
            return paired
        device = Device(secrets.token_hex(8), name, 0, _new_secret())
        db.execute("REPLACE INTO paired_devices (key, name) VALUES (?, ?)", [device.key, name])
        save_credentials(_credentials_name(device.key), Credentials(api_key=device.secret))
    return device


def revoke(library: Library, name: str) -> None:
    if not (device := device_named(library, name)):
        raise UserError(f"No device named “{one_line(name)}” is paired")
    credentials_path(_credentials_name(device.key)).unlink()
    with library.writing() as db:
        db.execute("DELETE FROM paired_devices WHERE key = ?", [device.key])


def note_seen(library: Library, device: Device) -> None:
    with library.writing() as db:
        values = [int(time.time()), device.key]
        db.execute("UPDATE paired_devices SET last_seen = ? WHERE key = ?", values)


def last_connected(device: Device) -> str:
    if not device.last_seen:
        return "Never connected"
    return time.strftime("Last connected %Y-%m-%d %H:%M", time.localtime(device.last_seen))


def login_text(device: Device, address: str) -> str:
    """All that an app asks for, as it is shown and as the QR code holds it."""
    return f"Address: {address}\nUser: {device.user}\nPassword: {device.secret}"


def _credentials_name(key: str) -> str:
    return f"device-{key}"


def _secret(key: str) -> str:
    """A device's secret; empty if its file is gone or damaged, which must not shut others out."""
    try:
        return load_credentials(_credentials_name(key)).api_key
    except UserError:
        return ""


def _new_secret() -> str:
    return "-".join(
        "".join(secrets.choice(_SECRET_LETTERS) for _ in range(_LETTERS_PER_GROUP))
        for _ in range(_SECRET_GROUPS)
    )
