"""Opening folders and files, importing playlists, and importing and exporting tags."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from musrec_desktop.core import folders
from musrec_desktop.tags import tag_export, tag_import
from musrec_desktop.ui.actions.playlists import PlaylistActions
from musrec_desktop.ui.dialogs.choose_path import choose_file, choose_folder, choose_target
from musrec_desktop.ui.dialogs.tag_service import offer_once
from musrec_desktop.ui.state.context import Context


class FileActions:
    def __init__(self, context: Context, playlists: PlaylistActions) -> None:
        self._window, self._store, self._playlists = context.window, context.store, playlists
        self._indexing, self._player = context.indexing, context.player
        self._online = context.online
        self._to_play: list[Path] = []
        context.store.changed.connect(self._play_when_listed)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Add folders to the library, import playlists, and add and play songs."""
        opened = folders.sort_opened(paths)
        for path in opened.playlists:
            self._playlists.import_file(path)
        if opened.music and not opened.songs:
            self._store.after_writes(partial(offer_once, self._window, self._store, self._online))
        if opened.music:
            self._to_play = opened.songs
            self._indexing.add_paths(opened.music)
            self._play_when_listed()

    def add_folder(self) -> None:
        choose_folder(
            self._window, "Choose your music folder", lambda path: self.open_paths([path])
        )

    def import_playlist(self) -> None:
        then = self._playlists.import_file
        choose_file(
            self._window, "Import a playlist", "Playlists (*.m3u *.m3u8 *.pls *.xspf)", then
        )

    def import_tags(self) -> None:
        def report(outcome: tag_import.ImportReport) -> None:
            self._store.refresh(partial(self._store.message.emit, str(outcome)))

        def read(path: Path) -> None:
            self._store.message.emit("Importing the tags…")
            self._store.compute(tag_import.import_tags, path, then=report)

        choose_file(self._window, "Import tags", "Tables (*.csv *.tsv *.txt)", read)

    def export_tags(self) -> None:
        def write(path: Path) -> None:
            say = self._store.message.emit
            say("Exporting the tags…")
            self._store.compute(
                tag_export.export_tags, path, then=lambda _: say("Exported the tags")
            )

        choose_target(self._window, "Export tags", "tags.csv", write)

    def _play_when_listed(self) -> None:
        if paths := self._to_play:
            self._store.ask(
                lambda snapshot: folders.track_ids_at(snapshot.library, paths),
                self._play,
                purpose=self,
            )

    def _play(self, ids: list[int]) -> None:
        is_shown = len(self._store.snapshot.catalogue.rows_of(ids)) == len(ids)
        if self._to_play and ids and is_shown:
            self._to_play = []
            self._player.play_now(ids)
