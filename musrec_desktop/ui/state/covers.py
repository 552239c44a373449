"""Cover pictures: read off the UI thread, kept in a bounded cache, with a placeholder."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QGuiApplication,
    QImage,
    QImageReader,
    QPainter,
    QPixmap,
    QPixmapCache,
)

from musrec_desktop.core.store import Store
from musrec_desktop.library.browse.artwork import cover_key, cover_pictures
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.artwork import Artwork, CoverShape
from musrec_desktop.ui.widgets.placeholder import hue_of, placeholder

MAX_COVER_PIXELS = 50_000_000
_SCREENFULS_CACHED = 1.5
_REPAINT_DELAY_MS = 40  # so that a grid is not painted again for each cover
_MAX_REQUESTS = 120  # more than a screenful; older requests have scrolled out of sight
_SWATCH_PX = 12  # the side of the thumbnail from which a cover's main colour is taken
_HUE_STEP = 20


class _CoverRequest(NamedTuple):
    tracks: Sequence[Track]
    side: int
    shape: CoverShape


class Covers(QObject):
    loaded = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        load_image_plugins()
        pixels = max(
            screen.size().width() * screen.size().height() * screen.devicePixelRatio() ** 2
            for screen in QGuiApplication.screens()
        )
        QPixmapCache.setCacheLimit(round(_SCREENFULS_CACHED * max(pixels, 1e6) * 4 / 1024))
        self._store, self._executor = store, SerialExecutor(store.main)
        self._requests: dict[str, _CoverRequest] = {}  # by key, the latest last
        self._absent: set[str] = set()  # the keys for which no cover was found
        self._retried: set[str] = set()  # those that were absent until the last scan
        self._loading = ""
        self._announcing = QTimer(self, singleShot=True, interval=_REPAINT_DELAY_MS)
        self._announcing.timeout.connect(self.loaded)

    def draw(self, painter: QPainter, area: QRect, artwork: Artwork) -> None:
        """Draw the artwork's cover, or a placeholder if it has none. It is grey while it loads."""
        side = round(area.width() * painter.device().devicePixelRatioF())
        tracks = self._tracks(artwork)
        picture = self._picture(tracks, side, artwork.shape)
        key = "" if picture or not tracks else _key(tracks, side, artwork.shape)
        is_loading = key and key not in self._absent and key not in self._retried
        if not picture and not is_loading and (seed := _seed(artwork, tracks)):
            picture = _placeholder(artwork, tracks, seed, side)
        if picture:
            painter.drawPixmap(area, picture)
            return
        inset = round(area.width() * 0.3)
        painter.save()
        _fill_shape(painter, area, QBrush(theme.COLOURS["raised"]), artwork.shape)
        painter.restore()
        icon = icons.icon(artwork.icon, opacity=0.2 if is_loading else 0.4)
        icon.paint(painter, area.adjusted(inset, inset, -inset, -inset))

    def tint(self, artwork: Artwork) -> QColor:
        """The artwork's main colour, made light or dark enough to stand behind text."""
        tracks, lightness = self._tracks(artwork), 52 if theme.is_dark() else 222
        if not (swatch := self._picture(tracks, _SWATCH_PX, CoverShape.SQUARE)):
            seed = _seed(artwork, tracks)
            return QColor.fromHsl(hue_of(seed), 80, lightness) if seed else theme.COLOURS["raised"]
        image, weights = swatch.toImage(), Counter[int]()
        for x, y in product(range(_SWATCH_PX), repeat=2):
            colour = image.pixelColor(x, y)
            weights[colour.hsvHue() // _HUE_STEP] += colour.hsvSaturation() * colour.value() // 255
        ((step, _),) = weights.most_common(1)
        saturation = min(110 if theme.is_dark() else 150, 4 * weights.total() // _SWATCH_PX**2)
        return QColor.fromHsl(max(0, step) * _HUE_STEP + _HUE_STEP // 2, saturation, lightness)

    def retry(self) -> None:
        """Look again for the covers that were not found, whose drive may have been away."""
        if self._absent:
            self._retried |= self._absent
            self._absent.clear()
            self.loaded.emit()

    def close(self) -> None:
        self._executor.close()

    def _tracks(self, artwork: Artwork) -> list[Track]:
        return list(filter(None, map(self._store.snapshot.catalogue.get, artwork.track_ids)))

    def _picture(self, tracks: list[Track], side: int, shape: CoverShape) -> QPixmap | None:
        if not tracks:
            return None
        key, pixmap = _key(tracks, side, shape), QPixmap()
        if QPixmapCache.find(key, pixmap):
            return pixmap
        if key not in self._absent and key != self._loading and key not in self._requests:
            self._requests[key] = _CoverRequest(tracks, side, shape)
            if len(self._requests) > _MAX_REQUESTS:
                del self._requests[next(iter(self._requests))]
            self._load_next()
        return None

    def _load_next(self) -> None:
        if self._requests and not self._loading:
            self._loading, request = self._requests.popitem()
            self._executor.run(
                partial(_render, self._store.library, request),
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


def _render(library: Library, request: _CoverRequest) -> QImage | None:
    side, wanted = request.side, 4 if request.shape is CoverShape.COLLAGE else 1
    images: list[QImage] = []
    for track in request.tracks:
        if (image := read_cover(library, track, side)) is not None and image not in images:
            images.append(image)
        if len(images) == wanted:
            break
    if not images:
        return None
    return _shaped(_collage(images, side) if len(images) > 1 else images[0], request.shape)


def _shaped(square: QImage, shape: CoverShape) -> QImage:
    shaped = QImage(square.size(), QImage.Format.Format_ARGB32_Premultiplied)
    shaped.fill(0)
    with QPainter(shaped) as painter:
        _fill_shape(painter, shaped.rect(), QBrush(square), shape)
    return shaped


def load_image_plugins() -> None:
    """Load Qt's image plugins now, as their first use off the UI thread can deadlock."""
    QImageReader.supportedImageFormats()


def read_cover(library: Library, track: Track, side: int) -> QImage | None:
    """The track's cover, cropped to a square of `side` pixels, or None."""
    for data in cover_pictures(track, library):
        # Not from a QBuffer: Qt would call back into Python while it holds its image plugins'
        # lock, and deadlock with a UI thread that is loading an icon.
        with TemporaryDirectory() as folder:
            path = Path(folder, "cover")
            path.write_bytes(data)
            if (image := _read_square(path, side)) is not None:
                return image
    return None


def _read_square(path: Path, side: int) -> QImage | None:
    reader = QImageReader(str(path))
    size = reader.size()
    if not 0 < size.width() * size.height() <= MAX_COVER_PIXELS:
        return None
    expand = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    reader.setScaledSize(size.scaled(QSize(side, side), expand))
    if (image := reader.read()).isNull():
        return None
    return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)


def _collage(images: list[QImage], side: int) -> QImage:
    """The images in a square of two by two. With fewer than four, some repeat diagonally."""
    collage, half = QImage(side, side, QImage.Format.Format_RGB32), (side + 1) // 2
    quarters = {2: [0, 1, 1, 0], 3: [0, 1, 2, 0], 4: [0, 1, 2, 3]}[len(images)]
    with QPainter(collage) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for (top, left), number in zip(product((0, half), repeat=2), quarters, strict=True):
            painter.drawImage(QRect(left, top, half, half), images[number])
    return collage


def _fill_shape(painter: QPainter, area: QRect, brush: QBrush, shape: CoverShape) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    radius = area.width() / 2 if shape is CoverShape.ROUND else max(4, area.width() / 20)
    painter.drawRoundedRect(area, radius, radius)


def _key(tracks: list[Track], side: int, shape: CoverShape) -> str:
    return f"{side}{shape.name}{''.join(map(cover_key, tracks))}"


def _seed(artwork: Artwork, tracks: list[Track]) -> str:
    """The text that decides a placeholder: the artwork's name, or else its album or its track."""
    if artwork.name or not tracks:
        return artwork.name
    track = tracks[0]
    owner = track.album_artist or os.path.basename(album_folder(track.path))
    return ascii((without_disc(track.album), owner)) if track.album else track.headline


def _placeholder(artwork: Artwork, tracks: list[Track], seed: str, side: int) -> QPixmap:
    """The cached placeholder. Albums and people get initials, and lists and tags their icon."""
    if artwork.name:
        name = artwork.name if artwork.shape is CoverShape.ROUND else ""
    else:
        name = without_disc(tracks[0].album) or tracks[0].title
    icon = "" if name else artwork.icon
    key, pixmap = ascii((seed, side, artwork.shape, icon, theme.is_dark())), QPixmap()
    if not QPixmapCache.find(key, pixmap):
        image = placeholder(seed, side, name=name, icon=icon)
        QPixmapCache.insert(key, pixmap := QPixmap.fromImage(_shaped(image, artwork.shape)))
    return pixmap
