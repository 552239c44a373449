"""macOS's media keys and Now Playing panel."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import MediaPlayer
from AppKit import NSImage

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.ui.desktop.media_controls import MediaControls, WindowControls

assert sys.platform == "darwin"  # mypy skips the rest elsewhere

_STATES = {
    "Playing": MediaPlayer.MPNowPlayingPlaybackStatePlaying,
    "Paused": MediaPlayer.MPNowPlayingPlaybackStatePaused,
    "Stopped": MediaPlayer.MPNowPlayingPlaybackStateStopped,
}


class MacControls(MediaControls[Any]):
    def __init__(self, store: Store, player: Player, window: WindowControls) -> None:
        super().__init__(store, player, window)
        centre = MediaPlayer.MPRemoteCommandCenter.sharedCommandCenter()
        for command, remote in {
            "Play": centre.playCommand(),
            "Pause": centre.pauseCommand(),
            "PlayPause": centre.togglePlayPauseCommand(),
            "Stop": centre.stopCommand(),
            "Next": centre.nextTrackCommand(),
            "Previous": centre.previousTrackCommand(),
            "SeekTo": centre.changePlaybackPositionCommand(),
        }.items():
            remote.addTargetWithHandler_(self._handler(command))

    def _handler(self, command: str) -> Callable[[Any], int]:
        def handle(event: Any) -> int:
            self.request(command, *([event.positionTime()] if command == "SeekTo" else []))
            return int(MediaPlayer.MPRemoteCommandHandlerStatusSuccess)

        return handle

    def load_cover(self, path: Path) -> Any:
        if (image := NSImage.alloc().initWithContentsOfFile_(os.fspath(path))) is None:
            return None
        artwork = MediaPlayer.MPMediaItemArtwork.alloc()
        return artwork.initWithBoundsSize_requestHandler_(image.size(), lambda _size: image)

    def show(self) -> None:
        centre = MediaPlayer.MPNowPlayingInfoCenter.defaultCenter()
        centre.setNowPlayingInfo_(self._details())
        centre.setPlaybackState_(_STATES[self.status])

    def _details(self) -> dict[str, Any] | None:
        """The panel works out the position from the last one and the rate."""
        if (track := self.player.track) is None:
            return None
        seconds = self.player.audio.milliseconds / 1000
        return {
            MediaPlayer.MPMediaItemPropertyTitle: track.title,
            MediaPlayer.MPMediaItemPropertyArtist: track.artist,
            MediaPlayer.MPMediaItemPropertyAlbumTitle: track.album,
            MediaPlayer.MPMediaItemPropertyPlaybackDuration: track.duration,
            MediaPlayer.MPNowPlayingInfoPropertyElapsedPlaybackTime: seconds,
            MediaPlayer.MPNowPlayingInfoPropertyPlaybackRate: float(self.status == "Playing"),
            **({MediaPlayer.MPMediaItemPropertyArtwork: self.cover} if self.cover else {}),
        }
