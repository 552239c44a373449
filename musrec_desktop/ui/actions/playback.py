"""The actions of the Playback menu and the player bar."""

from functools import partial
from math import ceil

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from musrec_desktop.core.sleep_timer import SleepTimer
from musrec_desktop.history.listening import toggle_opinion
from musrec_desktop.library.fields import Opinion
from musrec_desktop.playback.queue import PlayQueue, Repeat
from musrec_desktop.ui.actions.bans import toggle_ban
from musrec_desktop.ui.dialogs.equaliser import EqualiserDialog
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.controls import action

_NEXT_REPEAT: dict[Repeat, Repeat] = {"off": "all", "all": "one", "one": "off"}
_SEEK_MS = 10_000
_VOLUME_STEP = 0.05
_SLEEP_MINUTES = (0, 15, 30, 45, 60, 90)


class PlaybackActions(QObject):
    nothing_queued = Signal()  # Play was chosen while the queue is empty

    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self._context = context
        self._player = player = context.player
        make = partial(action, context.window)
        self.play = make("Play", self._toggle, "", ["Space"])
        self.previous = make("Previous", player.previous, "skip-back-fill", ["Ctrl+Left"])
        self.next = make("Next", player.next, "skip-forward-fill", ["Ctrl+Right"])
        self.rewind = make(
            "Back 10 seconds", partial(player.seek_by, -_SEEK_MS), "", ["Shift+Left"]
        )
        self.fast_forward = make(
            "Forward 10 seconds", partial(player.seek_by, _SEEK_MS), "", ["Shift+Right"]
        )
        self.louder = make(
            "Louder", lambda: player.set_volume(player.volume + _VOLUME_STEP), "", ["Ctrl+Up"]
        )
        self.quieter = make(
            "Quieter", lambda: player.set_volume(player.volume - _VOLUME_STEP), "", ["Ctrl+Down"]
        )
        self.mute = make("Mute", lambda: player.set_muted(not player.muted), checkable=True)
        self.shuffle = make(
            "Shuffle",
            partial(player.change_queue, _toggle_shuffle),
            "shuffle",
            ["Ctrl+H"],
            checkable=True,
        )
        self.repeat = make(
            "Repeat", partial(player.change_queue, _cycle_repeat), "", ["Ctrl+E"], checkable=True
        )
        self.stop_after = make(
            "Stop after this track",
            lambda: player.set_stops_after_track(not player.stops_after_track),
            keys=["Ctrl+."],
            checkable=True,
        )
        self.sleep_timer = SleepTimerMenu(context.window, context.sleep_timer)
        self.equaliser = make(
            "Equaliser…",
            lambda: EqualiserDialog(context.window, context.store).open(),
            "faders",
            ["Ctrl+Shift+E"],
        )
        self.love = make(
            "Love this song",
            self._love,
            "",
            ["Ctrl+L"],
            checkable=True,
        )
        self.ban = make(
            "Ban this song",
            self._ban,
            "prohibit",
            ["Ctrl+B"],
            checkable=True,
        )
        for signal in (player.state_changed, player.track_changed, context.store.changed):
            signal.connect(self._show_state)
        # If a love or a ban could not be saved, its button must be unchecked again.
        context.store.failed.connect(lambda _: self._show_state())
        self._show_state()

    def with_shortcuts(self) -> list[QAction]:
        """The actions whose keys another window, such as the mini player, should also answer."""
        return [
            self.play, self.previous, self.next, self.rewind, self.fast_forward, self.louder,
            self.quieter, self.shuffle, self.repeat, self.stop_after, self.love, self.ban,
        ]  # fmt: skip

    def _toggle(self) -> None:
        if self._player.queue.ids:
            self._player.set_playing(not self._player.wants_to_play)
        else:
            self.nothing_queued.emit()

    def _love(self) -> None:
        if track := self._player.track:
            self._context.edits.make("love", toggle_opinion([track.id], Opinion.LOVED))

    def _ban(self) -> None:
        if track := self._player.track:
            toggle_ban(self._context, [track.id])
            if track.opinion != Opinion.BANNED:
                self._player.next()

    def _show_state(self) -> None:
        player, track = self._player, self._player.track
        loved = bool(track and track.opinion == Opinion.LOVED)
        self.play.setText("Pause" if player.wants_to_play else "Play")
        self.play.setToolTip(f"{self.play.text()} (Space)")
        self.play.setIcon(
            icons.icon("pause-fill" if player.wants_to_play else "play-fill", "on_accent")
        )
        self.play.setIconVisibleInMenu(False)
        self.mute.setIcon(icons.icon("speaker-x" if player.muted else "speaker-high"))
        self.shuffle.setChecked(player.queue.shuffled)
        self.repeat.setChecked(player.queue.repeat != "off")
        self.repeat.setText(f"Repeat: {player.queue.repeat}")
        self.repeat.setIcon(icons.icon("repeat-once" if player.queue.repeat == "one" else "repeat"))
        self.stop_after.setChecked(player.stops_after_track)
        self.love.setChecked(loved)
        self.love.setIcon(icons.icon("heart-fill" if loved else "heart"))
        self.ban.setChecked(bool(track and track.opinion == Opinion.BANNED))
        for choice in (
            self.previous,
            self.next,
            self.rewind,
            self.fast_forward,
            self.stop_after,
            self.love,
            self.ban,
        ):
            choice.setEnabled(track is not None)


def _toggle_shuffle(queue: PlayQueue) -> None:
    queue.set_shuffled(not queue.shuffled)


def _cycle_repeat(queue: PlayQueue) -> None:
    queue.repeat = _NEXT_REPEAT[queue.repeat]


class SleepTimerMenu(QMenu):
    def __init__(self, window: QWidget, timer: SleepTimer) -> None:
        super().__init__("Sleep timer", window)
        self.timer = timer
        group = QActionGroup(self)
        for minutes in _SLEEP_MINUTES:
            choice = action(self, "", partial(timer.set_minutes, minutes), checkable=True)
            self.addAction(group.addAction(choice))
        self.aboutToShow.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        for minutes, choice in zip(_SLEEP_MINUTES, self.actions(), strict=True):
            is_chosen, text = minutes == self.timer.minutes, f"{minutes} minutes"
            if is_chosen:
                text += f" ({ceil(self.timer.seconds_left / 60)} left)"
            choice.setText(text if minutes else "Off")
            choice.setChecked(is_chosen)
