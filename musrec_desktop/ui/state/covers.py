"""Cover pictures: read off the UI thread, kept in a bounded cache, with a placeholder."""

import zlib
from collections import deque
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QObject, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QGuiApplication,
    QImage,
    QImageReader,
    QLinearGradient,
    QPainter,
    QPixmap,
    QPixmapCache,
)

from musrec_desktop.service.artwork import cover_key, cover_pictures
from musrec_desktop.service.records import Track
from musrec_desktop.ui.state.executor import SerialExecutor
from musrec_desktop.ui.widgets import icons, theme

MAX_COVER_PIXELS = 50_000_000
_SCREENFULS_CACHED = 2.5
_GATHER_MS = 40  # so that a grid is not painted again for each cover
_WAITING = 120  # more than a screenful; older requests have scrolled out of sight


class Covers(QObject):
    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        pixels = max(
            screen.size().width() * screen.size().height() * screen.devicePixelRatio() ** 2
            for screen in QGuiApplication.screens()
        )
        QPixmapCache.setCacheLimit(round(_SCREENFULS_CACHED * max(pixels, 1e6) * 4 / 1024))
        self._executor = SerialExecutor(self)
        self._requests: deque[tuple[str, Track, int]] = deque(maxlen=_WAITING)
        self._absent: set[str] = set()
        self._loading = ""
        self._announcing = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._announcing.timeout.connect(self.loaded)

    def draw(
        self,
        painter: QPainter,
        area: QRect,
        track: Track | None,
        icon: str = "music-note",
        name: str = "",
    ) -> None:
        """Without a picture, draw an icon on a colour that depends on `name` or the album."""
        side = round(area.width() * painter.device().devicePixelRatioF())
        if picture := track and self._picture(track, side):
            painter.drawPixmap(area, picture)
            return
        inset = round(area.width() * 0.3)
        painter.save()
        _fill_rounded(
            painter,
            area,
            _placeholder_brush(area, name or (track and (track.album or track.headline)) or ""),
        )
        painter.restore()
        icons.icon(icon, opacity=0.4).paint(painter, area.adjusted(inset, inset, -inset, -inset))

    def retry(self) -> None:
        """Look again for the covers that were not found, whose drive may have been away."""
        if self._absent:
            self._absent.clear()
            self.loaded.emit()

    def close(self) -> None:
        self._executor.close()

    def _picture(self, track: Track, side: int) -> QPixmap | None:
        key, pixmap = f"{side}{cover_key(track)}", QPixmap()
        if QPixmapCache.find(key, pixmap):
            return pixmap
        if (
            key not in self._absent
            and key != self._loading
            and all(key != request[0] for request in self._requests)
        ):
            self._requests.append((key, track, side))
            self._load_next()
        return None

    def _load_next(self) -> None:
        if self._requests and not self._loading:
            self._loading, track, side = self._requests.pop()
            self._executor.run(
                partial(_rounded_cover, track, side),
                self._keep,
                on_error=lambda _: self._keep(None),
            )

    def _keep(self, image: QImage | None) -> None:
        if image is None:
            self._absent.add(self._loading)
        else:
            QPixmapCache.insert(self._loading, QPixmap.fromImage(image))
            if not self._announcing.isActive():
                self._announcing.start()
        self._loading = ""
        self._load_next()


def read_cover(track: Track, side: int) -> QImage | None:
    """Cropped to a square."""
    for data in cover_pictures(track):
        buffer = QBuffer()
        buffer.setData(QByteArray(data))
        reader = QImageReader(buffer)
        size = reader.size()
        if 0 < size.width() * size.height() <= MAX_COVER_PIXELS:
            reader.setScaledSize(
                size.scaled(QSize(side, side), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
            )
            if not (image := reader.read()).isNull():
                left, top = (image.width() - side) // 2, (image.height() - side) // 2
                return image.copy(left, top, side, side)
    return None


def _rounded_cover(track: Track, side: int) -> QImage | None:
    if (image := read_cover(track, side)) is None:
        return None
    rounded = QImage(image.size(), QImage.Format.Format_ARGB32_Premultiplied)
    rounded.fill(0)
    with QPainter(rounded) as painter:
        _fill_rounded(painter, rounded.rect(), QBrush(image))
    return rounded


def _fill_rounded(painter: QPainter, area: QRect, brush: QBrush) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    radius = max(5, area.width() / 16)
    painter.drawRoundedRect(area, radius, radius)


def _placeholder_brush(area: QRect, name: str) -> QBrush:
    if not name:
        return QBrush(theme.COLOURS["raised"])
    hue = zlib.crc32(name.encode()) % 360
    saturation, lightness = (70, 66) if theme.is_dark() else (125, 222)
    gradient = QLinearGradient(area.topLeft(), area.bottomRight())
    gradient.setColorAt(0, QColor.fromHsl(hue, saturation, lightness))
    gradient.setColorAt(1, QColor.fromHsl((hue + 35) % 360, saturation, lightness - 16))
    return QBrush(gradient)
