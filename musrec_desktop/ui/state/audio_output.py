"""The interface between the player and whatever makes the sound."""

from PySide6.QtCore import QObject, Signal

from musrec_desktop.service.records import Track


class AudioOutput(QObject):
    """Plays one track at a time. No method waits for the disk."""

    opened = Signal()  # the loaded track has begun
    ended = Signal()
    failed = Signal(str)  # why the loaded track cannot be played
    position_changed = Signal(int)  # milliseconds
    device_changed = Signal()

    is_loaded = False  # from `load` to `unload`

    @property
    def milliseconds(self) -> int:
        """The position in the track; before it has opened, where it will start."""
        raise NotImplementedError

    @property
    def duration_ms(self) -> int:
        """Zero until the track has opened."""
        raise NotImplementedError

    @property
    def is_playing(self) -> bool:
        raise NotImplementedError

    @property
    def has_device(self) -> bool:
        raise NotImplementedError

    def load(self, track: Track, start_ms: int = 0) -> None:
        """Open the track and start playing it."""
        raise NotImplementedError

    def unload(self) -> None:
        raise NotImplementedError

    def set_playing(self, playing: bool) -> None:
        raise NotImplementedError

    def set_volume(self, volume: float, gain: float) -> None:
        """`volume` goes from 0 to 1 on a perceptual scale, and `gain` is a factor."""
        raise NotImplementedError

    def seek(self, milliseconds: int) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError
