"""Pointing at the map: hover, click, pan, zoom and lasso."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from musrec_desktop.arrays import Floats, id_array, positions
from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.mixes.library_map import LibraryMap
from musrec_desktop.ui.listings.map_colours import Colouring
from musrec_desktop.ui.pages.map.geometry import Viewport, inside
from musrec_desktop.ui.pages.map.painter import MapPainter, class_colours

_HOVER_RADIUS_PX = 10  # within which a dot counts as pointed at
_CLICK_TOLERANCE_PX = 4  # how far the mouse may move during a click
_PAN_PX = {
    Qt.Key.Key_Left: (60, 0),
    Qt.Key.Key_Right: (-60, 0),
    Qt.Key.Key_Up: (0, 60),
    Qt.Key.Key_Down: (0, -60),
}
_ZOOM_FACTORS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class MapCanvas(QWidget):
    lassoed = Signal(object)  # track ids

    def __init__(self, store: Store, player: Player) -> None:
        super().__init__()
        self.setAccessibleName("Map of the library")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._store, self._player = store, player
        self.map = LibraryMap(id_array(), np.empty((0, 2), np.float32), [], id_array())
        self.colouring = Colouring(id_array(), [])
        self.viewport = Viewport()
        self.lasso_mode = False
        self.pointed: int | None = None  # a row of the map
        self._lasso: list[QPointF] = []
        self._pressed_at = self._last = QPointF()
        player.track_changed.connect(self.update)

    def show_map(self, found: LibraryMap, colouring: Colouring) -> None:
        self.map, self.colouring, self.pointed = found, colouring, None
        self.update()

    def pixels(self, spots: Floats | None = None) -> Floats:
        return self.viewport.pixels(
            self.map.spots if spots is None else spots, self.width(), self.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        found, pixels = self.map, self.pixels()
        centres = np.array([(x, y) for _, x, y in found.regions], np.float32).reshape(-1, 2)
        playing = positions(found.ids, [self._player.queue.current or 0])
        with (painter := MapPainter(self, class_colours(self.colouring))):
            painter.draw_dots(pixels, self.colouring.classes)
            painter.draw_region_names(
                [name for name, *_ in found.regions],
                self.pixels(centres),
                coloured=self.colouring.classes is found.region_of,
            )
            for point in pixels[playing].tolist():
                painter.draw_playing(QPointF(*point))
            painter.draw_lasso(self._lasso)
            catalogue = self._store.snapshot.catalogue
            if self.pointed is not None and (track := catalogue.get(found.ids[self.pointed])):
                painter.draw_pointed(QPointF(*pixels[self.pointed].tolist()), track.headline)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, centre = Qt.Key(event.key()), QRectF(self.rect()).center()
        if key in _PAN_PX:
            self.viewport.pan(*_PAN_PX[key])
        elif key in _ZOOM_FACTORS:
            self._zoom(_ZOOM_FACTORS[key], centre)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._play_pointed()
        else:
            return super().keyPressEvent(event)
        return self._point_at(centre, np.inf)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last = event.position()
        with_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._lasso = [event.position()] if self.lasso_mode or with_shift else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            return self._point_at(event.position(), _HOVER_RADIUS_PX)
        if self._lasso:
            self._lasso.append(event.position())
        else:
            moved = event.position() - self._last
            self.viewport.pan(moved.x(), moved.y())
        self._last = event.position()
        return self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - self._pressed_at
        if len(self._lasso) > 2:
            corners = np.array([(point.x(), point.y()) for point in self._lasso])
            self.lassoed.emit(self.map.ids[inside(self.pixels(), corners)].tolist())
        elif (
            moved.manhattanLength() < _CLICK_TOLERANCE_PX
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self._point_at(event.position(), _HOVER_RADIUS_PX)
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
        if pointed != self.pointed or reach > _HOVER_RADIUS_PX:
            self.pointed = pointed
            self.update()

    def _play_pointed(self) -> None:
        if self.pointed is not None:
            self._player.play_now([int(self.map.ids[self.pointed])])
