"""Finding the device that a request comes from, and slowing wrong logins."""

import hashlib
import hmac
from time import monotonic

from musrec_desktop.server.devices import Device, user_name
from musrec_desktop.server.protocol import ApiError, Code, Parameters

FIRST_DELAY_SECONDS = 0.25
_LONGEST_DELAY_SECONDS = 8
_FORGIVEN_AFTER_SECONDS = 600
_ADDRESSES_REMEMBERED = 1000


def logged_in_device(devices: list[Device], parameters: Parameters) -> Device:
    """The device whose API key, password or token the request has. Raises ApiError."""
    ways = [name for name in ("apiKey", "p", "t") if name in parameters]
    if "apiKey" in ways:
        if len(ways) > 1 or "u" in parameters:
            raise ApiError(Code.CONFLICTING_LOGINS, "Send an API key or a user, and not both")
        for device in devices:
            if _are_equal(parameters.text("apiKey"), device.secret):
                return device
        raise ApiError(Code.WRONG_API_KEY, "The API key is wrong")
    user = user_name(parameters.text("u"))
    given = parameters.text("t" if "t" in ways else "p")
    salt = parameters.text("s") if "t" in ways else None
    for device in devices:
        if (
            _are_equal(given.strip().lower(), _expected(device, given, salt))
            and device.user == user
        ):
            return device
    raise ApiError(Code.WRONG_LOGIN, "The user or the password is wrong")


def _expected(device: Device, given: str, salt: str | None) -> str:
    """The device's secret in the form that was given: as a token, in hexadecimal or plain."""
    if salt is not None:
        return hashlib.md5(f"{device.secret}{salt}".encode()).hexdigest()
    return f"enc:{device.secret.encode().hex()}" if given.startswith("enc:") else device.secret


def _are_equal(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


class WrongLogins:
    """The delay before each refusal, which doubles with each wrong login from an address.

    A right login is never delayed, so that a stranger cannot lock the owner out.
    """

    def __init__(self) -> None:
        self._latest: dict[str, tuple[float, float]] = {}  # time and delay, the oldest first

    def next_delay(self, address: str) -> float:
        when, delay = self._latest.pop(address, (0, 0))
        if monotonic() - when > _FORGIVEN_AFTER_SECONDS:
            delay = 0
        delay = min(2 * delay or FIRST_DELAY_SECONDS, _LONGEST_DELAY_SECONDS)
        self._latest[address] = monotonic(), delay
        if len(self._latest) > _ADDRESSES_REMEMBERED:
            del self._latest[next(iter(self._latest))]
        return delay
