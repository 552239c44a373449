"""A message over the window that disappears by itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from musrec_desktop.ui.widgets.labels import Text

_BOTTOM_MARGIN_PX = 90
_MAX_WIDTH_PX = 560


class Toast(Text):
    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.setParent(window)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        width = min(_MAX_WIDTH_PX, self.fontMetrics().horizontalAdvance(text) + 44)
        self.resize(width, self.heightForWidth(width))
        self.move(
            (self.window().width() - width) // 2,
            self.window().height() - self.height() - _BOTTOM_MARGIN_PX,
        )
        self.raise_()
        self.show()
        self._timer.start(2500 + 50 * len(text))
