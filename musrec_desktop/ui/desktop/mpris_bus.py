"""MPRIS's two interfaces on the session bus, served from a thread of their own."""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dbus_fast import NameFlag, PropertyAccess, RequestNameReply
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusInt64, DBusObjectPath, DBusStr
from dbus_fast.errors import AuthError, DBusError, InvalidAddressError
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

_ROOT = "org.mpris.MediaPlayer2"
_PATH = "/org/mpris/MediaPlayer2"
Request = Callable[..., object]  # takes a method's or a property's name, and the arguments
TRACK_ABILITIES = ["CanGoNext", "CanGoPrevious", "CanPlay", "CanPause", "CanSeek"]
_WRITABLE = {"LoopStatus", "Shuffle", "Volume", "Rate"}


class _Interface(ServiceInterface):
    """A subclass lists its methods without arguments, and its properties with their types."""

    def __init_subclass__(cls, commands: list[str], properties: dict[str, str]) -> None:
        for name in commands:
            setattr(cls, name, _command(name))
        for name, signature in properties.items():
            setattr(cls, name, _property(name, signature))

    def __init__(self, name: str, values: dict[str, Any], request: Request) -> None:
        super().__init__(name)
        self.values, self.request = values, request


def _command(name: str) -> Callable[..., None]:
    def call(self: _Interface) -> None:
        self.request(name)

    return dbus_method(name)(call)


def _property(name: str, signature: str) -> property:
    def read(self: _Interface) -> Any:
        return self.values[name]

    def write(self: _Interface, value: Any) -> None:
        self.request(name, value)

    # dbus-fast takes the name and the type from the functions.
    read.__name__ = write.__name__ = name
    read.__annotations__["return"] = signature
    if name in _WRITABLE:
        return dbus_property(PropertyAccess.READWRITE)(read).setter(write)
    return dbus_property(PropertyAccess.READ)(read)


class _Root(
    _Interface,
    commands=["Raise", "Quit"],
    properties=dict.fromkeys(["CanRaise", "CanQuit", "HasTrackList"], "b")
    | dict.fromkeys(["Identity", "DesktopEntry"], "s")
    | dict.fromkeys(["SupportedUriSchemes", "SupportedMimeTypes"], "as"),
):
    pass


class _Player(
    _Interface,
    commands=["Play", "Pause", "PlayPause", "Stop", "Next", "Previous"],
    properties={"PlaybackStatus": "s", "LoopStatus": "s", "Position": "x", "Metadata": "a{sv}"}
    | dict.fromkeys(["Volume", "Rate", "MinimumRate", "MaximumRate"], "d")
    | dict.fromkeys(["Shuffle", "CanControl", *TRACK_ABILITIES], "b"),
):
    @dbus_method("Seek")
    def seek(self, offset: DBusInt64) -> None:
        self.request("Seek", offset)

    @dbus_method("SetPosition")
    def set_position(self, track: DBusObjectPath, position: DBusInt64) -> None:
        self.request("SetPosition", track, position)

    @dbus_method("OpenUri")
    def open_uri(self, uri: DBusStr) -> None:
        self.request("OpenUri", uri)

    @dbus_signal("Seeked")
    def seeked(self, position: int) -> DBusInt64:
        return position


class MprisBus:
    def __init__(self, root: dict[str, Any], player: dict[str, Any], request: Request) -> None:
        """`root` and `player` hold the properties' values. `request` is called on the thread."""
        self._root = _Root(_ROOT, root, request)
        self._player = _Player(f"{_ROOT}.Player", player, request)
        self._loop = asyncio.new_event_loop()
        threading.Thread(
            target=self._loop.run_until_complete,
            args=[self._serve()],
            name="musrec-mpris",
            daemon=True,
        ).start()

    def update(self, values: dict[str, Any]) -> None:
        old, self._player.values = self._player.values, self._player.values | values
        changed = {name: value for name, value in values.items() if value != old[name]}
        changed.pop("Position", None)  # clients work it out, and are told only of seeks
        if changed:
            self._call(self._player.emit_properties_changed, changed)

    def announce_seek(self, microseconds: int) -> None:
        self.update({"Position": microseconds})
        self._call(self._player.seeked, microseconds)

    def _call(self, function: Callable[[Any], object], argument: object) -> None:
        if self._loop.is_running():
            self._loop.call_soon_threadsafe(function, argument)

    async def _serve(self) -> None:
        # No bus only means no media keys.
        with suppress(OSError, EOFError, AuthError, DBusError, InvalidAddressError):
            bus = await MessageBus().connect()
            bus.export(_PATH, self._root)
            bus.export(_PATH, self._player)
            reply = await bus.request_name(f"{_ROOT}.musrec", NameFlag.DO_NOT_QUEUE)
            if reply != RequestNameReply.PRIMARY_OWNER:
                await bus.request_name(f"{_ROOT}.musrec.instance{os.getpid()}")
            await asyncio.Future()  # for as long as the window is open
