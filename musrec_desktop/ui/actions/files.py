"""Commands that bring things into the library, or take them out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import find_track
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.metadata.m3u import PLAYLIST_SUFFIXES
from musrec_desktop.service import tag_files
from musrec_desktop.ui.actions import playlist_editing
from musrec_desktop.ui.dialogs.choose_path import choose_file, choose_folder, choose_target
from musrec_desktop.ui.state.context import Context


class FileCommands:
    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._to_play: list[Path] = []
        context.store.changed.connect(self._play_when_listed)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Folders join the library, playlists are imported, and songs join it and play."""
        for path in paths:
            if path.suffix.lower() in PLAYLIST_SUFFIXES:
                playlist_editing.import_file(self._context, path)
        if music := [path for path in paths if path.suffix.lower() not in PLAYLIST_SUFFIXES]:
            self._to_play = [path for path in music if path.suffix.lower() in AUDIO_SUFFIXES]
            self._context.indexing.add_paths(music)
            self._play_when_listed()

    def add_folder(self) -> None:
        choose_folder(
            self._context.window, "Choose your music folder", lambda path: self.open_paths([path])
        )

    def import_playlist(self) -> None:
        then = partial(playlist_editing.import_file, self._context)
        choose_file(self._context.window, "Import a playlist", "Playlists (*.m3u *.m3u8)", then)

    def import_tags(self) -> None:
        def report(outcome: tag_files.ImportReport) -> None:
            self._store.refresh(partial(self._store.message.emit, str(outcome)))

        def read(path: Path) -> None:
            self._store.message.emit("Importing the tags…")
            self._store.compute(tag_files.import_tags, path, then=report)

        choose_file(self._context.window, "Import tags", "Tables (*.csv *.tsv *.txt)", read)

    def export_tags(self) -> None:
        def write(path: Path) -> None:
            say = self._store.message.emit
            say("Exporting the tags…")
            self._store.compute(
                tag_files.export_tags, path, then=lambda _: say("Exported the tags")
            )

        choose_target(self._context.window, "Export tags", "tags.csv", write)

    def _play_when_listed(self) -> None:
        if paths := self._to_play:
            self._store.ask(
                lambda snapshot: [find_track(snapshot.library, path) for path in paths],
                self._play,
                purpose=self,
            )

    def _play(self, tracks: list[Track | None]) -> None:
        catalogue = self._store.snapshot.catalogue
        ids = catalogue.ids[catalogue.rows_of(track.id for track in tracks if track)].tolist()
        if self._to_play and len(ids) == len(tracks):
            self._to_play = []
            self._context.player.play_now(ids)
