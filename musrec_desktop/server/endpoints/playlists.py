"""Reading and editing playlists."""

import sys
from functools import partial

from musrec_desktop.arrays import Ints
from musrec_desktop.library.database import Library
from musrec_desktop.playlists import stored
from musrec_desktop.playlists.stored import Entry, Playlist, Splice
from musrec_desktop.server import entries
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.playlists import (
    STORED_PREFIX,
    ServedPlaylist,
    served_playlist,
    served_playlists,
)
from musrec_desktop.server.protocol import ApiError, Code, Reply

_MAX_NAME_CHARACTERS = 200


def _summary(call: Call, playlist: ServedPlaylist, rows: Ints) -> Reply:
    version = playlist.name, hash(call.catalogue.ids[rows].tobytes())
    summary = {
        "id": playlist.id,
        "name": playlist.name,
        "comment": playlist.comment,
        "owner": call.device.user,
        "public": False,
        "readonly": not playlist.is_stored,
        "songCount": len(rows),
        "duration": round(call.catalogue.numbers["duration"][rows].sum().item()),
        "created": entries.timestamp(call.backend.changed_at(f"{playlist.id} created", True)),
        "changed": entries.timestamp(call.backend.changed_at(playlist.id, version)),
    }
    if len(rows):
        summary["coverArt"] = call.index.albums.ids[call.index.album_of_row[rows[0]]]
    return summary


def get_playlists(call: Call) -> Reply:
    """A mix that has no tracks is left out."""
    summaries = [
        _summary(call, playlist, rows)
        for playlist in served_playlists(call)
        if len(rows := playlist.rows()) or not playlist.id.startswith(("mix-", "mood-"))
    ]
    return {"playlists": {"playlist": summaries}}


def _with_songs(call: Call, playlist_id: str) -> Reply:
    playlist = served_playlist(call, playlist_id)
    rows = playlist.rows()
    return {"playlist": {**_summary(call, playlist, rows), "entry": entries.songs(call, rows)}}


def create_playlist(call: Call) -> Reply:
    """With a `playlistId`, the songs replace those that the playlist has."""
    track_ids = call.track_ids(call.parameters.all("songId"))
    if "playlistId" in call.parameters:
        playlist = _editable(call, "playlistId")
        added = [Entry(row, track_id) for row, track_id in enumerate(track_ids)]
        _edit(call, Splice(playlist.id, _shown_entries(call, playlist), added))
    else:
        name = call.parameters.text("name")[:_MAX_NAME_CHARACTERS]
        playlist = call.backend.write(
            lambda library: stored.create_playlist(library, name, track_ids)
        )
    afterwards = Call(call.backend, call.device, call.parameters)
    return _with_songs(afterwards, f"{STORED_PREFIX}{playlist.id}")


def update_playlist(call: Call) -> Reply:
    playlist = _editable(call, "playlistId")
    shown, places = _shown_entries(call, playlist), call.parameters.integers("songIndexToRemove")
    if not all(0 <= place < len(shown) for place in places):
        raise ApiError(Code.NOT_FOUND, "The playlist has no song at that index")
    added = [Entry(sys.maxsize, one) for one in call.track_ids(call.parameters.all("songIdToAdd"))]
    _edit(call, Splice(playlist.id, [shown[place] for place in sorted(set(places))], added))
    return {}


def delete_playlist(call: Call) -> Reply:
    call.backend.write(partial(stored.delete_playlist, playlist_id=_editable(call, "id").id))
    return {}


def _editable(call: Call, parameter: str) -> Playlist:
    served = served_playlist(call, call.parameters.text(parameter))
    if not served.is_stored:
        raise ApiError(Code.NOT_ALLOWED, "musrec makes this playlist, so it cannot be changed")
    playlist = call.snapshot.playlist(int(served.id.removeprefix(STORED_PREFIX)))
    assert playlist
    return playlist


def _shown_entries(call: Call, playlist: Playlist) -> list[Entry]:
    """The entries that apps see. Those of deleted files are hidden, and stay for their return."""
    listed = set(call.catalogue.ids[call.catalogue.rows_of(playlist.track_ids)].tolist())
    return [Entry(row, one) for row, one in enumerate(playlist.track_ids) if one in listed]


def _edit(call: Call, splice: Splice) -> None:
    name = call.parameters.text("name", "")[:_MAX_NAME_CHARACTERS]

    def edit(library: Library) -> None:
        with library.writing():
            stored.rename_playlist(library, splice.playlist_id, name)  # an empty name changes none
            stored.splice_playlist(library, splice)

    call.backend.write(edit)


ENDPOINTS: dict[str, Endpoint] = {
    "getPlaylists": get_playlists,
    "getPlaylist": lambda call: _with_songs(call, call.parameters.text("id")),
    "createPlaylist": create_playlist,
    "updatePlaylist": update_playlist,
    "deletePlaylist": delete_playlist,
}
