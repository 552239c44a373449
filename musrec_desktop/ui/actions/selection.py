"""Commands for the selected tracks or, without a selection, the playing one."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QMenu

from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.service.places import Route
from musrec_desktop.text import counted
from musrec_desktop.ui.actions import playlist_editing
from musrec_desktop.ui.actions.opinions import toggle_opinion
from musrec_desktop.ui.pages.card_grid import CardGrid
from musrec_desktop.ui.parts.track_list import TrackList
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import Keys, action, popup_menu
from musrec_desktop.ui.widgets.labels import menu_text


class SelectionCommands:
    def __init__(self, context: Context) -> None:
        self._context, player = context, context.player
        self.playlists = QMenu("Add to playlist", context.window)
        self.playlists.aboutToShow.connect(self._list_playlists)
        self.groups: dict[str, list[QAction]] = {
            "play": [
                self.command("Play now", player.play_now, "play"),
                self.command(
                    "Play next", partial(self._queue, player.play_next), "", ["Ctrl+Shift+Return"]
                ),
                self.command(
                    "Add to queue", partial(self._queue, player.enqueue), "queue", ["Ctrl+Return"]
                ),
                self.playlists.menuAction(),
            ],
            "discover": [],
            "judge": [
                self.command(
                    "Love or unlove",
                    lambda ids: toggle_opinion(context, ids, Opinion.LOVED),
                    "heart",
                ),
                self.command(
                    "Ban or unban",
                    lambda ids: toggle_opinion(context, ids, Opinion.BANNED),
                    "prohibit",
                ),
            ],
            "tag": [],
            "find": [
                self.command(
                    "Go to album", lambda ids: context.navigator.go(Route("album", ids=(ids[0],)))
                ),
                self.command("Go to artist", self._go_to_artist),
                self.command("Show in file manager", self._show_folder, "folder-open"),
            ],
        }
        context.track_menu_wanted.connect(self._pop_up)

    def command(
        self, text: str, act: Callable[[list[int]], object], icon: str = "", keys: Keys = ()
    ) -> QAction:
        def run() -> None:
            if ids := self.ids():
                act(ids)
            else:
                self._context.store.message.emit("Select a track first")

        return action(self._context.window, text, run, icon, keys)

    def ids(self) -> list[int]:
        focused, playing = self._context.window.focusWidget(), self._context.player.track
        if (
            isinstance(focused, TrackList | CardGrid)
            and focused.isVisible()
            and (ids := focused.selected_ids())
        ):
            return ids
        return [playing.id] if playing else []

    def name(self, ids: list[int]) -> str:
        focused = self._context.window.focusWidget()
        if isinstance(focused, CardGrid) and focused.selected_ids() == ids:
            return focused.cards[focused.currentIndex().row()].title
        return self.first(ids).title if len(ids) == 1 else f"these {counted(len(ids), 'track')}"

    def fill(self, menu: QMenu) -> None:
        for group in self.groups.values():
            menu.addActions(group)
            menu.addSeparator()

    def _pop_up(self, view: TrackList | CardGrid, point: QPoint) -> None:
        view.setFocus()
        menu = popup_menu(self._context.window)
        self.fill(menu)
        if isinstance(view, TrackList) and view.can_remove:
            menu.addAction(
                "Remove from this list\tDel",
                lambda: view.removed.emit(view.selected_rows().tolist()),
            )
        menu.popup(point)

    def first(self, ids: list[int]) -> Track:
        return self._context.store.snapshot.catalogue.select(ids[:1])[0]

    def _queue(self, add: Callable[[list[int]], None], ids: list[int]) -> None:
        add(ids)
        self._context.store.message.emit(f"Queued {counted(len(ids), 'track')}")

    def _go_to_artist(self, ids: list[int]) -> None:
        self._context.navigator.go(Route("artist", main_artist(self.first(ids))))

    def _show_folder(self, ids: list[int]) -> None:
        folder = Path(os.fsdecode(self.first(ids).path)).parent
        if not QDesktopServices.openUrl(QUrl.fromEncoded(folder.as_uri().encode())):
            self._context.store.message.emit("No file manager could be opened")

    def _list_playlists(self) -> None:
        context, ids = self._context, self.ids()
        self.playlists.clear()
        self.playlists.addAction(
            "New playlist…", partial(playlist_editing.ask_to_create, context, ids)
        )
        self.playlists.addSeparator()
        for playlist in context.store.snapshot.playlists:
            self.playlists.addAction(
                menu_text(playlist.name),
                partial(playlist_editing.add_tracks, context, playlist, ids),
            )
