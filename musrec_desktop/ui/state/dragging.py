"""Dragging tracks: as ids inside the window, and as files to other programs."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QDrag, QDropEvent, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from musrec_desktop.arrays import id_array
from musrec_desktop.core.store import Store
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.text import counted
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.painting import CENTRE, draw_line

MAX_FILES_DRAGGED = 5000  # more would delay the drag, and so only work inside the window
_MAX_LABEL_PX = 280
# Ids mean nothing to another window, which has another library.
_IDS_TYPE = f"application/x-musrec-{os.getpid()}-ids"
_NAME_TYPE = "application/x-musrec-name"


class DraggedTracks(NamedTuple):
    ids: list[int]
    name: str  # of the album, artist or list that they are; empty for loose tracks


def drag_data(catalogue: Catalogue, ids: Sequence[int], name: str = "") -> QMimeData:
    data = QMimeData()
    data.setData(_IDS_TYPE, id_array(ids).tobytes())
    data.setData(_NAME_TYPE, name.encode(errors="replace"))
    if not _why_no_files(catalogue, ids):
        tracks = (track for track in catalogue.select(ids) if track.status != "offline")
        uris = dict.fromkeys(track.uri for track in tracks)
        data.setUrls([QUrl.fromEncoded(uri.encode()) for uri in uris])
    return data


def _why_no_files(catalogue: Catalogue, ids: Sequence[int]) -> str:
    """Why other programs cannot be given these tracks, or "" if they can."""
    if len(ids) > MAX_FILES_DRAGGED:
        return f"At most {MAX_FILES_DRAGGED:,} files can be dragged out."
    if any(catalogue.values("cue_track", catalogue.rows_of(ids))):
        return "A track of a CUE sheet has no file of its own."
    return ""


def has_tracks(event: QDropEvent) -> bool:
    return event.mimeData().hasFormat(_IDS_TYPE)


def dropped_tracks(event: QDropEvent) -> DraggedTracks:
    ids, name = (bytes(event.mimeData().data(kind).data()) for kind in (_IDS_TYPE, _NAME_TYPE))
    return DraggedTracks(np.frombuffer(ids, np.int64).tolist(), name.decode())


def drag_tracks(source: QWidget, store: Store, ids: Sequence[int], name: str = "") -> None:
    """Drag these tracks until they are dropped."""
    if ids:
        catalogue = store.snapshot.catalogue
        count, first = counted(len(ids), "track"), catalogue.get(ids[0])
        label = first.title if first and len(ids) == 1 else f"{name} · {count}" if name else count
        drag = QDrag(source)
        drag.setMimeData(drag_data(catalogue, ids, name))
        drag.setPixmap(_label(label, source.devicePixelRatioF()))
        drag.setHotSpot(QPoint(-14, -10))
        done = drag.exec(Qt.DropAction.CopyAction)  # a move would take the user's files
        if done == Qt.DropAction.IgnoreAction and (reason := _why_no_files(catalogue, ids)):
            store.message.emit(f"{reason} Use Track > Copy to a folder.")


class DropTarget(QObject):
    """Makes a widget accept dragged tracks."""

    def __init__(
        self,
        widget: QWidget,
        drop: Callable[[DraggedTracks], object],
        enter: Callable[[QDropEvent], bool] = lambda _: True,
    ) -> None:
        """`enter` is called when a drag comes over the widget, and can refuse it."""
        super().__init__(widget)
        self._drop, self._enter = drop, enter
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not has_tracks(event):
            return False
        if event.type() == QEvent.Type.DragEnter and not self._enter(event):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self._drop(dropped_tracks(event))
        return True


def _label(text: str, pixel_ratio: float) -> QPixmap:
    metrics = QFontMetrics(theme.font())
    width = min(_MAX_LABEL_PX, metrics.horizontalAdvance(text) + 26)
    area = QRect(0, 0, width, metrics.height() + 12)
    pixmap = QPixmap(area.size() * pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(theme.COLOURS["accent"])
    with QPainter(pixmap) as painter:
        painter.setFont(theme.font())
        draw_line(painter, area.adjusted(10, 0, -10, 0), text, "on_accent", CENTRE)
    return pixmap
