"""Offering the player over MPRIS, so that media keys and the desktop's controls work."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbus_fast import Variant
from PySide6.QtCore import QObject, Signal

from musrec_desktop.files import path_of_uri
from musrec_desktop.library.fields import Track
from musrec_desktop.playback.queue import Repeat
from musrec_desktop.ui.desktop.mpris_bus import PLAYER, ROOT, MprisBus
from musrec_desktop.ui.window import Window

_LOOPS: dict[str, Repeat] = {"None": "off", "Playlist": "all", "Track": "one"}
_ROOT_PROPERTIES = {
    **dict.fromkeys(["CanQuit", "CanRaise"], Variant("b", True)),
    "HasTrackList": Variant("b", False),
    **dict.fromkeys(["Identity", "DesktopEntry"], Variant("s", "musrec")),
    "SupportedUriSchemes": Variant("as", ["file"]),
    "SupportedMimeTypes": Variant("as", ["audio/mpeg", "audio/flac", "audio/ogg", "audio/mp4"]),
}


class Mpris(QObject):
    _asked = Signal(str, object)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._player = player = window.context.player
        self._bus = MprisBus(
            {ROOT: dict(_ROOT_PROPERTIES), PLAYER: self._properties()}, self._asked.emit
        )
        self._asked.connect(self._obey)
        for signal in (
            player.state_changed,
            player.track_changed,
            window.context.store.changed,
            player.audio.media.positionChanged,
        ):
            signal.connect(self._publish)
        player.sought.connect(lambda: self._bus.announce_seek(1000 * player.audio.milliseconds))

    def _publish(self) -> None:
        self._bus.update(self._properties())

    def _properties(self) -> dict[str, Variant]:
        player, track = self._player, self._player.track
        status = (
            "Playing" if player.wants_to_play else "Paused" if player.audio.is_loaded else "Stopped"
        )
        return {
            "PlaybackStatus": Variant("s", status),
            "LoopStatus": Variant(
                "s", next(name for name, repeat in _LOOPS.items() if repeat == player.queue.repeat)
            ),
            "Shuffle": Variant("b", player.queue.shuffled),
            "Volume": Variant("d", player.volume),
            "Position": Variant("x", 1000 * player.audio.milliseconds),
            "Metadata": Variant("a{sv}", _metadata(track) if track else {}),
            "CanControl": Variant("b", True),
            **dict.fromkeys(["Rate", "MinimumRate", "MaximumRate"], Variant("d", 1.0)),
            **dict.fromkeys(
                ["CanGoNext", "CanGoPrevious", "CanPlay", "CanPause", "CanSeek"],
                Variant("b", track is not None),
            ),
        }

    def _obey(self, name: str, arguments: list[Any]) -> None:
        window, player = self._window, self._player
        requests: dict[str, Callable[..., object]] = {
            "Raise": window.bring_forward,
            "Quit": window.close,
            "Next": player.next,
            "Previous": player.previous,
            "Play": lambda: player.set_playing(True),
            "Pause": lambda: player.set_playing(False),
            "PlayPause": window.playback.play.trigger,
            "Stop": player.stop,
            "Seek": lambda microseconds: player.seek_by(microseconds // 1000),
            "SetPosition": self._set_position,
            "OpenUri": lambda uri: window.files.open_paths(
                [Path(path_of_uri(uri))] if uri.startswith("file:") else []
            ),
            "Volume": player.set_volume,
            "Shuffle": lambda on: player.change_queue(lambda queue: queue.set_shuffled(on)),
            "LoopStatus": lambda loop: player.change_queue(
                lambda queue: setattr(queue, "repeat", _LOOPS.get(loop, "off"))
            ),
            "Rate": lambda _: None,
        }
        requests[name](*arguments)

    def _set_position(self, object_path: str, microseconds: int) -> None:
        if (track := self._player.track) and object_path == _object_path(track):
            self._player.seek(microseconds // 1000)


def _object_path(track: Track) -> str:
    return f"/musrec/track/{track.id}"


def _metadata(track: Track) -> dict[str, Variant]:
    return {
        "mpris:trackid": Variant("o", _object_path(track)),
        "mpris:length": Variant("x", round(track.duration * 1e6)),
        "xesam:title": Variant("s", track.title),
        "xesam:artist": Variant("as", track.artist_lines.splitlines()),
        "xesam:album": Variant("s", track.album),
        "xesam:url": Variant("s", track.uri),
    }
