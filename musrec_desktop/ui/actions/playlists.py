"""Making and changing playlists and smart playlists. Each change can be undone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from musrec_desktop.mixes import smart_playlists
from musrec_desktop.playlists import playlist_edits
from musrec_desktop.playlists.playlist_files import ImportedPlaylist, export_tracks
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.playlists.stored import Playlist
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.dialogs.choose_path import choose_target
from musrec_desktop.ui.dialogs.smart_playlist import SmartPlaylistDialog
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.labels import menu_text


class PlaylistActions:
    def __init__(self, context: Context) -> None:
        self._window, self._store = context.window, context.store
        self._edits, self._navigator = context.edits, context.navigator
        self._say = context.store.message.emit

    def ask_to_create(self, ids: Sequence[int], name: str = "") -> None:
        def create(name: str) -> None:
            self._edits.make(
                "new playlist",
                playlist_edits.create(name, list(ids)),
                lambda playlist: self._say(f"Created the playlist “{playlist.name}”"),
            )

        ask_text(self._window, "Name the new playlist", "Create", create, text=name)

    def ask_to_rename(self, playlist: Playlist) -> None:
        def rename(name: str) -> None:
            self._edits.make("rename playlist", playlist_edits.rename(playlist.id, name))

        ask_text(self._window, "Rename the playlist", "Rename", rename, text=playlist.name)

    def add_tracks(self, playlist: Playlist, ids: Sequence[int]) -> None:
        self._edits.make(
            "add to playlist",
            playlist_edits.append(playlist.id, ids),
            lambda _: self._say(f"Added {counted(len(ids), 'track')} to “{playlist.name}”"),
        )

    def insert_tracks(self, playlist_id: int, ids: Sequence[int], before: int) -> None:
        self._edits.make("add to playlist", playlist_edits.insert(playlist_id, ids, before))

    def fill_menu(self, menu: QMenu, ids: Sequence[int], name: str = "") -> None:
        """List the playlists that these tracks can be added to. `name` is offered for a new one."""
        menu.clear()
        menu.addAction("New playlist…", partial(self.ask_to_create, ids, name))
        menu.addSeparator()
        for playlist in self._store.snapshot.playlists:
            menu.addAction(menu_text(playlist.name), partial(self.add_tracks, playlist, ids))

    def move_rows(self, playlist_id: int, seen: list[int], rows: list[int], before: int) -> None:
        self._edits.make("reorder playlist", playlist_edits.move(playlist_id, seen, rows, before))

    def remove_rows(self, playlist_id: int, seen: list[int], rows: list[int]) -> None:
        self._edits.make("remove from playlist", playlist_edits.remove(playlist_id, seen, rows))

    def delete(self, playlist: Playlist) -> None:
        def leave(_: None) -> None:
            self._navigator.go(Route(Page.PLAYLISTS))
            self._say(f"Deleted “{playlist.name}”. Undo brings it back.")

        self._edits.make("delete playlist", playlist_edits.delete(playlist.id), leave)

    def import_file(self, path: Path) -> None:
        def show(imported: ImportedPlaylist) -> None:
            self._navigator.go(Route(Page.PLAYLIST, ids=(imported.playlist.id,)))
            self._say(str(imported))

        self._edits.make("import playlist", playlist_edits.import_file(path), show)

    def ask_to_copy(self, name: str, ids: Sequence[int]) -> None:
        # Imported late, since FFmpeg would add a tenth to the window's start.
        from musrec_desktop.ui.dialogs.copy_playlist import CopyPlaylistDialog

        CopyPlaylistDialog(self._window, self._store, name, ids).show()

    def ask_to_export(self, name: str, ids: Sequence[int]) -> None:
        def export(path: Path) -> None:
            self._store.ask(
                lambda snapshot: export_tracks(snapshot.library, path, ids),
                lambda _: self._say(f"Exported {counted(len(ids), 'track')}"),
            )

        choose_target(self._window, "Export as a playlist file", f"{name}.m3u8", export)


class SmartPlaylistActions:
    def __init__(self, context: Context) -> None:
        self._window, self._store = context.window, context.store
        self._edits, self._navigator = context.edits, context.navigator

    def ask_to_edit(self, playlist: SmartPlaylist) -> None:
        """Open the editor for a smart playlist. Saving one without an id creates it."""
        SmartPlaylistDialog(self._window, self._store, playlist, self._save).open()

    def delete(self, playlist: SmartPlaylist) -> None:
        def leave(_: None) -> None:
            self._navigator.go(Route(Page.PLAYLISTS))
            self._store.message.emit(f"Deleted “{playlist.name}”. Undo brings it back.")

        self._edits.make("delete playlist", smart_playlists.delete(playlist.id), leave)

    def _save(self, playlist: SmartPlaylist) -> None:
        self._edits.make(
            "edit smart playlist" if playlist.id else "new smart playlist",
            smart_playlists.save(playlist),
            lambda saved: self._navigator.go(Route(Page.SMART_PLAYLIST, ids=(saved.id,))),
            after=self._list_again,
        )

    def _list_again(self) -> None:
        """Reload an open smart playlist's page, which keeps a described one's tracks otherwise."""
        if self._navigator.route.page is Page.SMART_PLAYLIST:
            self._navigator.amend(self._navigator.route)
