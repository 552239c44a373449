"""Choosing, pasting, dropping and removing an album's cover."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QMimeData, QPoint
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QMenu

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.editing.covers import (
    CoverChange,
    read_cover_file,
    set_covers,
    with_cover_sources,
    with_their_albums,
)
from musrec_desktop.library.undo import reversible
from musrec_desktop.metadata.covers import PICTURE_SUFFIXES
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.selection import HasSelection, Section, SelectionActions
from musrec_desktop.ui.dialogs.basic import confirm
from musrec_desktop.ui.dialogs.choose_path import choose_file
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import action

Picture = Callable[[], bytes | None]  # reads it, off the UI thread

_PASTED_JPEG_QUALITY = 98


class CoverActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        self._navigator, self._selection = context.navigator, selection
        self._indexing = context.indexing
        self._say, make = context.store.message.emit, partial(action, context.window)
        self.entries = [
            make("Choose a cover…", lambda: self.choose(self._wanted()), "image"),
            make("Paste a cover", self._paste, keys=[QKeySequence.StandardKey.Paste]),
            make("Remove the chosen cover", lambda: self._set(self._wanted(), lambda: None)),
            make("Write the chosen cover to the files", self._write),
        ]
        menu = QMenu("Cover", context.window)
        menu.addActions(self.entries)
        selection.groups[Section.TAGS].append(menu.menuAction())

    def choose(self, ids: Sequence[int]) -> None:
        def use(path: Path) -> None:
            self._set(ids, partial(read_cover_file, path))

        if ids:
            kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
            choose_file(self._window, "Choose a cover", kinds, use)

    def drop(self, data: QMimeData, point: QPoint) -> bool:
        """Use a picture for the album or track that it was dropped on. False if it is none."""
        if picture := _picture_in(data):
            under = self._window.childAt(point)
            if under and isinstance(view := under.parentWidget(), QAbstractItemView):
                index = view.indexAt(under.mapFrom(self._window, point))
                if index.isValid() and isinstance(view, HasSelection):
                    view.setFocus()
                    view.setCurrentIndex(index)
                    self._set(self._selection.selected_ids(), picture)
                    return True
            self._set(self._wanted(), picture)
        return picture is not None

    def _wanted(self) -> Sequence[int]:
        """A track of the page's album, or else the selected tracks."""
        route = self._navigator.route
        ids = route.ids if route.page is Page.ALBUM else self._selection.selected_ids()
        if not ids:
            self._say("Select or open an album first")
        return ids

    def _paste(self) -> None:
        if picture := _picture_in(QGuiApplication.clipboard().mimeData()):
            self._set(self._wanted(), picture)
        else:
            self._say("The clipboard holds no picture")

    def _write(self) -> None:
        # These load mutagen, which would slow the window's start.
        from musrec_desktop.editing.track_edits import write_covers
        from musrec_desktop.ui.dialogs.file_changes import change_files

        def write(albums: list[list[int]]) -> None:
            job = partial(write_covers, track_ids=[one for ids in albums for one in ids])
            change_files(self._window, self._store, self._indexing, "Wrote the cover of", job)

        if wanted := self._wanted():
            self._store.ask(lambda snapshot: with_their_albums(snapshot.catalogue, wanted), write)

    def _set(self, ids: Sequence[int], picture: Picture) -> None:
        def prepare(snapshot: Snapshot) -> list[CoverChange]:
            image, albums = picture(), with_their_albums(snapshot.catalogue, ids)
            if image is None:
                albums = [with_cover_sources(snapshot.library, own) for own in albums]
            return [CoverChange(own, image) for own in albums]

        if ids:
            self._store.ask(prepare, self._confirm)

    def _confirm(self, changes: list[CoverChange]) -> None:
        if len(changes) > 1 and changes[0].image:
            title = f"Give {counted(len(changes), 'album')} the same cover?"
            text = "To give it to one album, select only that."
            confirm(self._window, title, text, "Use for all", partial(self._save, changes))
        elif changes:
            self._save(changes)

    def _save(self, changes: list[CoverChange]) -> None:
        image = changes[0].image
        joined: Sequence[CoverChange] = [
            CoverChange([one for ids, _ in changes for one in ids], image)
        ]
        done = "Changed the cover" if image else "Showing the files' own cover"
        self._edits.make("change cover", reversible(set_covers, joined), lambda _: self._say(done))


def _picture_in(data: QMimeData | None) -> Picture | None:
    """What reads the picture that was copied or dragged, as one file or as pixels."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
    if len(paths) == 1 and paths[0].suffix.lower() in PICTURE_SUFFIXES:
        return partial(read_cover_file, paths[0])
    if data and not paths and data.hasImage():
        return partial(_encoded, QImage(data.imageData()))
    return None


def _encoded(image: QImage) -> bytes:
    """Through a file, since a QBuffer can deadlock off the UI thread."""
    with TemporaryDirectory(prefix="musrec-") as folder:
        path = Path(folder, "cover.jpg")
        image.save(str(path), quality=_PASTED_JPEG_QUALITY)
        path.touch()  # so that a picture which could not be saved is told as unreadable
        return read_cover_file(path)
