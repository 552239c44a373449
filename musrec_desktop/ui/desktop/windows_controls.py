"""Windows' media keys and now-playing panel: the System Media Transport Controls."""

import os
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from winrt.windows.media import (
    MediaPlaybackStatus,
    MediaPlaybackType,
    SystemMediaTransportControlsButton,
    SystemMediaTransportControlsTimelineProperties,
)
from winrt.windows.media.interop import get_for_window
from winrt.windows.storage import StorageFile
from winrt.windows.storage.streams import RandomAccessStreamReference

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.ui.desktop.media_controls import MediaControls, WindowControls

assert sys.platform == "win32"  # mypy skips the rest elsewhere

_COMMANDS = {
    SystemMediaTransportControlsButton[command.upper()]: command
    for command in ("Play", "Pause", "Stop", "Next", "Previous")
}


class WindowsControls(MediaControls[RandomAccessStreamReference]):
    def __init__(self, store: Store, player: Player, window: WindowControls) -> None:
        """Raises OSError on an edition of Windows that has no media features."""
        super().__init__(store, player, window)
        self.controls = controls = get_for_window(window.native_handle())
        controls.is_play_enabled = controls.is_pause_enabled = True
        controls.is_next_enabled = controls.is_previous_enabled = True
        with suppress(OSError):  # Wine has only the above
            controls.add_button_pressed(lambda _, event: self.press(event.button))
            controls.is_stop_enabled = True
            controls.add_playback_position_change_requested(
                lambda _, event: self.request(
                    "SeekTo", event.requested_playback_position.total_seconds()
                )
            )

    def press(self, button: SystemMediaTransportControlsButton) -> None:
        if button in _COMMANDS:
            self.request(_COMMANDS[button])

    def load_cover(self, path: Path) -> RandomAccessStreamReference:
        """The panel cannot open a file: address."""
        file = StorageFile.get_file_from_path_async(os.fspath(path)).get()
        return RandomAccessStreamReference.create_from_file(file)

    def show(self) -> None:
        track = self.player.track
        self.controls.is_enabled = track is not None
        self.controls.playback_status = MediaPlaybackStatus[self.status.upper()]
        if track is None:
            return
        display = self.controls.display_updater
        display.type = MediaPlaybackType.MUSIC
        names = display.music_properties
        names.title, names.artist, names.album_title = track.title, track.artist, track.album
        with suppress(OSError):  # Wine has only the above
            display.thumbnail = self.cover
            self._show_timeline(track.duration)
        display.update()

    def _show_timeline(self, seconds: float) -> None:
        timeline = SystemMediaTransportControlsTimelineProperties()
        timeline.end_time = timeline.max_seek_time = timedelta(seconds=seconds)
        timeline.position = timedelta(milliseconds=self.player.audio.milliseconds)
        self.controls.update_timeline_properties(timeline)
