"""One file at a time through QMediaPlayer, opened off the UI thread."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QFile, QObject, QTimer, QUrl
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

from musrec_desktop.service.records import Track
from musrec_desktop.ui.state.audio_output import AudioOutput
from musrec_desktop.ui.state.executor import SerialExecutor

_Status = QMediaPlayer.MediaStatus


class MediaPlayerOutput(AudioOutput):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._output = QAudioOutput(self)
        self._media = QMediaPlayer(self, audioOutput=self._output)
        self._devices, self._opening = QMediaDevices(self), SerialExecutor(self)
        self._generation = 0  # so that late signals about an earlier file are ignored
        self._start_ms: int | None = 0  # None once playback has been moved there
        self._playing = False
        self._devices.audioOutputsChanged.connect(self._follow_default_device)
        self._media.positionChanged.connect(self.position_changed.emit)
        self._media.mediaStatusChanged.connect(self._on_status)
        self._media.errorOccurred.connect(
            lambda: self._later(partial(self.failed.emit, "it cannot be played"))
        )

    @property
    def milliseconds(self) -> int:
        return self._media.position() if self._start_ms is None else self._start_ms

    @property
    def duration_ms(self) -> int:
        return self._media.duration()

    @property
    def is_playing(self) -> bool:
        return self._media.isPlaying()

    @property
    def has_device(self) -> bool:
        return bool(QMediaDevices.audioOutputs())

    def load(self, track: Track, start_ms: int = 0) -> None:
        self.unload()
        self.is_loaded, self._playing, self._start_ms = True, True, start_ms
        self._opening.run(
            partial(_descriptor, track.path),
            partial(self._on_opened, self._generation, track.path),
            purpose=self,
        )

    def unload(self) -> None:
        self._generation += 1
        self.is_loaded, self._start_ms = False, 0
        file = self._media.sourceDevice()
        self._media.setSource(QUrl())
        if file:
            file.deleteLater()

    def set_playing(self, playing: bool) -> None:
        self._playing = playing
        if self._start_ms is None:
            (self._media.play if playing else self._media.pause)()

    def set_volume(self, volume: float, gain: float) -> None:
        self._output.setVolume(min(1.0, volume**3 * gain))

    def seek(self, milliseconds: int) -> None:
        if self._start_ms is None:
            self._media.setPosition(milliseconds)
        else:
            self._start_ms = milliseconds

    def close(self) -> None:
        self._opening.close()
        self.unload()

    def _on_opened(self, generation: int, path: bytes, source: int | str) -> None:
        if isinstance(source, str):
            if generation == self._generation:
                self.failed.emit(source)
        elif generation != self._generation:
            os.close(source)
        else:
            file = QFile(self)
            file.open(source, QFile.OpenModeFlag.ReadOnly, QFile.FileHandleFlag.AutoCloseHandle)
            self._media.setSourceDevice(
                file, QUrl("track" + os.path.splitext(path)[1].decode(errors="ignore"))
            )

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == _Status.LoadedMedia and self.is_loaded and self._start_ms is not None:
            self._later(self._on_ready)
        elif status == _Status.EndOfMedia:
            self._later(self.ended.emit)

    def _on_ready(self) -> None:
        if not self._media.hasAudio():
            self.failed.emit("it holds no audio")
        elif self._start_ms is not None:
            start_ms, self._start_ms = self._start_ms, None
            self._media.setPosition(start_ms)
            self.set_playing(self._playing)
            self.opened.emit()

    def _later(self, act: Callable[[], object]) -> None:
        """The source must not change inside one of the media player's own signals."""
        generation = self._generation
        QTimer.singleShot(0, self, lambda: act() if generation == self._generation else None)

    def _follow_default_device(self) -> None:
        self._output.setDevice(QMediaDevices.defaultAudioOutput())
        self.device_changed.emit()


def _descriptor(path: bytes) -> int | str:
    """A descriptor, since Qt cannot name a file whose name is not text; or why there is none."""
    try:
        return os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except FileNotFoundError:
        return "its file is missing"
    except OSError as error:
        return str(error.strerror)
