"""The icon in the system's tray, with the player's controls."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from musrec_desktop.core.player import Player
from musrec_desktop.core.settings import Setting, Settings
from musrec_desktop.ui.actions.playback import PlaybackActions
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.labels import menu_text

_MAX_TITLE_LETTERS = 60


class Tray(QSystemTrayIcon):
    """A click brings the window forward, and a middle click plays or pauses."""

    def __init__(
        self,
        window: QWidget,
        settings: Settings,
        player: Player,
        actions: PlaybackActions,
        bring_forward: Callable[[], object],
        window_actions: Sequence[QAction],
    ) -> None:
        super().__init__(icons.application_icon(), window)
        self._settings, self._player = settings, player
        self._clicks = {
            self.ActivationReason.Trigger: bring_forward,
            self.ActivationReason.MiddleClick: actions.play.trigger,
        }
        menu = QMenu(window)
        self._song = menu.addAction("", bring_forward)
        transport = [actions.play, actions.previous, actions.next]
        for section in transport, [actions.love, actions.stop_after], window_actions:
            menu.addSeparator()
            menu.addActions(section)
        self.setContextMenu(menu)
        self.activated.connect(self._on_click)
        settings.changed.connect(lambda _: self.refresh())
        player.track_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        song = track.headline[:_MAX_TITLE_LETTERS] if (track := self._player.track) else ""
        self._song.setText(menu_text(song) or "Show musrec")
        # Some trays read a tooltip as markup and others do not, so it can hold none.
        self.setToolTip(song.replace("<", "\u2039") or "musrec")
        self.setVisible(self._settings.get(Setting.TRAY_ICON))

    def _on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if act := self._clicks.get(reason):
            act()
