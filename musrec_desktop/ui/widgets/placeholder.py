"""A picture for an album, artist or list that has no cover: a pattern and initials of its own.

The same name always gives the same picture.
"""

import random
import re
import unicodedata
import zlib
from collections.abc import Callable
from itertools import product

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QLinearGradient, QPainter, QPolygonF

from musrec_desktop.ui.widgets import icons, theme

# Evenly spaced hues would make a third of all pictures green.
_HUES = (0, 10, 20, 30, 40, 95, 150, 172, 188, 200, 212, 224, 240, 262, 285, 318, 338)
_ARTICLE = re.compile(r"^(the|an?)\s+(?=\S)", re.IGNORECASE)
_MINOR_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to"}


def hue_of(seed: str) -> int:
    return _HUES[zlib.crc32(seed.encode(errors="replace")) % len(_HUES)]


def initials(name: str) -> str:
    """Up to two letters: "DS" for "The Dark Side of the Moon", and "19" for "1989"."""
    name = _ARTICLE.sub("", unicodedata.normalize("NFC", name))
    words = [found[0] for part in name.split() if (found := re.search(r"[^\W_]+", part))]
    if not words:
        return name.strip()[:2]
    first, *others = [words[0], *(word for word in words[1:] if word.lower() not in _MINOR_WORDS)]
    if unicodedata.east_asian_width(first[0]) == "W":
        return first[0]
    if others:
        return first[0].upper() + others[0][0].upper()
    return first[:2].capitalize()


def placeholder(seed: str, side: int, *, name: str, icon: str) -> QImage:
    """A square picture that `seed` decides, with the name's initials or, without one, the icon."""
    chance, hue = random.Random(ascii(seed)), hue_of(seed)
    other_hue = (hue + chance.choice([-55, -30, 30, 45])) % 360
    saturation = chance.randrange(50, 140) + (0 if theme.is_dark() else 30)
    lightness = chance.randrange(40) + (48 if theme.is_dark() else 176)
    image = QImage(side, side, QImage.Format.Format_RGB32)
    gradient = QLinearGradient(0, 0, side, side)
    gradient.setColorAt(0, QColor.fromHsl(hue, saturation, lightness + 8))
    gradient.setColorAt(1, QColor.fromHsl((hue - 16) % 360, saturation, lightness - 12))
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), gradient)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        shade = lightness + (50 if theme.is_dark() else -36)
        painter.setBrush(QBrush(QColor.fromHsl(other_hue, saturation + 30, shade, 85)))
        painter.translate(side / 2, side / 2)
        painter.scale(side / 2, side / 2)
        painter.rotate(90 * chance.randrange(4))
        chance.choice(_PATTERNS)(painter, chance)
        painter.restore()
        if not name:
            inset = round(side * 0.28)
            icons.icon(icon, opacity=0.85).paint(
                painter, image.rect().adjusted(inset, inset, -inset, -inset)
            )
        else:
            font = theme.font()
            font.setWeight(QFont.Weight.Bold)
            font.setPixelSize(round(side * 0.32))
            painter.setFont(font)
            painter.setPen(QColor.fromHsl(hue, 130, 238 if theme.is_dark() else 44))
            painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, initials(name))
    return image


# Each pattern paints translucent shapes in the square from (-1, -1) to (1, 1).


def _rings(painter: QPainter, chance: random.Random) -> None:
    centre, step = QPointF(chance.uniform(0.3, 1), 1), chance.uniform(0.45, 0.7)
    for number in range(1, 4):
        painter.drawEllipse(centre, number * step, number * step)


def _discs(painter: QPainter, chance: random.Random) -> None:
    for x, y in (-0.7, -0.6), (0.8, 0.1), (-0.1, 0.9):
        radius = chance.uniform(0.4, 1)
        painter.drawEllipse(QPointF(x + chance.uniform(-0.2, 0.2), y), radius, radius)


def _stripes(painter: QPainter, chance: random.Random) -> None:
    painter.rotate(chance.choice([25, 45, 65]))
    width = chance.uniform(0.14, 0.4)
    for number in range(-6, 6):
        painter.drawRect(QRectF(2 * number * width, -2, width, 4))


def _peaks(painter: QPainter, chance: random.Random) -> None:
    for x in -0.7, 0.1, 0.8:
        top = QPointF(x, chance.uniform(-0.8, 0.3))
        painter.drawPolygon(QPolygonF([QPointF(x - 1.2, 1), top, QPointF(x + 1.2, 1)]))


def _bars(painter: QPainter, chance: random.Random) -> None:
    count = chance.randrange(4, 8)
    for number in range(count):
        bar = QRectF(2 * (number + 0.1) / count - 1, chance.uniform(-0.8, 0.6), 1.6 / count, 3)
        painter.drawRoundedRect(bar, 0.8 / count, 0.8 / count)


def _quarters(painter: QPainter, chance: random.Random) -> None:
    for x, y in product((-1, 0), repeat=2):
        painter.setClipRect(QRectF(x, y, 1, 1))
        painter.drawEllipse(QPointF(x + chance.randrange(2), y + chance.randrange(2)), 1, 1)


def _rays(painter: QPainter, chance: random.Random) -> None:
    painter.translate(chance.uniform(-1, 0), 1)
    count = chance.randrange(6, 12)
    for number in range(count):
        painter.drawPie(QRectF(-3, -3, 6, 6), 16 * 360 * number // count, 16 * 180 // count)


_PATTERNS: list[Callable[[QPainter, random.Random], None]] = [
    _rings, _discs, _stripes, _peaks, _bars, _quarters, _rays
]  # fmt: skip
