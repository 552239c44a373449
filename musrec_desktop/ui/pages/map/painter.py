"""Drawing the map's dots, labels and marks. Every position is in pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.ui.listings.map_colours import Colouring
from musrec_desktop.ui.pages.map.geometry import dots
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import CENTRE

_MAX_SMOOTH_DOTS = 1500  # more than this are drawn as pixels
_MAX_LABEL_PX = 320
_LABEL_OFFSET = QPointF(0, 24)  # so that a label does not hide the dots that it names
_HUES = (250, 25, 150, 335, 205, 52, 290, 95, 0, 180)


def class_colours(colouring: Colouring) -> list[QColor]:
    """A colour for each label, followed by grey, at index -1, for tracks in no class."""
    count, lightness = len(colouring.labels), 165 if theme.is_dark() else 130
    if colouring.is_ordered:  # from blue through violet to orange, growing lighter
        steps = np.linspace(0, 1, count).tolist()
        colours = [
            QColor.fromHsl(round(205 + 195 * at) % 360, 190, lightness - 25 + round(30 * at))
            for at in steps
        ]
    else:
        colours = [QColor.fromHsl(_HUES[at % len(_HUES)], 150, lightness) for at in range(count)]
    return [*colours, theme.COLOURS["faint"]]


class MapPainter(QPainter):
    def __init__(self, canvas: QWidget, colours: list[QColor]) -> None:
        super().__init__(canvas)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._width, self._height = canvas.width(), canvas.height()
        self._colours = colours

    def draw_dots(self, pixels: Floats, classes: Ints) -> None:
        x, y = pixels.T
        seen = np.flatnonzero((x >= 0) & (x < self._width) & (y >= 0) & (y < self._height))
        if len(seen) > _MAX_SMOOTH_DOTS:
            self._draw_as_image(x[seen], y[seen], classes[seen])
            return
        self.setPen(Qt.PenStyle.NoPen)
        for point, number in zip(pixels[seen].tolist(), classes[seen].tolist(), strict=True):
            self.setBrush(self._colours[number])
            self.drawEllipse(QPointF(*point), 4, 4)

    def draw_region_names(self, names: list[str], pixels: Floats, *, coloured: bool) -> None:
        self.setFont(theme.font(bold=True))
        taken: list[QRectF] = []
        for number, (name, point) in enumerate(zip(names, pixels.tolist(), strict=True)):
            area = self._label_area(name, QPointF(*point))
            while any(area.intersects(other) for other in taken):
                area.translate(0, area.height() + 2)
            taken.append(area)
            self._draw_label(area, name, self._colours[number if coloured else -1])

    def draw_playing(self, point: QPointF) -> None:
        self._outline_with(QPen(theme.COLOURS["accent"], 3))
        self.drawEllipse(point, 9, 9)

    def draw_lasso(self, corners: list[QPointF]) -> None:
        self._outline_with(QPen(theme.COLOURS["text"], 1.5, Qt.PenStyle.DashLine))
        self.drawPolygon(QPolygonF(corners))

    def draw_pointed(self, point: QPointF, name: str) -> None:
        self._outline_with(QPen(theme.COLOURS["text"], 2))
        self.drawEllipse(point, 6, 6)
        self.setFont(theme.font())
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _MAX_LABEL_PX)
        area = self._label_area(text, point)
        self._draw_label(area, text, theme.COLOURS["text"])

    def _draw_as_image(self, x: Floats, y: Floats, classes: Ints) -> None:
        ratio = self.device().devicePixelRatioF()
        colours = np.array([colour.rgba() for colour in self._colours], np.uint32)[classes]
        side = round(ratio * (3 if len(x) < 10 * _MAX_SMOOTH_DOTS else 2))
        grid = dots(x * ratio, y * ratio, colours, self._width * ratio, self._height * ratio, side)
        height, width = grid.shape
        image = QImage(grid.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        self.drawImage(0, 0, image)

    def _outline_with(self, pen: QPen) -> None:
        self.setPen(pen)
        self.setBrush(Qt.BrushStyle.NoBrush)

    def _label_area(self, text: str, point: QPointF) -> QRectF:
        """The area for a label above a point, moved inside the canvas if the point is visible."""
        metrics = self.fontMetrics()
        area = QRectF(0, 0, metrics.horizontalAdvance(text) + 16, metrics.height() + 6)
        area.moveCenter(point - _LABEL_OFFSET)
        if QRectF(0, 0, self._width, self._height).contains(point):
            area.moveTo(min(max(1, area.x()), self._width - area.width() - 1), max(1, area.y()))
        return area

    def _draw_label(self, area: QRectF, text: str, colour: QColor) -> None:
        ground = QColor(theme.COLOURS["page"])
        ground.setAlpha(225)
        self.setPen(QPen(colour, 1.5))
        self.setBrush(ground)
        self.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        self.setPen(theme.COLOURS["text"])
        self.drawText(area, CENTRE, text)
