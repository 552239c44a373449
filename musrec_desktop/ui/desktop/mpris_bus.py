"""MPRIS's object on the session bus, served from a thread of its own."""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dbus_fast import (
    ArgDirection,
    Message,
    MessageType,
    NameFlag,
    PropertyAccess,
    RequestNameReply,
    Variant,
    introspection,
)
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, DBusError, InvalidAddressError

ROOT = "org.mpris.MediaPlayer2"
PLAYER = f"{ROOT}.Player"
_PATH, _PROPERTIES = "/org/mpris/MediaPlayer2", "org.freedesktop.DBus.Properties"
_METHODS = {  # each with the signature of its arguments
    ROOT: {"Raise": "", "Quit": ""},
    PLAYER: {"Seek": "x", "SetPosition": "ox", "OpenUri": "s"}
    | dict.fromkeys(["Next", "Previous", "Play", "Pause", "PlayPause", "Stop"], ""),
}
_WRITABLE = {"Volume": "d", "Shuffle": "b", "LoopStatus": "s", "Rate": "d"}


class MprisBus:
    def __init__(
        self, properties: dict[str, dict[str, Variant]], ask: Callable[[str, list[Any]], object]
    ) -> None:
        """`properties` go by interface. `ask` gets each request's name and arguments."""
        self._properties, self._ask = properties, ask
        self._bus: MessageBus | None = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(
            target=self._loop.run_until_complete,
            args=[self._serve()],
            name="musrec-mpris",
            daemon=True,
        ).start()

    def update(self, player: dict[str, Variant]) -> None:
        old, self._properties[PLAYER] = self._properties[PLAYER], player
        if changed := {
            name: value
            for name, value in player.items()
            if name != "Position" and value != old[name]
        }:
            self._send(
                Message.new_signal(
                    _PATH, _PROPERTIES, "PropertiesChanged", "sa{sv}as", [PLAYER, changed, []]
                )
            )

    def announce_seek(self, microseconds: int) -> None:
        self._send(Message.new_signal(_PATH, PLAYER, "Seeked", "x", [microseconds]))

    def _send(self, message: Message) -> None:
        if self._bus:
            self._loop.call_soon_threadsafe(self._bus.send, message)

    async def _serve(self) -> None:
        # No bus only means no media keys.
        with suppress(OSError, EOFError, AuthError, DBusError, InvalidAddressError):
            bus = await MessageBus().connect()
            bus.add_message_handler(self._answer)
            self._bus = bus
            reply = await bus.request_name(f"{ROOT}.musrec", NameFlag.DO_NOT_QUEUE)
            if reply != RequestNameReply.PRIMARY_OWNER:
                await bus.request_name(f"{ROOT}.musrec.instance{os.getpid()}")
            await asyncio.Future()  # for as long as the window is open

    def _answer(self, call: Message) -> Message | None:
        if call.message_type != MessageType.METHOD_CALL or call.path != _PATH:
            return None
        match call.interface, call.member, *call.body:
            case str(interface), str(method), *_ if (
                _METHODS.get(interface, {}).get(method) == call.signature
            ):
                self._ask(method, call.body)
            case _, "GetAll", str(interface):
                return Message.new_method_return(
                    call, "a{sv}", [self._properties.get(interface, {})]
                )
            case _, "Get", str(interface), str(name) if name in self._properties.get(interface, {}):
                return Message.new_method_return(call, "v", [self._properties[interface][name]])
            case _, "Set", _, str(name), Variant() as value if (
                _WRITABLE.get(name) == value.signature
            ):
                self._ask(name, [value.value])
            case _, "Introspect":
                return Message.new_method_return(call, "s", [self._describe()])
            case _:
                return None
        return Message.new_method_return(call)

    def _describe(self) -> str:
        node = introspection.Node.default(_PATH)
        for name, methods in _METHODS.items():
            interface = introspection.Interface(name)
            for method, signature in methods.items():
                interface.methods.append(
                    introspection.Method(
                        method, [introspection.Arg(kind, ArgDirection.IN) for kind in signature]
                    )
                )
            for own, value in self._properties[name].items():
                access = PropertyAccess.READWRITE if own in _WRITABLE else PropertyAccess.READ
                interface.properties.append(introspection.Property(own, value.signature, access))
            node.interfaces.append(interface)
        node.interfaces[-1].signals.append(
            introspection.Signal("Seeked", [introspection.Arg("x", ArgDirection.OUT)])
        )
        return node.tostring()
