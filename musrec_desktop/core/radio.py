"""Keeping the queue filled from a station."""

from dataclasses import replace
from functools import partial

from musrec_desktop.core.player import Player
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.history.listening import Listen
from musrec_desktop.library.fields import Opinion
from musrec_desktop.mixes.stations import Station, next_radio_tracks
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.runtime.main_thread import Signal

_TRACKS_AHEAD = 5  # kept in the queue after the playing one
_TAKEOVER_SEEDS = 5  # the last tracks of a queue, from which a radio carries on


class Radio:
    def __init__(self, store: Store, player: Player) -> None:
        self.changed = Signal[()](store.main)
        self._store, self._player = store, player
        self.station: Station | None = None
        self._picked: set[int] = set()  # the radio may replace these, unlike the user's
        self._start_wanted = False
        player.replaced.connect(self.stop)
        player.track_changed.connect(self._top_up)
        player.listened.connect(self._on_listen)
        store.changed.connect(self._on_library_changed)

    def start(self, station: Station) -> None:
        """Start a station at once, or after the playing song if that is a seed."""
        player, seeds = self._player, station.seed_ids
        self._start_wanted = not (player.wants_to_play and player.queue.current in seeds)
        if self._start_wanted and len(seeds) == 1:
            player.play_tracks(seeds)  # a sole seed plays first; this also calls `stop`
        else:
            player.clear_queue()
        self.station, self._picked = station, set()
        self.changed.emit()
        self._top_up()

    def limit(self, query: str) -> None:
        """Pick only tracks that match the query from now on."""
        if self.station:
            self.station = replace(self.station, options=self.station.options._replace(only=query))
            self.changed.emit()
            self._top_up(replan=True)

    def stop(self) -> None:
        self.station, self._picked, self._start_wanted = None, set(), False
        self.changed.emit()

    def _top_up(self, *, replan: bool = False) -> None:
        queue = self._player.queue
        upcoming = len(queue.ids) - queue.position - 1
        runs_out = not upcoming and self._player.wants_to_play and queue.repeat == "off"
        if not self.station and runs_out and self._store.settings.get(Setting.RADIO_TAKES_OVER):
            self.station = Station("what you played", tuple(queue.ids[-_TAKEOVER_SEEDS:]))
            self.changed.emit()
        if self.station and (replan or upcoming < _TRACKS_AHEAD):
            dropped = self._own_rows(queue) if replan else []
            played = [track_id for row, track_id in enumerate(queue.ids) if row not in dropped]
            question = partial(
                _next_ids,
                station=self.station,
                played=played,
                count=max(1, _TRACKS_AHEAD - upcoming + len(dropped)),
            )
            self._store.ask(
                question,
                partial(self._extend, self.station, list(queue.ids), dropped),
                purpose=self,
            )

    def _own_rows(self, queue: PlayQueue) -> list[int]:
        return [
            row
            for row in range(queue.position + 1, len(queue.ids))
            if queue.ids[row] in self._picked
        ]

    def _extend(
        self, station: Station, asked_with: list[int], dropped: list[int], ids: list[int]
    ) -> None:
        player = self._player
        if station != self.station or not ids:
            return
        if player.queue.ids != asked_with:
            self._top_up(replan=bool(dropped))
            return
        self._picked.update(ids)
        player.recommended.update(ids)
        player.change_queue(
            lambda queue: queue.remove([row for row in dropped if row > queue.position])
        )
        first = len(player.queue.ids)
        player.enqueue(ids)
        if self._start_wanted:
            self._start_wanted = False
            player.jump_to(first, is_skip=False)

    def _on_listen(self, listen: Listen) -> None:
        if self.station and not listen.played:
            self.station = replace(self.station, skipped=(*self.station.skipped, listen.track_id))
            self._store.after_writes(partial(self._top_up, replan=True))

    def _on_library_changed(self) -> None:
        track, station = self._player.track, self.station
        if station and track and track.opinion == Opinion.LOVED and track.id not in station.loved:
            self.station = replace(station, loved=(*station.loved, track.id))
        self._top_up(replan=self.station != station)


def _next_ids(snapshot: Snapshot, station: Station, played: list[int], count: int) -> list[int]:
    recommender = snapshot.recommender()
    return (
        [entry.track.id for entry in next_radio_tracks(recommender, station, played, count)]
        if recommender
        else []
    )
