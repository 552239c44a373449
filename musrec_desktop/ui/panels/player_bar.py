"""The controls along the bottom of the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.text import clock
from musrec_desktop.ui.actions.playback import PlaybackActions
from musrec_desktop.ui.components.cover import Cover
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import Slider, icon_button
from musrec_desktop.ui.widgets.labels import Line, caption
from musrec_desktop.ui.widgets.layouts import STRETCH, column, row
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.seek_bar import SeekBar

_FEWER_CONTROLS_BELOW_PX = 960
_NO_VOLUME_BELOW_PX = 780
_MIN_WIDTH_PX = 640


class PlayerBar(QFrame):
    def __init__(
        self, store: Store, covers: Covers, player: Player, actions: PlaybackActions
    ) -> None:
        super().__init__()
        set_properties(self, objectName="panel")
        self._player = player
        self.cover = Cover(covers, 48)
        self.title = Line(bold=True)
        self._artist = Line(muted=True)
        self._elapsed, self._length = caption(), caption()
        self.no_output = caption("No audio output")
        self.position = SeekBar(player.seek)
        self._sleep_timer = actions.sleep_timer.timer
        self.stopping = self._stopping_button(actions)
        self.volume = Slider("Volume", lambda value: player.set_volume(value / 100))
        self.volume.setFixedWidth(96)
        self.volume.setSingleStep(5)
        self.play = icon_button(actions.play, 18)
        self.play.setObjectName("play")
        self.play.setFixedSize(40, 40)
        for label in (self._elapsed, self._length):
            label.setMinimumWidth(label.fontMetrics().horizontalAdvance("00:00"))
        self._elapsed.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        song = row(
            self.cover,
            column(STRETCH, self.title, self._artist, STRETCH, spacing=0),
            icon_button(actions.love),
            spacing=10,
        )
        self._modes = shuffle, repeat = icon_button(actions.shuffle), icon_button(actions.repeat)
        transport = row(
            shuffle, icon_button(actions.previous), self.play,
            icon_button(actions.next), repeat, spacing=4,
        )  # fmt: skip
        self._row = layout = row(
            song, 8, transport, 4, self._elapsed, self.position, self._length, 8,
            self.no_output, self.stopping, icon_button(actions.mute), self.volume,
            margins=(14, 10, 18, 10),
        )  # fmt: skip
        layout.setStretchFactor(song, 3)
        layout.setStretchFactor(self.position, 3)
        self.setLayout(layout)
        for signal in (
            player.track_changed,
            player.state_changed,
            store.changed,
            self._sleep_timer.changed,
        ):
            signal.connect(self._show_state)
        player.audio.position_changed.connect(lambda _: self._show_position())
        player.sought.connect(self._show_position)
        player.audio.waveform_changed.connect(self._show_waveform)
        self._show_state()

    def minimumSizeHint(self) -> QSize:
        return QSize(_MIN_WIDTH_PX, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """When narrow, hide controls that the Playback menu also has, to make room."""
        is_narrow = self.width() < _FEWER_CONTROLS_BELOW_PX
        for control in (*self._modes, self.stopping):
            control.setHidden(is_narrow)
        self.volume.setFixedWidth(64 if is_narrow else 96)
        self._length.setHidden(self.width() < _NO_VOLUME_BELOW_PX)
        self._row.setStretch(0, 7 if is_narrow else 3)
        self._show_state()

    def _stopping_button(self, actions: PlaybackActions) -> QToolButton:
        made = icon_button(QAction("Sleep timer, or stop after this track", self))
        made.setMenu(QMenu(made))
        made.menu().addActions([actions.stop_after, actions.sleep_timer.menuAction()])
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def _show_waveform(self) -> None:
        self.position.show_waveform(self._player.audio.waveform)

    def _show_state(self) -> None:
        track = self._player.track
        self.cover.show_track(track)
        self.title.setText(track.title if track else "")
        self._artist.show_text(track.artist if track else "")
        self.position.setEnabled(track is not None)
        self.volume.show_value(round(100 * self._player.volume), 100)
        self.no_output.setVisible(not self._player.audio.devices.usable)
        has_room = self.width() >= _NO_VOLUME_BELOW_PX
        self.volume.setVisible(self._player.audio.devices.usable and has_room)
        stops = self._player.stops_after_track or self._sleep_timer.minutes
        self.stopping.setIcon(icons.icon("moon-fill", "accent") if stops else icons.icon("moon"))
        self._show_position()

    def _show_position(self) -> None:
        now, length = self._player.audio.milliseconds, self._player.duration_ms
        self.position.show_value(now, length)
        self._elapsed.setText(clock(now // 1000))
        self._length.setText(clock(length / 1000))
