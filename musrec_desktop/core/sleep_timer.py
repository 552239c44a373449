"""Fading out and pausing after a time."""

from time import monotonic

from musrec_desktop.core.player import Player
from musrec_desktop.runtime.main_thread import MainThread, Signal, Timer

FADE_SECONDS = 10.0
_FADE_STEPS = 100


class SleepTimer:
    def __init__(self, main: MainThread, player: Player) -> None:
        self.changed = Signal[()](main)
        self.minutes: float = 0  # as chosen; 0 while it is off
        self._player, self._timer = player, Timer(main, self._fade)
        self._fades_at = 0.0

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._fades_at - monotonic())

    def set_minutes(self, minutes: float) -> None:
        self.minutes, self._fades_at = minutes, monotonic() + 60 * minutes
        self._timer.stop()
        if minutes:
            self._timer.start(60 * minutes)
        self._player.set_fade(1)
        self.changed.emit()

    def _fade(self) -> None:
        if (level := 1 - (monotonic() - self._fades_at) / FADE_SECONDS) > 0:
            self._player.set_fade(min(1.0, level))
            self._timer.start(FADE_SECONDS / _FADE_STEPS)
        else:
            self._player.set_playing(False)
            self.set_minutes(0)
