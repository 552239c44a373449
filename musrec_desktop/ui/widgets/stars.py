"""Five stars in a row: painting them, and telling which one a point is on."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QPainter

from musrec_desktop.ui.widgets.icons import phosphor_font
from musrec_desktop.ui.widgets.painting import LEFT
from musrec_desktop.ui.widgets.theme import COLOURS

STARS = 5
_STAR_PX = 15  # each glyph is as wide as the font is high


def paint_stars(painter: QPainter, area: QRect, stars: float, colour: str, *, offer: bool) -> None:
    """Paint a rating, aligned right. `offer` also outlines the stars that could be given."""
    family, codes = phosphor_font()
    full, half, empty = (chr(int(codes[f"star{kind}"], 16)) for kind in ("-fill", "-half-fill", ""))
    font = QFont(family)
    font.setPixelSize(_STAR_PX)
    painter.save()
    painter.setFont(font)
    given = full * int(stars) + half * bool(stars % 1)
    for text, pen in ((empty * STARS * offer, "muted"), (given, colour)):
        painter.setPen(COLOURS[pen])
        painter.drawText(area.adjusted(_indent(area), 0, 0, 0), LEFT, text)
    painter.restore()


def star_at(area: QRect, x: int) -> int:
    """The number of the star at `x`, counting from 1, or 0 if there is none."""
    number = (x - area.left() - _indent(area)) // _STAR_PX + 1
    return number if 0 < number <= STARS else 0


def _indent(area: QRect) -> int:
    return max(0, area.width() - STARS * _STAR_PX)
