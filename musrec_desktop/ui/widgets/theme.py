"""Colours and type, in a light or a dark scheme."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from musrec_desktop.bundled import RESOURCES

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


THEMES = {"system": "Same as the system", "light": "Light", "dark": "Dark"}
_FORCED = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def install(application: QApplication) -> None:
    """Style the application, in the system's scheme until `choose` picks another."""
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(lambda: _update(application))
    _apply_scheme(application, application.styleHints().colorScheme())


def choose(name: str) -> None:
    """Switch to the scheme with this key in THEMES."""
    application = QApplication.instance()
    if isinstance(application, QApplication) and application.property("theme") != name:
        application.setProperty("theme", name)
        # The title bar and native dialogs follow this, where the platform allows.
        application.styleHints().setColorScheme(_FORCED.get(name, Qt.ColorScheme.Unknown))
        _update(application)


def _update(application: QApplication) -> None:
    scheme = _FORCED.get(application.property("theme"), application.styleHints().colorScheme())
    if (scheme == Qt.ColorScheme.Dark) != is_dark():
        _apply_scheme(application, scheme)


def _apply_scheme(application: QApplication, scheme: Qt.ColorScheme) -> None:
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
    sheet = (RESOURCES / "style.qss").read_text(encoding="utf-8")
    application.setStyleSheet(Template(sheet).substitute(values, resources=RESOURCES.as_posix()))


def is_dark() -> bool:
    return COLOURS["page"].lightness() < 128


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    made = QApplication.font()
    made.setPointSizeF(made.pointSizeF() * scale)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made
