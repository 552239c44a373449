"""What is going on in the background, how long it will take, and a button to pause it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.online import Online
from musrec_desktop.text import span
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.labels import Line
from musrec_desktop.ui.widgets.layouts import column, row
from musrec_desktop.ui.widgets.properties import set_properties


class JobProgress(QWidget):
    def __init__(self, work: Indexing | Online, name: str) -> None:
        super().__init__()
        self._work, self._name = work, name
        self.label = Line()
        self._count = Line(scale=0.9, muted=True)
        self._left = Line(scale=0.9, muted=True)
        self._bar = set_properties(QProgressBar(textVisible=False), accessibleName="Progress")
        self.pause = action(self, "", lambda: work.set_paused(not work.paused), "pause")
        top = row(self.label, icon_button(self.pause, 14), spacing=0)
        self._column = column(top, self._bar, self._count, self._left, spacing=3)
        self.setLayout(self._column)
        self.set_compact(False)
        work.progressed.connect(self._show)
        self._show()

    def set_compact(self, compact: bool) -> None:
        """Show only the bar and the button, or the text too."""
        for line in (self.label, self._count, self._left):
            line.setHidden(compact)
        self._column.setContentsMargins(*((4, 0, 4, 0) if compact else (8, 0, 4, 0)))

    def _show(self) -> None:
        progress, paused = self._work.progress, self._work.paused
        self.setVisible(progress is not None)
        self.pause.setText(f"{'Resume' if paused else 'Pause'} {self._name}")
        self.pause.setIcon(icons.icon("play" if paused else "pause"))
        if progress:
            activity, done, total, seconds_left = progress
            self.label.setText("Paused" if paused else activity)
            self._bar.setUpdatesEnabled(False)  # or it has the whole window painted here and now
            self._bar.setRange(0, total or int(paused))
            self._bar.setValue(done)
            self._bar.setUpdatesEnabled(True)
            self._count.setText(
                f"{done:,} of {total:,}" if total else f"{done:,} so far" if done else ""
            )
            self._left.setText("" if paused or not seconds_left else _time_left(seconds_left))


def _time_left(seconds: float) -> str:
    return f"About {span(seconds)} left" if seconds >= 60 else "Under a minute left"
