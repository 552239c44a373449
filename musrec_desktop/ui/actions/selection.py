"""Actions on the selected tracks or, without a selection, the playing one."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from musrec_desktop.history.listening import toggle_opinion
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.bans import toggle_ban
from musrec_desktop.ui.actions.playlists import PlaylistActions
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import album_route, artist_route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import Keys, action, popup_menu
from musrec_desktop.ui.widgets.file_manager import reveal


@runtime_checkable
class HasSelection(Protocol):
    """A widget in which tracks can be selected. The actions apply to the one with the focus."""

    def selected_ids(self) -> list[int]: ...

    def selection_name(self) -> str:
        """The selection's name, such as an album's title, or "" if it has none."""

    def extend_menu(self, menu: QMenu) -> None:
        """Add the widget's own entries to the context menu."""


@runtime_checkable
class HasCards(Protocol):
    def selected_cards(self) -> list[Card]: ...


class Section(Enum):
    """The sections of the Track menu and of the context menu, in order."""

    PLAY = auto()
    DISCOVER = auto()
    OPINION = auto()
    TAGS = auto()
    LOCATE = auto()


class SelectionActions:
    def __init__(self, context: Context, playlists: PlaylistActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        self._context, self._player, self._navigator = context, context.player, context.navigator
        self._playlists = playlists
        self.groups: dict[Section, list[QAction]] = {group: [] for group in Section}
        self.playlist_menu = QMenu("Add to playlist", context.window)
        self.playlist_menu.aboutToShow.connect(self._fill_playlist_menu)
        play_next = partial(self._queue, self._player.play_next)
        self.enqueue = partial(self._queue, self._player.enqueue)
        self.add(Section.PLAY, "Play now", self._player.play_now, "play")
        self.add(Section.PLAY, "Play next", play_next, "", ["Ctrl+Shift+Return"])
        self.add(Section.PLAY, "Add to queue", self.enqueue, "queue", ["Ctrl+Return"])
        self.groups[Section.PLAY].append(self.playlist_menu.menuAction())
        self.add(Section.OPINION, "Love or unlove", self._love, "heart")
        self.add(Section.OPINION, "Ban or unban", self._ban, "prohibit")
        self.add(Section.LOCATE, "Go to album", self._go_to_album)
        self.add(Section.LOCATE, "Go to artist", self._go_to_artist)
        self.add(Section.LOCATE, "Show in file manager", self._show_folder, "folder-open")
        self.add(Section.LOCATE, "Copy to a folder…", self._copy)

    def add(
        self,
        group: Section,
        text: str,
        act: Callable[[list[int]], object],
        icon: str = "",
        keys: Keys = (),
    ) -> QAction:
        """Add an entry to both menus. `act` gets the track ids."""

        def run() -> None:
            if ids := self.ids():
                act(ids)
            else:
                self._store.message.emit("Select a track first")

        self.groups[group].append(made := action(self._window, text, run, icon, keys))
        return made

    def ids(self) -> list[int]:
        """The selected tracks that are still in the library, or else the playing track."""
        if (view := self._focused_view()) and (selected := view.selected_ids()):
            catalogue = self._store.snapshot.catalogue
            return catalogue.values("id", catalogue.rows_of(selected))
        return [self._player.track.id] if self._player.track else []

    def selected_ids(self) -> list[int]:
        """As `ids`, but never the playing track."""
        return self.ids() if (view := self._focused_view()) and view.selected_ids() else []

    def cards(self) -> list[Card]:
        """The cards that are selected in the grid with the focus."""
        view = self._focused_view()
        return view.selected_cards() if isinstance(view, HasCards) else []

    def name(self, ids: list[int]) -> str:
        view = self._focused_view()
        if view and (name := view.selection_name()):
            return name
        return self.first(ids).title if len(ids) == 1 else f"these {counted(len(ids), 'track')}"

    def first(self, ids: list[int]) -> Track:
        return self._store.snapshot.catalogue.select(ids[:1])[0]

    def pop_up_menu(self, point: QPoint) -> None:
        """Open the context menu, if the point is in the focused list and it has a selection."""
        view, widget = self._focused_view(), self._window.focusWidget()
        if view and view.selected_ids() and widget.rect().contains(widget.mapFromGlobal(point)):
            menu = popup_menu(self._window)
            for group in self.groups.values():
                menu.addActions(group)
                menu.addSeparator()
            view.extend_menu(menu)
            menu.popup(point)

    def _focused_view(self) -> HasSelection | None:
        widget = self._window.focusWidget()
        return widget if isinstance(widget, HasSelection) and widget.isVisible() else None

    def _queue(self, add: Callable[[list[int]], None], ids: list[int]) -> None:
        add(ids)
        self._store.message.emit(f"Queued {counted(len(ids), 'track')}")

    def _love(self, ids: list[int]) -> None:
        self._edits.make("love", toggle_opinion(ids, Opinion.LOVED))

    def _ban(self, ids: list[int]) -> None:
        toggle_ban(self._context, ids)

    def _go_to_album(self, ids: list[int]) -> None:
        self._navigator.go(album_route(self.first(ids)))

    def _go_to_artist(self, ids: list[int]) -> None:
        self._navigator.go(artist_route(self.first(ids)))

    def _show_folder(self, ids: list[int]) -> None:
        reveal(self._window, self.first(ids).path, self._store.message.emit)

    def _copy(self, ids: list[int]) -> None:
        # Not one name for every selection: a later copy replaces an earlier one of its name.
        view, more = self._focused_view(), f" and {len(ids) - 1} more" if ids[1:] else ""
        name = (view and view.selection_name()) or self.first(ids).headline + more
        self._playlists.ask_to_copy(name, ids)

    def _fill_playlist_menu(self) -> None:
        self._playlists.fill_menu(self.playlist_menu, self.ids())
