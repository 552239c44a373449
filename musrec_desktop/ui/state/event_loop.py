"""Qt's event loop, in the form that `core` runs on."""

from collections.abc import Callable
from typing import TypeVarTuple

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtCore import Signal as QtSignal

from musrec_desktop.runtime.main_thread import Signal

Arguments = TypeVarTuple("Arguments")


class _Delay(QTimer):
    def cancel(self) -> None:
        self.stop()
        self.deleteLater()


class QtEventLoop(QObject):
    _posted = QtSignal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self._posted.emit(callback)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> _Delay:
        delay = _Delay(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        delay.timeout.connect(callback)
        delay.timeout.connect(delay.deleteLater)
        delay.start(round(1000 * seconds))
        return delay

    def _run(self, callback: Callable[[], object]) -> None:
        callback()


def listen(
    widget: QObject, signal: Signal[*Arguments], listener: Callable[[*Arguments], object]
) -> None:
    """Connect to a signal of `core` until the widget is destroyed, as a closed dialog is."""
    signal.connect(listener)
    widget.destroyed.connect(lambda: signal.disconnect(listener))
