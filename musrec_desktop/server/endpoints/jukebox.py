"""Controlling the desktop's player from a device."""

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.core.player import Player
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.server import entries
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.protocol import ApiError, Code, Parameters, Reply


def jukebox_control(call: Call) -> Reply:
    player, parameters, catalogue = call.backend.session.player, call.parameters, call.catalogue
    action, track_ids = parameters.text("action"), call.track_ids(parameters.all("id"))

    def control() -> tuple[Ints, Reply]:
        _act(player, action, parameters, track_ids, _shown_places(catalogue, player.queue))
        queue, places = player.queue, _shown_places(catalogue, player.queue)
        return id_array(queue.ids)[places], {
            "currentIndex": min(int(places.searchsorted(queue.position)), len(places) - 1),
            "playing": player.wants_to_play,
            "gain": float(player.volume),
            "volume": round(player.volume),  # the schema demands it, as an integer; apps use gain
            "position": player.audio.milliseconds // 1000,
        }

    queued, status = call.backend.on_main_thread(control)
    if action != "get":
        return {"jukeboxStatus": status}
    songs = entries.songs(call, catalogue.rows_of(queued))
    return {"jukeboxPlaylist": {**status, "entry": songs}}


def _shown_places(catalogue: Catalogue, queue: PlayQueue) -> Ints:
    """The places in the queue that apps see, which are not those of deleted files."""
    return np.flatnonzero(np.isin(id_array(queue.ids), catalogue.ids))


def _act(
    player: Player, action: str, parameters: Parameters, track_ids: list[int], places: Ints
) -> None:
    def place() -> int:
        if (index := parameters.integer("index")) >= len(places):
            raise ApiError(Code.NOT_FOUND, "The queue has no song at that index")
        return int(places[index])

    match action:
        case "start" | "stop":
            player.set_playing(action == "start")
        case "set" | "clear":
            player.set_queue(track_ids if action == "set" else [])
        case "add":
            player.enqueue(track_ids)
        case "skip":
            offset_ms = round(1000 * parameters.number("offset", 0))
            if place() != player.queue.position:
                player.jump_to(place())
            player.seek(min(offset_ms, player.duration_ms))
            player.set_playing(True)
        case "remove":
            player.remove_from_queue(place())
        case "shuffle":
            player.change_queue(PlayQueue.shuffle_upcoming)
        case "setGain":
            player.set_volume(parameters.number("gain"))
        case "get" | "status":
            pass
        case _:
            raise ApiError(Code.GENERIC, "The jukebox has no such action")


ENDPOINTS: dict[str, Endpoint] = {"jukeboxControl": jukebox_control}
