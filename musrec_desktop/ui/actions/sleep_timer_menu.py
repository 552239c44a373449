"""The choices of the sleep timer."""

from functools import partial
from math import ceil

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from musrec_desktop.core.sleep_timer import SleepTimer
from musrec_desktop.ui.widgets.controls import action

_MINUTES = (0, 15, 30, 45, 60, 90)


class SleepTimerMenu(QMenu):
    def __init__(self, window: QWidget, timer: SleepTimer) -> None:
        super().__init__("Sleep timer", window)
        self.timer = timer
        group = QActionGroup(self)
        for minutes in _MINUTES:
            choice = action(self, "", partial(timer.set_minutes, minutes), checkable=True)
            self.addAction(group.addAction(choice))
        self.aboutToShow.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        for minutes, choice in zip(_MINUTES, self.actions(), strict=True):
            is_chosen, text = minutes == self.timer.minutes, f"{minutes} minutes"
            if is_chosen:
                text += f" ({ceil(self.timer.seconds_left / 60)} left)"
            choice.setText(text if minutes else "Off")
            choice.setChecked(is_chosen)
