"""Fading out and pausing after a time."""

from PySide6.QtCore import QObject, Qt, QTimer, QVariantAnimation, Signal

from musrec_desktop.ui.state.player import Player

FADE_MS = 10_000


class SleepTimer(QObject):
    changed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._player = player
        self.minutes: float = 0  # as chosen; 0 while it is off
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._fade = QVariantAnimation(self, startValue=1.0, endValue=0.0)
        self._timer.timeout.connect(self._fade.start)
        self._fade.valueChanged.connect(lambda level: player.set_fade(round(level, 2)))
        self._fade.finished.connect(self._on_faded)

    @property
    def seconds_left(self) -> float:
        return max(0, self._timer.remainingTime()) / 1000

    def set_minutes(self, minutes: float) -> None:
        self.minutes = minutes
        self._fade.stop()
        self._timer.stop()
        if minutes:
            self._fade.setDuration(FADE_MS)
            self._timer.start(round(60_000 * minutes))
        self._player.set_fade(1)
        self.changed.emit()

    def _on_faded(self) -> None:
        self._player.set_playing(False)
        self.set_minutes(0)
