"""Functions that build row and column layouts from lists of widgets."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from musrec_desktop.ui.widgets.properties import set_properties

STRETCH = None
Part = QWidget | QLayout | int | None  # a number is a gap


def rule() -> QFrame:
    line = set_properties(QFrame(), objectName="rule")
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
    frame = set_properties(QFrame(), objectName=name)
    frame.setLayout(layout)
    return frame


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
