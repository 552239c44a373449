"""Browsing by artist and album. An app that browses by folder gets the same two levels."""

from collections import defaultdict

from musrec_desktop.metadata.names import artist_key
from musrec_desktop.server import entries
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.protocol import Reply
from musrec_desktop.text import fold


def artist_index(call: Call) -> Reply:
    """The album artists by initial. Guests are reached through their songs, or by a search."""
    by_initial = defaultdict(list)
    for artist in entries.artists(call, call.index.album_artists):
        initial = artist_key(artist["name"])[:1].upper()
        by_initial[initial if initial.isalpha() else "#"].append(artist)
    letters = [{"name": name, "artist": iter(by_initial[name])} for name in sorted(by_initial)]
    return {"ignoredArticles": "The", "index": letters}


def get_indexes(call: Call) -> Reply:
    changed_ms = 1000 * call.backend.changed_at("index", call.snapshot.revision)
    return {"indexes": {"lastModified": changed_ms, **artist_index(call)}}


def get_artist(call: Call) -> Reply:
    at = call.artist(call.parameters.text("id"))
    albums = entries.albums(call, call.index.albums_of_artist[at])
    return {"artist": {**next(entries.artists(call, [at])), "album": albums}}


def get_album(call: Call) -> Reply:
    at = call.album(call.parameters.text("id"))
    songs = entries.songs(call, call.index.albums.rows(at))
    return {"album": {**next(entries.albums(call, [at])), "song": songs}}


def get_song(call: Call) -> Reply:
    return {"song": entries.song(call, call.track(call.parameters.text("id")).id)}


def get_music_directory(call: Call) -> Reply:
    if (folder_id := call.parameters.text("id")).startswith("ar-"):
        at = call.artist(folder_id)
        folder = next(entries.artists(call, [at]))
        children = entries.albums(call, call.index.albums_of_artist[at], as_folders=True)
    else:
        at = call.album(folder_id)
        folder = next(entries.albums(call, [at], as_folders=True))
        children = entries.songs(call, call.index.albums.rows(at))
    kept = ("id", "parent", "name", "starred", "userRating")
    return {"directory": {key: folder[key] for key in kept if key in folder} | {"child": children}}


def get_album_info(call: Call) -> Reply:
    call.rows_of(call.parameters.text("id"))  # which refuses an unknown id
    return {"albumInfo": {}}


def get_genres(call: Call) -> Reply:
    songs, albums = call.genres.song_counts, call.genres.album_counts
    genres = [
        {"value": name, "songCount": songs[name], "albumCount": albums[name]}
        for name in sorted(songs, key=fold)
    ]
    return {"genres": {"genre": genres}}


ENDPOINTS: dict[str, Endpoint] = {
    "getArtists": lambda call: {"artists": artist_index(call)},
    "getIndexes": get_indexes,
    "getArtist": get_artist,
    "getAlbum": get_album,
    "getSong": get_song,
    "getMusicDirectory": get_music_directory,
    "getAlbumInfo": get_album_info,
    "getAlbumInfo2": get_album_info,
    "getGenres": get_genres,
}
