"""Choosing which of an artist's albums and spellings are another artist's."""

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.store import Store
from musrec_desktop.editing.artists import ArtistPart, artist_parts, split
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.text_table import TickTable

_HELP = (
    "Tick what is another artist's. A spelling that is ticked throughout shows as the files have "
    "it. Other albums go to a second artist of the same name."
)


class SplitArtistDialog(Dialog):
    def __init__(self, window: QWidget, store: Store, edits: Edits, artist: TrackGroup) -> None:
        super().__init__(window, "Split artist")
        self._store, self._edits, self._artist = store, edits, artist
        self._parts: list[ArtistPart] = []
        self.table = TickTable("Albums", ["Spelt in the files", "Album", "Tracks"])
        self.table.set_widths({2: 70})
        heading = Text(f"Split “{artist.name}”", scale=1.15, bold=True)
        self.lay_out(heading, Text(_HELP, muted=True), self.table, accept="Split")
        self.accept_button.setEnabled(False)
        self.resize(620, 400)
        self.table.toggled.connect(self._check)
        self.accepted.connect(self._split)
        self.ask(store, lambda snapshot: artist_parts(snapshot.catalogue, artist), self._show)

    def _show(self, parts: list[ArtistPart]) -> None:
        self._parts = parts
        rows = [[part.spelling, part.album, f"{len(part.track_ids):,}"] for part in parts]
        self.table.show_ticked_rows(rows, [False] * len(parts))

    def _check(self) -> None:
        ticked = self.table.ticked(self._parts)
        is_respelt = any(part.spelling != self._artist.name for part in ticked)
        self.accept_button.setEnabled(is_respelt or 0 < len(ticked) < len(self._parts))

    def _split(self) -> None:
        store, edits, artist = self._store, self._edits, self._artist
        leaving = self.table.ticked(self._parts)
        store.ask(
            lambda snapshot: split(snapshot.catalogue, artist, leaving),
            lambda edit: edits.make(
                "split artist", edit, lambda _: store.message.emit(f"Split “{artist.name}”")
            ),
        )
