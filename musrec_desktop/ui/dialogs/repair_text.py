"""Choosing the encoding that garbled metadata really has."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from musrec_desktop.core.edits import Edits
from musrec_desktop.core.indexing import Indexing
from musrec_desktop.core.store import Store
from musrec_desktop.editing import text_repair
from musrec_desktop.library.undo import reversible
from musrec_desktop.metadata.record import Metadata
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.text_table import TextTable

_TRACKS_PREVIEWED = 30


class RepairTextDialog(Dialog):
    def __init__(
        self, parent: QWidget, store: Store, edits: Edits, indexing: Indexing, ids: Sequence[int]
    ) -> None:
        super().__init__(parent, "Repair garbled text")
        self._store, self._edits, self._indexing, self._ids = store, edits, indexing, ids
        self.encodings = set_properties(QComboBox(), accessibleName="Encoding")
        for encoding, title in text_repair.ENCODINGS.items():
            self.encodings.addItem(title, encoding)
        self.table = TextTable("Preview", ["Title", "Artist", "Album"])
        advice = Text(
            "Choose the encoding in which the text reads right. Your files are not changed."
        )
        self.lay_out(advice, self.encodings, self.table, accept="Repair")
        self.resize(640, 400)
        self.encodings.currentIndexChanged.connect(self._preview)
        self.accepted.connect(self._repair)
        self._preview()

    def _preview(self) -> None:
        tracks = self._store.snapshot.catalogue.select(self._ids[:_TRACKS_PREVIEWED])
        encoding = self.encodings.currentData()
        self.ask(self._store, lambda _: text_repair.preview(tracks, encoding), self._show)

    def _show(self, found: list[Metadata]) -> None:
        self.table.show_rows(
            [[one.title, one.artist_lines.replace("\n", ", "), one.album] for one in found]
        )

    def _repair(self) -> None:
        encodings = dict.fromkeys(self._ids, self.encodings.currentData())
        self._edits.make(
            "repair text",
            reversible(text_repair.repair, encodings),
            after=self._indexing.rescan,
        )
