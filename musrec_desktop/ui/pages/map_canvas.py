"""Drawing the map, and pointing at it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from musrec_desktop.arrays import Floats, positions
from musrec_desktop.service.mapping import REGIONS, LibraryMap
from musrec_desktop.ui import theme
from musrec_desktop.ui.context import Context
from musrec_desktop.ui.pages.map_geometry import Viewport, dots, inside
from musrec_desktop.ui.widgets import CENTRE

_REACH = 10  # pixels within which a dot counts as pointed at
_SMOOTH_DOTS = 1500  # more than this are drawn as pixels
_PANS = {
    Qt.Key.Key_Left: (60, 0),
    Qt.Key.Key_Right: (-60, 0),
    Qt.Key.Key_Up: (0, 60),
    Qt.Key.Key_Down: (0, -60),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class MapCanvas(QWidget):
    lassoed = Signal(object)  # track ids

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Map of the library")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._context = context
        self.map = LibraryMap(
            np.empty(0, np.int64), np.empty((0, 2), np.float32), [], np.empty(0, np.int64)
        )
        self.viewport = Viewport()
        self.lasso_mode = False
        self.pointed: int | None = None  # a row of the map
        self._lasso: list[QPointF] = []
        self._pressed_at = self._last = QPointF()
        context.player.track_changed.connect(self.update)

    def show_map(self, found: LibraryMap) -> None:
        self.map, self.pointed = found, None
        self.update()

    def pixels(self, spots: Floats | None = None) -> Floats:
        return self.viewport.pixels(
            self.map.spots if spots is None else spots, self.width(), self.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pixels = self.pixels()
            self._draw_dots(painter, pixels)
            painter.setFont(theme.font(bold=True))
            taken: list[QRectF] = []
            for (name, *spot), colour in zip(self.map.regions, _colours(), strict=False):
                area = self._label_area(
                    painter, name, QPointF(*self.pixels(np.array([spot], np.float32))[0].tolist())
                )
                while any(area.intersects(other) for other in taken):
                    area.translate(0, area.height() + 2)
                taken.append(area)
                _draw_label(painter, area, name, colour)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for row in positions(self.map.ids, [self._context.player.queue.current or 0]):
                painter.setPen(QPen(theme.COLOURS["accent"], 3))
                painter.drawEllipse(QPointF(*pixels[row].tolist()), 9, 9)
            painter.setPen(QPen(theme.COLOURS["text"], 1.5, Qt.PenStyle.DashLine))
            painter.drawPolygon(QPolygonF(self._lasso))
            self._draw_pointed(painter, pixels)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, centre = Qt.Key(event.key()), QRectF(self.rect()).center()
        if key in _PANS:
            self.viewport.pan(*_PANS[key])
        elif key in _ZOOMS:
            self._zoom(_ZOOMS[key], centre)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._play_pointed()
        else:
            return super().keyPressEvent(event)
        return self._point_at(centre, np.inf)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last = event.position()
        self._lasso = (
            [event.position()]
            if self.lasso_mode or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            else []
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            return self._point_at(event.position(), _REACH)
        if self._lasso:
            self._lasso.append(event.position())
        else:
            self.viewport.pan(
                event.position().x() - self._last.x(), event.position().y() - self._last.y()
            )
        self._last = event.position()
        return self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if len(self._lasso) > 2:
            corners = np.array([(point.x(), point.y()) for point in self._lasso])
            self.lassoed.emit(self.map.ids[inside(self.pixels(), corners)].tolist())
        elif (
            event.position() - self._pressed_at
        ).manhattanLength() < 4 and event.button() == Qt.MouseButton.LeftButton:
            self._point_at(event.position(), _REACH)
            self._play_pointed()
        self._lasso = []
        self.update()

    def _zoom(self, factor: float, at: QPointF) -> None:
        self.viewport.zoom(factor, at.x() - self.width() / 2, at.y() - self.height() / 2)
        self.update()

    def _point_at(self, point: QPointF, reach: float) -> None:
        x, y = self.pixels().T
        distances = np.hypot(x - point.x(), y - point.y())
        pointed = int(distances.argmin()) if len(distances) and distances.min() <= reach else None
        if pointed != self.pointed or reach > _REACH:
            self.pointed = pointed
            self.update()

    def _play_pointed(self) -> None:
        if self.pointed is not None:
            self._context.player.play_now([int(self.map.ids[self.pointed])])

    def _draw_dots(self, painter: QPainter, pixels: Floats) -> None:
        x, y = pixels.T
        seen = np.flatnonzero((x >= 0) & (x < self.width()) & (y >= 0) & (y < self.height()))
        colours, region_of = _colours(), self.map.region_of[seen]
        if len(seen) > _SMOOTH_DOTS:
            ratio, palette = (
                self.devicePixelRatioF(),
                np.array([colour.rgba() for colour in colours], np.uint32),
            )
            side = round(ratio * (3 if len(seen) < 10 * _SMOOTH_DOTS else 2))
            grid = dots(
                x[seen] * ratio,
                y[seen] * ratio,
                palette[region_of],
                self.width() * ratio,
                self.height() * ratio,
                side,
            )
            image = QImage(
                grid.data, grid.shape[1], grid.shape[0], QImage.Format.Format_ARGB32_Premultiplied
            )
            image.setDevicePixelRatio(ratio)
            painter.drawImage(0, 0, image)
            return
        painter.setPen(Qt.PenStyle.NoPen)
        for (left, top), region in zip(pixels[seen].tolist(), region_of.tolist(), strict=True):
            painter.setBrush(colours[region])
            painter.drawEllipse(QPointF(left, top), 4, 4)

    def _draw_pointed(self, painter: QPainter, pixels: Floats) -> None:
        if self.pointed is not None and (
            track := self._context.store.snapshot.catalogue.get(self.map.ids[self.pointed])
        ):
            point = QPointF(*pixels[self.pointed].tolist())
            painter.setPen(QPen(theme.COLOURS["text"], 2))
            painter.drawEllipse(point, 6, 6)
            painter.setFont(theme.font())
            text = painter.fontMetrics().elidedText(
                track.headline, Qt.TextElideMode.ElideRight, 320
            )
            area = self._label_area(painter, text, point - QPointF(0, 24))
            area.moveTo(min(max(0, area.x()), self.width() - area.width()), max(0, area.y()))
            _draw_label(painter, area, text, theme.COLOURS["text"])

    @staticmethod
    def _label_area(painter: QPainter, text: str, centre: QPointF) -> QRectF:
        area = QRectF(
            0,
            0,
            painter.fontMetrics().horizontalAdvance(text) + 16,
            painter.fontMetrics().height() + 6,
        )
        area.moveCenter(centre)
        return area


def _draw_label(painter: QPainter, area: QRectF, text: str, colour: QColor) -> None:
    ground = QColor(theme.COLOURS["page"])
    ground.setAlpha(225)
    painter.setPen(QPen(colour, 1.5))
    painter.setBrush(ground)
    painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
    painter.setPen(theme.COLOURS["text"])
    painter.drawText(area, CENTRE, text)


def _colours() -> list[QColor]:
    """One for each region, and last the grey of tracks in none."""
    lightness = 170 if theme.is_dark() else 140
    return [
        *(QColor.fromHsl((250 + 108 * at) % 360, 125, lightness) for at in range(REGIONS)),
        theme.COLOURS["faint"],
    ]
