"""Small widgets and layouts that every view is built from. All of them show text as it is."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from musrec_desktop.ui import icons, theme

Target = TypeVar("Target", bound=QObject)
STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap
Index = QModelIndex | QPersistentModelIndex
Keys = Sequence[str | QKeySequence.StandardKey]
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def having(target: Target, **properties: object) -> Target:
    """Sets Qt properties. Constructors take them too, but the type stubs omit inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(f"{type(target).__name__} has no property {name} for {value!r}")
    return target


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def draw_line(
    painter: QPainter, area: QRect, text: str, colour: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(theme.COLOURS[colour])
    painter.drawText(
        area,
        align,
        painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width()),
    )


def highlight(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """The rounded ground of an item that is selected or under the mouse."""
    selected = option.state & QStyle.StateFlag.State_Selected
    if selected or option.state & QStyle.StateFlag.State_MouseOver:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.COLOURS["tint" if selected else "raised"])
        painter.drawRoundedRect(option.rect, 8, 8)


class Text(QLabel):
    """Wraps."""

    def __init__(
        self, text: str = "", *, scale: float = 1.0, bold: bool = False, muted: bool = False
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setFont(theme.font(scale, bold=bold))
        self.setProperty("muted", muted)

    def show_text(self, text: str) -> None:
        """Takes no room while there is nothing to say."""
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
                painter, self.rect(), self.text(), "muted" if self.property("muted") else "text"
            )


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


def button(
    text: str, act: Callable[[], object], icon: str = "", *, primary: bool = False
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("primary", primary)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if icon:
        made.setIcon(icons.icon(icon, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: act())
    return made


def icon_button(action: QAction, size: int = 18) -> QToolButton:
    made = having(QToolButton(), iconSize=QSize(size, size), focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setDefaultAction(action)
    return made


def action(
    parent: QWidget,
    text: str,
    act: Callable[[], object],
    icon: str = "",
    keys: Keys = (),
    *,
    checkable: bool = False,
) -> QAction:
    made = QAction(text, parent, checkable=checkable)
    made.triggered.connect(lambda: act())
    if icon:
        made.setIcon(icons.icon(icon))
    made.setShortcuts([shortcut for key in keys for shortcut in _shortcuts(key)])
    if shown := made.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
        made.setToolTip(f"{made.toolTip()} ({shown})")
    return made


def _shortcuts(key: str | QKeySequence.StandardKey) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def rule() -> QFrame:
    line = having(QFrame(), objectName="rule")
    line.setFixedHeight(1)
    return line


def row(
    *parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(
    *parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def boxed(layout: QLayout, name: str = "") -> QFrame:
    frame = having(QFrame(), objectName=name)
    frame.setLayout(layout)
    return frame


class Slider(QSlider):
    """Jumps to where it is clicked, and reports only what the user does."""

    def __init__(self, name: str, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        having(self, accessibleName=name, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(moved)

    def show_value(self, value: int, maximum: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(maximum)
            self.setValue(value)
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = round(event.position().x()) - 6
        self.setValue(
            QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, self.width() - 12)
        )
        super().mousePressEvent(event)


class Notice(QWidget):
    """What a view says while it has nothing to show."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.detail = Text(scale=1.2, bold=True), Text(muted=True)
        for label in (self.heading, self.detail):
            label.setAlignment(CENTRE)
        self.setLayout(column(STRETCH, self.heading, self.detail, STRETCH, margins=(32, 0, 32, 48)))

    def say(self, text: str) -> None:
        """The first line is the heading."""
        heading, _, detail = text.partition("\n")
        self.heading.setText(heading)
        self.detail.setText(detail)


def _fill(
    layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
