"""Actions, buttons, menus and sliders."""

import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QMenu,
    QPushButton,
    QScrollBar,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.properties import set_properties

Keys = Sequence[str | QKeySequence.StandardKey]
# Qt turns Ctrl into Cmd on macOS, where these two hide and minimise every program's window.
# They keep the Control key there, which Qt calls Meta.
_MACOS_KEYS = {"Ctrl+H": "Meta+H", "Ctrl+M": "Meta+M"}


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
    made = set_properties(
        QToolButton(), iconSize=QSize(size, size), focusPolicy=Qt.FocusPolicy.TabFocus
    )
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
    if not isinstance(key, str):
        return QKeySequence.keyBindings(key)
    return [QKeySequence(_MACOS_KEYS.get(key, key) if sys.platform == "darwin" else key)]


def is_typing(event: QKeyEvent) -> bool:
    """Whether the key types a visible character. Ctrl and Alt together are AltGr on Windows."""
    keys, text = Qt.KeyboardModifier, event.text().strip()
    held = event.modifiers() & (keys.ControlModifier | keys.AltModifier)
    return (
        bool(text) and text.isprintable() and held not in (keys.ControlModifier, keys.AltModifier)
    )


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Slider(QSlider):
    """A slider that jumps to where it is clicked, and reports only the user's changes."""

    def __init__(self, name: str, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        set_properties(self, accessibleName=name, focusPolicy=Qt.FocusPolicy.TabFocus)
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


def hide_when_unneeded(bar: QScrollBar) -> None:
    """Blank an always-on scroll bar while it is not needed, so that the page does not shift."""
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    bar.setEnabled(False)
