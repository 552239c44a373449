"""Changes to playlists, each of which can be undone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from musrec_desktop.library.m3u import write_m3u
from musrec_desktop.library.playlists import (
    Playlist,
    create_playlist,
    delete_playlist,
    save_playlist,
)
from musrec_desktop.service.places import Place
from musrec_desktop.service.playlist_files import ImportedPlaylist, import_playlist
from musrec_desktop.text import counted, one_line
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.dialogs.choose_path import choose_target
from musrec_desktop.ui.state.context import Context


def ask_to_create(context: Context, ids: Sequence[int], name: str = "") -> None:
    def create(name: str) -> None:
        context.store.write(
            partial(create_playlist, name=name, track_ids=list(ids)), partial(_created, context)
        )

    ask_text(context.window, "Name the new playlist", "Create", create, text=name)


def ask_to_rename(context: Context, playlist: Playlist) -> None:
    def rename(name: str) -> None:
        _replace(context, "rename playlist", playlist, playlist._replace(name=one_line(name)))

    ask_text(context.window, "Rename the playlist", "Rename", rename, text=playlist.name)


def add_tracks(context: Context, playlist: Playlist, ids: Sequence[int]) -> None:
    set_tracks(context, "add to playlist", playlist, [*playlist.track_ids, *ids])
    context.store.said.emit(f"Added {counted(len(ids), 'track')} to “{playlist.name}”")


def set_tracks(context: Context, text: str, playlist: Playlist, ids: Sequence[int]) -> None:
    _replace(context, text, playlist, playlist._replace(track_ids=tuple(ids)))


def delete(context: Context, playlist: Playlist) -> None:
    context.edits.make(
        "delete playlist",
        partial(delete_playlist, playlist_id=playlist.id),
        partial(save_playlist, playlist=playlist),
    )
    context.navigator.go(Place("playlists"))
    context.store.said.emit(f"Deleted “{playlist.name}”. Undo brings it back.")


def import_file(context: Context, path: Path) -> None:
    def show(imported: ImportedPlaylist) -> None:
        _created(context, imported.playlist)
        context.navigator.go(Place("playlist", ids=(imported.playlist.id,)))
        context.store.said.emit(str(imported))

    context.store.write(partial(import_playlist, path=path), show)


def ask_to_export(context: Context, name: str, ids: Sequence[int]) -> None:
    def export(path: Path) -> None:
        context.store.ask(
            lambda snapshot: write_m3u(path, snapshot.catalogue.select(ids)),
            lambda _: context.store.said.emit(f"Exported {counted(len(ids), 'track')}"),
        )

    choose_target(context.window, "Export as a playlist file", f"{name}.m3u8", export)


def _created(context: Context, playlist: Playlist) -> None:
    context.edits.make(
        "new playlist",
        partial(save_playlist, playlist=playlist),
        partial(delete_playlist, playlist_id=playlist.id),
    )
    context.store.said.emit(f"Created the playlist “{playlist.name}”")


def _replace(context: Context, text: str, old: Playlist, new: Playlist) -> None:
    context.edits.make(
        text, partial(save_playlist, playlist=new), partial(save_playlist, playlist=old)
    )
