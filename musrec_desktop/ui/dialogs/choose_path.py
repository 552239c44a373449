"""Asking for a file or a folder."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def _music_folder() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _choose(
        QFileDialog(parent, title, _music_folder(), fileMode=QFileDialog.FileMode.Directory), then
    )


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    _choose(
        QFileDialog(
            parent, title, _music_folder(), kinds, fileMode=QFileDialog.FileMode.ExistingFile
        ),
        then,
    )


def choose_target(parent: QWidget, title: str, name: str, then: Callable[[Path], object]) -> None:
    suffix = name.rpartition(".")[2]
    dialog = QFileDialog(parent, title, _music_folder(), f"*.{suffix}", defaultSuffix=suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name.replace("/", "-"))
    _choose(dialog, then)


def _choose(dialog: QFileDialog, then: Callable[[Path], object]) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
