"""One file at a time through QMediaPlayer, opened off the UI thread."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QFile, QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

from musrec_desktop.ui.state.executor import SerialExecutor

_Status = QMediaPlayer.MediaStatus


class AudioOutput(QObject):
    opened = Signal()
    ended = Signal()
    broke = Signal(str)  # why the file cannot be played
    output_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.output = QAudioOutput(self)
        self.media = QMediaPlayer(self, audioOutput=self.output)
        self.is_loaded = False  # from `load` to `unload`
        self._devices, self._opening = QMediaDevices(self), SerialExecutor(self)
        self._generation = 0  # tells late news of an earlier file from news of this one
        self._start_ms: int | None = 0  # None once the file has been put there
        self._playing = False
        self._devices.audioOutputsChanged.connect(self._follow_default_device)
        self.media.mediaStatusChanged.connect(self._on_status)
        self.media.errorOccurred.connect(
            lambda: self._later(partial(self.broke.emit, "it cannot be played"))
        )

    @property
    def milliseconds(self) -> int:
        return self.media.position() if self._start_ms is None else self._start_ms

    @property
    def has_output(self) -> bool:
        return bool(QMediaDevices.audioOutputs())

    def load(self, path: bytes, start_ms: int = 0) -> None:
        """And play it."""
        self.unload()
        self.is_loaded, self._playing, self._start_ms = True, True, start_ms
        self._opening.run(
            partial(_descriptor, path),
            partial(self._on_opened, self._generation, path),
            purpose=self,
        )

    def unload(self) -> None:
        self._generation += 1
        self.is_loaded, self._start_ms = False, 0
        file = self.media.sourceDevice()
        self.media.setSource(QUrl())
        if file:
            file.deleteLater()

    def set_playing(self, playing: bool) -> None:
        self._playing = playing
        if self._start_ms is None:
            (self.media.play if playing else self.media.pause)()

    def set_volume(self, volume: float, gain: float) -> None:
        """`volume` goes from 0 to 1 as loudness is heard, and `gain` is a factor."""
        self.output.setVolume(min(1.0, volume**3 * gain))

    def seek(self, milliseconds: int) -> None:
        if self._start_ms is None:
            self.media.setPosition(milliseconds)
        else:
            self._start_ms = milliseconds

    def close(self) -> None:
        self._opening.close()
        self.unload()

    def _on_opened(self, generation: int, path: bytes, source: int | str) -> None:
        if isinstance(source, str):
            if generation == self._generation:
                self.broke.emit(source)
        elif generation != self._generation:
            os.close(source)
        else:
            file = QFile(self)
            file.open(source, QFile.OpenModeFlag.ReadOnly, QFile.FileHandleFlag.AutoCloseHandle)
            self.media.setSourceDevice(
                file, QUrl("track" + os.path.splitext(path)[1].decode(errors="ignore"))
            )

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == _Status.LoadedMedia and self.is_loaded and self._start_ms is not None:
            self._later(self._on_ready)
        elif status == _Status.EndOfMedia:
            self._later(self.ended.emit)

    def _on_ready(self) -> None:
        if not self.media.hasAudio():
            self.broke.emit("it holds no audio")
        elif self._start_ms is not None:
            start_ms, self._start_ms = self._start_ms, None
            self.media.setPosition(start_ms)
            self.set_playing(self._playing)
            self.opened.emit()

    def _later(self, act: Callable[[], object]) -> None:
        """The source must not change inside one of the media player's own signals."""
        generation = self._generation
        QTimer.singleShot(0, self, lambda: act() if generation == self._generation else None)

    def _follow_default_device(self) -> None:
        self.output.setDevice(QMediaDevices.defaultAudioOutput())
        self.output_changed.emit()


def _descriptor(path: bytes) -> int | str:
    """A descriptor, since Qt cannot name a file whose name is not text; or why there is none."""
    try:
        return os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except FileNotFoundError:
        return "its file is missing"
    except OSError as error:
        return str(error.strerror)
