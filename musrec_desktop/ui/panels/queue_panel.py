"""The queue, beside the playing song."""

from PySide6.QtWidgets import QWidget

from musrec_desktop.arrays import id_array
from musrec_desktop.core.player import Player
from musrec_desktop.core.radio import Radio
from musrec_desktop.core.store import Store
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.playlists import PlaylistActions
from musrec_desktop.ui.components.tile_list import TileList
from musrec_desktop.ui.state.covers import Covers
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.labels import Line, Notice
from musrec_desktop.ui.widgets.layouts import column, row


class QueuePanel(QWidget):
    def __init__(
        self, store: Store, covers: Covers, player: Player, radio: Radio, playlists: PlaylistActions
    ) -> None:
        super().__init__()
        self._player = player
        self.tiles = TileList(store, covers, "Queue")
        self._empty = Notice()
        self._summary = Line(muted=True)
        self._empty.say("The queue is empty\nPlay a track, or drag tracks and albums here.")
        self.tiles.can_reorder = self.tiles.can_remove = True
        self.tiles.chosen.connect(player.jump_to)
        self.tiles.reordered.connect(
            lambda rows, before: player.change_queue(lambda queue: queue.reorder(rows, before))
        )
        self.tiles.inserted.connect(
            lambda ids, before: player.change_queue(lambda queue: queue.insert(ids, before))
        )
        self.tiles.removed.connect(
            lambda rows: player.change_queue(lambda queue: queue.remove(rows))
        )
        self._save = action(
            self,
            "Save the queue as a playlist",
            lambda: playlists.ask_to_create(player.queue.ids),
            "list-plus",
        )
        self._clear = action(self, "Clear the queue", self._clear_queue, "trash")
        self._radio = radio
        self._stop_radio = icon_button(action(self, "Stop the radio", radio.stop, "stop-circle"))
        radio.changed.connect(self._show_position)
        tools = row(
            6,
            self._summary,
            self._stop_radio,
            icon_button(self._save),
            icon_button(self._clear),
            spacing=2,
        )
        self.setLayout(column(tools, self.tiles, self._empty, margins=(10, 8, 10, 0)))
        player.queue_changed.connect(self._show_queue)
        player.track_changed.connect(self._show_position)
        self._show_queue()

    def _show_queue(self) -> None:
        ids = self._player.queue.ids
        self.tiles.show_ids(id_array(ids))
        self.tiles.setVisible(bool(ids))
        self._empty.setVisible(not ids)
        self._save.setEnabled(bool(ids))
        self._clear.setEnabled(len(ids) > 1)
        self._show_position()

    def _show_position(self) -> None:
        queue, tiles = self._player.queue, self.tiles
        left = len(queue.ids) - queue.position - 1
        summary = f"{counted(left, 'track')} to come" if left else "Nothing else is queued"
        self._summary.setText(summary if queue.ids else "")
        self._stop_radio.setVisible(self._radio.station is not None)
        if self._radio.station:
            name, only = self._radio.station.name, self._radio.station.options.only
            self._summary.setText(f"Radio from {name}{only and f', only {only}'}")
        if tiles.playing_row != queue.position and not tiles.underMouse():
            tiles.scrollTo(
                tiles.tracks.index(max(0, queue.position - 1), 0), tiles.ScrollHint.PositionAtTop
            )
        tiles.playing_row = queue.position
        tiles.viewport().update()

    def _clear_queue(self) -> None:
        self._radio.stop()
        self._player.clear_queue()
