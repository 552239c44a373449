"""The optional notification of each track that starts while musrec is in the background."""

import asyncio
import html
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QSystemTrayIcon

from musrec_desktop.core.player import Player
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.state.covers import read_cover

_COVER_PX = 128
_SHOWN_MS = 5000
_ANSWER_SECONDS = 5
_SERVICE = "org.freedesktop.Notifications"


class TrackNotifier:
    """Uses the notification service on Linux, where there may be no tray, and else the tray."""

    def __init__(self, store: Store, player: Player, tray: QSystemTrayIcon) -> None:
        self._settings, self._player, self._tray = store.settings, player, tray
        self._library, self._executor = store.library, SerialExecutor(store.main)
        self._last_id = 0  # of the notification that the next one replaces
        self.close = self._executor.close
        player.started.connect(self._on_started)

    def _on_started(self) -> None:
        track, is_wanted = self._player.track, self._settings.get(Setting.NOTIFICATIONS)
        focused = QGuiApplication.focusWindow()
        if track and is_wanted and not (focused and focused.isVisible()):
            if sys.platform == "linux":
                self._executor.run(partial(self._send_over_dbus, track), purpose=self)
            else:
                show = partial(self._show_from_tray, track)
                self._executor.run(partial(_cover, self._library, track), show, purpose=self)

    def _show_from_tray(self, track: Track, cover: QImage | None) -> None:
        icon = QIcon(QPixmap.fromImage(cover)) if cover else self._tray.icon()
        self._tray.showMessage(track.title, _details(track), icon, _SHOWN_MS)

    def _send_over_dbus(self, track: Track) -> None:
        # Imported late, since D-Bus would add 6% to the start.
        from dbus_fast import Message, MessageType, Variant
        from dbus_fast.aio import MessageBus
        from dbus_fast.errors import AuthError, DBusError, InvalidAddressError

        hints = {"desktop-entry": Variant("s", "musrec"), "transient": Variant("b", True)}
        if cover := _cover(self._library, track):
            cover.convertTo(QImage.Format.Format_RGBA8888)
            layout = [cover.width(), cover.height(), cover.bytesPerLine(), True, 8, 4]
            hints["image-data"] = Variant("(iiibiiay)", [*layout, bytes(cover.constBits())])

        async def send() -> None:
            bus = await MessageBus().connect()

            async def call(member: str, signature: str, *body: object) -> list[Any]:
                path = "/" + _SERVICE.replace(".", "/")
                message = Message(
                    _SERVICE, path, _SERVICE, member, signature=signature, body=[*body]
                )
                reply = await bus.call(message)
                if not reply or reply.message_type is MessageType.ERROR:
                    raise ConnectionError
                return reply.body

            try:
                (abilities,) = await call("GetCapabilities", "")
                text = _details(track)
                text = html.escape(text, quote=False) if "body-markup" in abilities else text
                (self._last_id,) = await call(
                    "Notify", "susssasa{sv}i",
                    "musrec", self._last_id, "musrec", track.title, text, [], hints, _SHOWN_MS,
                )  # fmt: skip
            finally:
                bus.disconnect()

        # A desktop without the service only means no notification.
        with suppress(OSError, EOFError, AuthError, DBusError, InvalidAddressError):
            asyncio.run(asyncio.wait_for(send(), _ANSWER_SECONDS))


def _details(track: Track) -> str:
    return " · ".join(filter(None, [track.artist, track.album]))


def _cover(library: Library, track: Track) -> QImage | None:
    with suppress(OSError):
        return read_cover(library, track, _COVER_PX)
    return None
