"""Phosphor icons, drawn from QtAwesome's font file.

Importing QtAwesome would slow the start by 0.4 s. Its layout is not public, so its version is
bounded and a test compares this module with its public interface.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.ui.widgets.theme import COLOURS

_GLYPH_SHARE = 0.875  # of the icon's height


@cache
def icon(name: str, colour: str = "text", *, opacity: float = 1.0) -> QIcon:
    """The Phosphor icon of this name, in a theme colour, or in the accent when checked."""
    return QIcon(_Glyph(name, colour, opacity))


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "musrec.svg"))


class _Glyph(QIconEngine):
    def __init__(self, name: str, colour: str, opacity: float) -> None:
        super().__init__()
        self._name, self._colour, self._opacity = name, colour, opacity

    def paint(self, painter: QPainter, area: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        family, codes = phosphor_font()
        font = QFont(family)
        font.setPixelSize(max(1, round(_GLYPH_SHARE * area.height())))
        colour = "accent" if state == QIcon.State.On else self._colour
        painter.save()
        painter.setFont(font)
        painter.setOpacity(self._opacity)
        painter.setPen(COLOURS["faint" if mode == QIcon.Mode.Disabled else colour])
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, chr(int(codes[self._name], 16)))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._colour, self._opacity)


@cache
def phosphor_font() -> tuple[str, dict[str, str]]:
    """The font's family, and each icon's code point in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    fonts = Path(package.submodule_search_locations[0], "fonts")
    font_id = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor-*.ttf"))))
    codes = json.loads(next(fonts.glob("phosphor-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(font_id)[0], codes
