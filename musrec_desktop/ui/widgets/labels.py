"""Labels and links that show their text literally, never as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QSizePolicy, QWidget

from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.layouts import STRETCH, column
from musrec_desktop.ui.widgets.painting import CENTRE, draw_line


def tooltip(text: str) -> str:
    """The text escaped for a tooltip, which Qt might otherwise read as HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


class Text(QLabel):
    """A label of plain text that wraps."""

    def __init__(
        self, text: str = "", *, scale: float = 1.0, bold: bool = False, muted: bool = False
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setFont(theme.font(scale, bold=bold))
        self.setProperty("muted", muted)

    def show_text(self, text: str) -> None:
        """Set the text, and hide the widget if it is empty."""
        self.setText(text)
        self.setVisible(bool(text))


class Line(Text):
    """One line, cut short where it does not fit."""

    def __init__(
        self, text: str = "", *, scale: float = 1.0, bold: bool = False, muted: bool = False
    ) -> None:
        super().__init__(text, scale=scale, bold=bold, muted=muted)
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_line(
                painter,
                self.contentsRect(),
                self.text(),
                "muted" if self.property("muted") else "text",
            )


class TextLink(QAbstractButton):
    """One line that leads to another page, cut short where it does not fit."""

    def __init__(
        self, text: str, act: Callable[[], object], *, scale: float = 1.0, muted: bool = False
    ) -> None:
        super().__init__()
        self._colour = "muted" if muted else "text"
        self.setText(text)
        self.setFont(theme.font(scale))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: act())

    def show_text(self, text: str) -> None:
        """Set the text, and hide the widget if it is empty."""
        self.setText(menu_text(text))
        self.setVisible(bool(text))

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self._plain_text) + 2, metrics.height())

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point) and point.x() < self.sizeHint().width()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = "accent" if self.underMouse() or self.hasFocus() else self._colour
        with QPainter(self) as painter:
            draw_line(painter, self.rect(), self._plain_text, colour)

    @property
    def _plain_text(self) -> str:
        return self.text().replace("&&", "&")


def caption(text: str = "") -> Text:
    label = Text(text, muted=True)
    label.setWordWrap(False)
    label.setMinimumHeight(label.fontMetrics().height() + 8)  # as tall as a chip
    return label


def link(text: str, address: str) -> QLabel:
    label = QLabel(
        openExternalLinks=True, textInteractionFlags=Qt.TextInteractionFlag.TextBrowserInteraction
    )
    set_link(label, text, address)
    return label


def set_link(label: QLabel, text: str, address: str) -> None:
    label.setText(f'<a href="{html.escape(address)}">{html.escape(text)}</a>')


class Notice(QWidget):
    """A centred message for a view that has nothing to show."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.detail = Text(scale=1.2, bold=True), Text(muted=True)
        for label in (self.heading, self.detail):
            label.setAlignment(CENTRE)
        self.setLayout(column(STRETCH, self.heading, self.detail, STRETCH, margins=(32, 0, 32, 48)))

    def say(self, text: str) -> None:
        """Show a message, whose first line is the heading."""
        heading, _, detail = text.partition("\n")
        self.heading.setText(heading)
        self.detail.setText(detail)
