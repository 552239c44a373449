"""What every system's media keys and now-playing panel need from the player."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar

from musrec_desktop.core.player import Player
from musrec_desktop.core.store import Store
from musrec_desktop.library.browse.artwork import cover_key
from musrec_desktop.library.fields import Track
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.desktop.cover_file import cover_file

Status = Literal["Playing", "Paused", "Stopped"]
Cover = TypeVar("Cover")  # a picture, in the form that a system takes


class WindowControls(NamedTuple):
    """What the system asks of the window, and not of the player."""

    bring_forward: Callable[[], object]
    quit: Callable[[], object]
    play_or_pause: Callable[[], object]
    open_paths: Callable[[list[Path]], object]
    native_handle: Callable[[], int]


class MediaControls(ABC, Generic[Cover]):
    """Keeps a system's panel up to date, and carries out its commands."""

    def __init__(self, store: Store, player: Player, window: WindowControls) -> None:
        self.player, self.window, self._store = player, window, store
        self.cover: Cover | None = None
        self.commands: dict[str, Callable[..., object]] = {
            "Play": partial(player.set_playing, True),
            "Pause": partial(player.set_playing, False),
            "PlayPause": window.play_or_pause,
            "Stop": player.stop,
            "Next": player.next,
            "Previous": player.previous,
            "SeekTo": lambda seconds: player.seek(round(1000 * seconds)),
        }
        self._cover_reader = SerialExecutor(store.main)
        self._cover_key = ""

    @abstractmethod
    def load_cover(self, path: Path) -> Cover:
        """The picture in this file. It is called on a background thread."""

    @abstractmethod
    def show(self) -> None:
        """Tell the system of the player's track and status, and of `cover`."""

    def show_seek(self) -> None:
        """Tell the system that the position has jumped."""
        self.show()

    def start(self) -> None:
        for signal in (self._store.changed, self.player.state_changed, self.player.track_changed):
            signal.connect(self._on_change)
        self.player.sought.connect(self.show_seek)
        self._on_change()

    def request(self, command: str, *arguments: object) -> None:
        """Have the main thread carry out one of `commands`. Any thread may ask."""
        self._store.main.post(self.commands[command], *arguments)

    @property
    def status(self) -> Status:
        if self.player.wants_to_play:
            return "Playing"
        return "Paused" if self.player.audio.is_loaded else "Stopped"

    def _on_change(self) -> None:
        track = self.player.track
        if track and (key := cover_key(track)) != self._cover_key:
            self._cover_key, self.cover = key, None
            show = partial(self._show_cover, key)
            self._cover_reader.run(partial(self._read_cover, track), show, purpose=self)
        self.show()

    def _read_cover(self, track: Track) -> Cover | None:
        path = cover_file(self._store.library, track)
        return self.load_cover(path) if path else None

    def _show_cover(self, key: str, cover: Cover | None) -> None:
        if key == self._cover_key:
            self.cover = cover
            self.show()
