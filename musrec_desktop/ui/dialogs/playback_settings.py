"""The Playback section of Settings."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from musrec_desktop.core.audio_output import AudioOutput
from musrec_desktop.core.settings import Setting, Settings
from musrec_desktop.playback.sources import LONGEST_CROSSFADE
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets.labels import Line
from musrec_desktop.ui.widgets.layouts import column, row
from musrec_desktop.ui.widgets.properties import set_properties


class PlaybackSettings(QWidget):
    def __init__(self, settings: Settings, audio: AudioOutput) -> None:
        super().__init__()
        self._settings, self._audio = settings, audio
        self.device = set_properties(QComboBox(), accessibleName="Output device")
        self.device.setFixedWidth(280)
        self.device.activated.connect(
            lambda: settings.set(Setting.OUTPUT_DEVICE, self.device.currentData())
        )
        self.crossfade = set_properties(
            QSpinBox(maximum=LONGEST_CROSSFADE, suffix=" s"),
            specialValueText="Off",
            accessibleName="Crossfade",
            value=settings.get(Setting.CROSSFADE),
        )
        self.crossfade.setFixedWidth(72)
        self.crossfade.valueChanged.connect(partial(settings.set, Setting.CROSSFADE))
        self.levelled = set_properties(
            QCheckBox("Play all tracks equally loud"), checked=settings.get(Setting.REPLAYGAIN)
        )
        self.levelled.toggled.connect(partial(settings.set, Setting.REPLAYGAIN))
        self.setLayout(
            column(
                Line("Playback", bold=True),
                row(Line("Output device"), self.device),
                row(Line("Crossfade, except inside an album"), self.crossfade),
                self.levelled,
                spacing=4,
            )
        )
        listen(self, audio.devices_changed, self._show_devices)
        audio.start()
        self._show_devices()

    def _show_devices(self) -> None:
        chosen, names = self._settings.get(Setting.OUTPUT_DEVICE), self._audio.devices.names
        self.device.clear()
        self.device.addItem("System default", "")
        for name in names:
            self.device.addItem(name, name)
        if chosen and chosen not in names:
            self.device.addItem(f"{chosen} (not connected)", chosen)
        self.device.setCurrentIndex(self.device.findData(chosen))
