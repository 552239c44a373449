"""Offering the player over MPRIS, so that media keys and the desktop's controls work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from dbus_fast import Variant
from PySide6.QtCore import QObject, Signal

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.files import path_of_uri
from musrec_desktop.library.browse.artwork import cover_key
from musrec_desktop.library.fields import Track
from musrec_desktop.playback.queue import Repeat
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.desktop.cover_file import cover_uri
from musrec_desktop.ui.desktop.mpris_bus import TRACK_ABILITIES, MprisBus

_LOOPS: dict[Repeat, str] = {"off": "None", "all": "Playlist", "one": "Track"}
_ROOT_PROPERTIES = {
    "CanQuit": True,
    "CanRaise": True,
    "HasTrackList": False,
    "Identity": "musrec",
    "DesktopEntry": "musrec",
    "SupportedUriSchemes": ["file"],
    "SupportedMimeTypes": ["audio/mpeg", "audio/flac", "audio/ogg", "audio/mp4"],
}


class WindowControls(NamedTuple):
    """The window's functions that MPRIS calls."""

    bring_forward: Callable[[], object]
    quit: Callable[[], object]
    play_or_pause: Callable[[], object]
    open_paths: Callable[[list[Path]], object]


class Mpris(QObject):
    _requested = Signal(str, object)

    def __init__(self, store: Store, player: Player, window: WindowControls) -> None:
        super().__init__()
        self._player, self._window = player, window
        self._handlers: dict[str, Callable[..., object]] = {
            "Raise": window.bring_forward,
            "Quit": window.quit,
            "Next": player.next,
            "Previous": player.previous,
            "Play": partial(player.set_playing, True),
            "Pause": partial(player.set_playing, False),
            "PlayPause": window.play_or_pause,
            "Stop": player.stop,
            "Seek": self._seek,
            "SetPosition": self._set_position,
            "OpenUri": self._open_uri,
            "Volume": player.set_volume,
            "Shuffle": lambda on: player.change_queue(lambda queue: queue.set_shuffled(on)),
            "LoopStatus": self._set_loop,
            "Rate": lambda rate: None if rate else player.set_playing(False),  # 0 means pause
        }
        self._cover_reader = SerialExecutor(store.main)
        self._cover_key = self._cover_uri = ""
        self._requested.connect(self._handle)
        self._bus = MprisBus(_ROOT_PROPERTIES, self._properties(), self._requested.emit)
        store.changed.connect(self.publish)
        player.state_changed.connect(self.publish)
        player.track_changed.connect(self.publish)
        player.audio.position_changed.connect(
            lambda _: self._bus.update({"Position": self._microseconds})
        )
        player.sought.connect(lambda: self._bus.announce_seek(self._microseconds))
        self.publish()

    def publish(self) -> None:
        track = self._player.track
        if track and (key := cover_key(track)) != self._cover_key:
            self._cover_key, self._cover_uri = key, ""
            show = partial(self._show_cover, key)
            self._cover_reader.run(partial(cover_uri, track), show, purpose=self)
        self._bus.update(self._properties())

    def _show_cover(self, key: str, uri: str) -> None:
        if key == self._cover_key:
            self._cover_uri = uri
            self.publish()

    @property
    def _microseconds(self) -> int:
        return 1000 * self._player.audio.milliseconds

    def _properties(self) -> dict[str, Any]:
        player, track = self._player, self._player.track
        at_rest = "Paused" if player.audio.is_loaded else "Stopped"
        return {
            "PlaybackStatus": "Playing" if player.wants_to_play else at_rest,
            "LoopStatus": _LOOPS[player.queue.repeat],
            "Shuffle": player.queue.shuffled,
            "Volume": float(player.volume),
            "Position": self._microseconds,
            "Metadata": _metadata(track, self._cover_uri) if track else {},
            "CanControl": True,
            **dict.fromkeys(["Rate", "MinimumRate", "MaximumRate"], 1.0),
            **dict.fromkeys(TRACK_ABILITIES, track is not None),
        }

    def _handle(self, name: str, arguments: list[Any]) -> None:
        self._handlers[name](*arguments)

    def _seek(self, microseconds: int) -> None:
        if track := self._player.track:
            if self._microseconds + microseconds > _length(track):
                self._player.next()
            else:
                self._player.seek_by(microseconds // 1000)

    def _set_position(self, object_path: str, microseconds: int) -> None:
        track = self._player.track
        if track and object_path == _object_path(track) and 0 <= microseconds <= _length(track):
            self._player.seek(microseconds // 1000)

    def _open_uri(self, uri: str) -> None:
        if uri.startswith("file:"):
            self._window.open_paths([Path(path_of_uri(uri))])

    def _set_loop(self, name: str) -> None:
        if repeat := next((repeat for repeat, loop in _LOOPS.items() if loop == name), None):
            self._player.change_queue(lambda queue: setattr(queue, "repeat", repeat))


def _object_path(track: Track) -> str:
    return f"/musrec/track/{track.id}"


def _length(track: Track) -> int:
    return round(track.duration * 1e6)


def _metadata(track: Track, cover: str) -> dict[str, Variant]:
    return {
        **({"mpris:artUrl": Variant("s", cover)} if cover else {}),
        "mpris:trackid": Variant("o", _object_path(track)),
        "mpris:length": Variant("x", _length(track)),
        "xesam:title": Variant("s", track.title),
        "xesam:artist": Variant("as", track.artist_lines.splitlines()),
        "xesam:album": Variant("s", track.album),
        "xesam:url": Variant("s", track.uri),
    }
