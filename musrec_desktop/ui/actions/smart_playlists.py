"""Making and changing smart playlists. Each change can be undone."""

from musrec_desktop.mixes import smart_playlists
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.ui.dialogs.smart_playlist import SmartPlaylistDialog
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context


class SmartPlaylistActions:
    def __init__(self, context: Context) -> None:
        self._window, self._store = context.window, context.store
        self._edits, self._navigator = context.edits, context.navigator

    def ask_to_edit(self, playlist: SmartPlaylist) -> None:
        """One without an id is new."""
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
        """A described one would otherwise stay as it is while it is looked at."""
        if self._navigator.route.page is Page.SMART_PLAYLIST:
            self._navigator.amend(self._navigator.route)
