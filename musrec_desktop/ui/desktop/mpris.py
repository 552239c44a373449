"""Offering the player over MPRIS, so that media keys and the desktop's controls work."""

from pathlib import Path
from typing import Any

from dbus_fast import Variant

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.files import path_of_uri
from musrec_desktop.library.fields import Track
from musrec_desktop.playback.queue import Repeat
from musrec_desktop.ui.desktop.media_controls import MediaControls, WindowControls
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


class Mpris(MediaControls[str]):
    def __init__(self, store: Store, player: Player, window: WindowControls) -> None:
        super().__init__(store, player, window)
        self.commands |= {
            "Raise": window.bring_forward,
            "Quit": window.quit,
            "Seek": self._seek,
            "SetPosition": self._set_position,
            "OpenUri": self._open_uri,
            "Volume": player.set_volume,
            "Shuffle": lambda on: player.change_queue(lambda queue: queue.set_shuffled(on)),
            "LoopStatus": self._set_loop,
            "Rate": lambda rate: None if rate else player.set_playing(False),  # 0 means pause
        }
        self._bus = MprisBus(_ROOT_PROPERTIES, self._properties(), self.request)
        player.audio.position_changed.connect(
            lambda _: self._bus.update({"Position": self._microseconds})
        )

    def load_cover(self, path: Path) -> str:
        return path.as_uri()

    def show(self) -> None:
        self._bus.update(self._properties())

    def show_seek(self) -> None:
        self._bus.announce_seek(self._microseconds)

    @property
    def _microseconds(self) -> int:
        return 1000 * self.player.audio.milliseconds

    def _properties(self) -> dict[str, Any]:
        player, track = self.player, self.player.track
        return {
            "PlaybackStatus": self.status,
            "LoopStatus": _LOOPS[player.queue.repeat],
            "Shuffle": player.queue.shuffled,
            "Volume": float(player.volume),
            "Position": self._microseconds,
            "Metadata": _metadata(track, self.cover) if track else {},
            "CanControl": True,
            **dict.fromkeys(["Rate", "MinimumRate", "MaximumRate"], 1.0),
            **dict.fromkeys(TRACK_ABILITIES, track is not None),
        }

    def _seek(self, microseconds: int) -> None:
        if track := self.player.track:
            if self._microseconds + microseconds > _length(track):
                self.player.next()
            else:
                self.player.seek_by(microseconds // 1000)

    def _set_position(self, object_path: str, microseconds: int) -> None:
        track = self.player.track
        if track and object_path == _object_path(track) and 0 <= microseconds <= _length(track):
            self.player.seek(microseconds // 1000)

    def _open_uri(self, uri: str) -> None:
        if uri.startswith("file:"):
            self.window.open_paths([Path(path_of_uri(uri))])

    def _set_loop(self, name: str) -> None:
        if repeat := next((repeat for repeat, loop in _LOOPS.items() if loop == name), None):
            self.player.change_queue(lambda queue: setattr(queue, "repeat", repeat))


def _object_path(track: Track) -> str:
    return f"/musrec/track/{track.id}"


def _length(track: Track) -> int:
    return round(track.duration * 1e6)


def _metadata(track: Track, cover: str | None) -> dict[str, Variant]:
    return {
        **({"mpris:artUrl": Variant("s", cover)} if cover else {}),
        "mpris:trackid": Variant("o", _object_path(track)),
        "mpris:length": Variant("x", _length(track)),
        "xesam:title": Variant("s", track.title),
        "xesam:artist": Variant("as", track.artist_lines.splitlines()),
        "xesam:album": Variant("s", track.album),
        "xesam:url": Variant("s", track.uri),
    }
