"""Changes to playlists, each of which can be undone."""

from collections.abc import Sequence
from pathlib import Path

from musrec_desktop.library.playlists import Playlist
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.service import playlist_edits
from musrec_desktop.service.places import Route
from musrec_desktop.service.playlist_files import ImportedPlaylist
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.dialogs.choose_path import choose_target
from musrec_desktop.ui.state.context import Context


def ask_to_create(context: Context, ids: Sequence[int], name: str = "") -> None:
    def create(name: str) -> None:
        context.edits.make(
            "new playlist",
            playlist_edits.create(name, list(ids)),
            lambda playlist: context.store.message.emit(f"Created the playlist “{playlist.name}”"),
        )

    ask_text(context.window, "Name the new playlist", "Create", create, text=name)


def ask_to_rename(context: Context, playlist: Playlist) -> None:
    def rename(name: str) -> None:
        context.edits.make("rename playlist", playlist_edits.rename(playlist.id, name))

    ask_text(context.window, "Rename the playlist", "Rename", rename, text=playlist.name)


def add_tracks(context: Context, playlist: Playlist, ids: Sequence[int]) -> None:
    context.edits.make(
        "add to playlist",
        playlist_edits.append(playlist.id, ids),
        lambda _: context.store.message.emit(
            f"Added {counted(len(ids), 'track')} to “{playlist.name}”"
        ),
    )


def delete(context: Context, playlist: Playlist) -> None:
    def leave(_: None) -> None:
        context.navigator.go(Route("playlists"))
        context.store.message.emit(f"Deleted “{playlist.name}”. Undo brings it back.")

    context.edits.make("delete playlist", playlist_edits.delete(playlist.id), leave)


def import_file(context: Context, path: Path) -> None:
    def show(imported: ImportedPlaylist) -> None:
        context.navigator.go(Route("playlist", ids=(imported.playlist.id,)))
        context.store.message.emit(str(imported))

    context.edits.make("import playlist", playlist_edits.import_file(path), show)


def ask_to_export(context: Context, name: str, ids: Sequence[int]) -> None:
    def export(path: Path) -> None:
        context.store.ask(
            lambda snapshot: write_m3u(path, snapshot.catalogue.select(ids)),
            lambda _: context.store.message.emit(f"Exported {counted(len(ids), 'track')}"),
        )

    choose_target(context.window, "Export as a playlist file", f"{name}.m3u8", export)
