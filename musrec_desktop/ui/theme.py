"""Colours, icons and type, following the system's light or dark scheme."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

_RESOURCES = Path(str(files("musrec_desktop") / "resources"))
_SCHEMES = {  # light, dark
    "page": ("#ffffff", "#1b1b20"),
    "panel": ("#f5f5f8", "#131317"),
    "raised": ("#e9e9ef", "#2a2a32"),
    "line": ("#dedee6", "#30303a"),
    "text": ("#1c1c24", "#ececf1"),
    "muted": ("#63636f", "#a0a0ad"),
    "faint": ("#a6a6b2", "#61616e"),
    "accent": ("#5747d6", "#aaa0ff"),
    "on_accent": ("#ffffff", "#17142e"),
    "ticked": ("#5747d6", "#6f60ea"),
    "tint": ("#e7e4fc", "#35314f"),
}
_PALETTE = {
    "page": ("Window", "Base"),
    "panel": ("AlternateBase", "ToolTipBase"),
    "raised": ("Button",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "muted": ("PlaceholderText",),
    "accent": ("Accent", "Link", "LinkVisited"),
    "tint": ("Highlight",),
}
# These objects are changed in place, so icons and painters that hold one follow the scheme.
COLOURS = {name: QColor() for name in _SCHEMES}


def follow_system(application: QApplication) -> None:
    application.setStyle("Fusion")
    hints = application.styleHints()
    hints.colorSchemeChanged.connect(lambda scheme: apply_scheme(application, scheme))
    apply_scheme(application, hints.colorScheme())


def apply_scheme(application: QApplication, scheme: Qt.ColorScheme) -> None:
    values = {name: pair[scheme == Qt.ColorScheme.Dark] for name, pair in _SCHEMES.items()}
    for name, value in values.items():
        COLOURS[name].setRgb(QColor(value).rgb())
    palette = QPalette(COLOURS["raised"], COLOURS["page"])
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], COLOURS[name])
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], COLOURS["faint"])
    application.setPalette(palette)
    sheet = (_RESOURCES / "style.qss").read_text(encoding="utf-8")
    application.setStyleSheet(Template(sheet).substitute(values, resources=_RESOURCES.as_posix()))


def is_dark() -> bool:
    return COLOURS["page"].lightness() < 128


@cache
def icon(name: str, colour: str = "text", *, opacity: float = 1.0) -> QIcon:
    """A Phosphor icon; it takes the accent when its button is checked."""
    shade = COLOURS[colour]
    made: QIcon = qtawesome.icon(
        f"ph.{name}",
        opacity=opacity,
        color=shade,
        color_on=COLOURS["accent"],
        color_on_active=COLOURS["accent"],
        color_active=shade,
        color_selected=shade,
        color_disabled=COLOURS["faint"],
    )
    return made


def application_icon() -> QIcon:
    return QIcon(str(_RESOURCES / "musrec.svg"))


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPointSizeF(made.pointSizeF() * scale)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made
