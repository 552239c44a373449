"""A small window with the playing song and its controls, which stays above other windows."""

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.text import clock
from musrec_desktop.ui.actions.playback import PlaybackActions
from musrec_desktop.ui.components.cover import Backdrop, Cover
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.artwork import Artwork
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.labels import Line, caption, tooltip
from musrec_desktop.ui.widgets.layouts import STRETCH, column, row
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.seek_bar import SeekBar

MINI_PLAYER_KEYS = "Ctrl+Shift+P"
_COVER_PX = 112
_WIDTH_PX = 420
_MESSAGE_MS = 5000
_SETTING = "mini player"


class MiniPlayer(QWidget):
    closed = Signal()

    def __init__(
        self, store: Store, covers: Covers, player: Player, actions: PlaybackActions
    ) -> None:
        super().__init__(None, Qt.WindowType.Window | Qt.WindowType.WindowStaysOnTopHint)
        set_properties(self, windowTitle="musrec", windowIcon=icons.application_icon())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # or Space would press a focused button
        self._settings, self._player = store.settings, player
        self._backdrop, self._cover = Backdrop(covers), Cover(covers, _COVER_PX)
        self.title, self.artist = Line(scale=1.1, bold=True), Line(muted=True)
        self.position, self._time = SeekBar(player.seek), caption()
        self.play = set_properties(icon_button(actions.play), objectName="play")
        self.play.setFixedSize(40, 40)
        back = action(
            self, "Back to the window", self.close, "arrows-out-simple", [MINI_PLAYER_KEYS, "Esc"]
        )
        self.addActions([back, *actions.with_shortcuts()])
        names = row(column(self.title, self.artist, spacing=0), icon_button(back, 16), spacing=4)
        names.setStretch(0, 1)
        controls = row(
            icon_button(actions.previous), self.play, icon_button(actions.next), STRETCH,
            self._time, icon_button(actions.love), spacing=4,
        )  # fmt: skip
        details = column(names, self.position, controls, spacing=0)
        self._backdrop.setLayout(row(self._cover, details, spacing=14, margins=(12, 8, 8, 8)))
        self.setLayout(column(self._backdrop, margins=(4, 4, 4, 4)))
        self.resize(_WIDTH_PX, self.sizeHint().height())
        self.setFixedHeight(self.height())
        self.restoreGeometry(QByteArray.fromBase64(store.settings.get(_SETTING, "").encode()))

        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._show_track)
        listen(self, store.message, self._say)
        for signal in (player.track_changed, player.audio.waveform_changed, store.changed):
            listen(self, signal, self._show_track)
        listen(self, player.sought, self._show_position)
        listen(self, player.audio.position_changed, lambda _: self._show_position())

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()
        self._show_track()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.remember(_SETTING, bytes(self.saveGeometry().toBase64().data()).decode())
        self.closed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.windowHandle().startSystemMove()

    def _say(self, message: str) -> None:
        """Show a message in the artist's place for a while, as the window's toast is hidden."""
        self.artist.setText(message)
        self.setToolTip(tooltip(message))
        self._message_timer.start()

    def _show_track(self) -> None:
        track = self._player.track
        self._cover.show_track(track)
        self._backdrop.tint_from(Artwork((track.id,)) if track else None)
        self.title.setText(track.title if track else "Nothing is playing")
        if not self._message_timer.isActive():
            self.artist.setText(track.artist if track else "")
            self.setToolTip(tooltip(track.headline if track else ""))
        self.position.setEnabled(track is not None)
        self.position.show_waveform(self._player.audio.waveform)
        self._show_position()

    def _show_position(self) -> None:
        now, length = self._player.audio.milliseconds, self._player.duration_ms
        self.position.show_value(now, length)
        self._time.setText(f"{clock(now // 1000)} / {clock(length / 1000)}")
