"""Lists of albums and songs, and searching."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Ints, id_array
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.search.prefixes import QueryError
from musrec_desktop.library.search.query import parse_query
from musrec_desktop.mixes.search import without_typos
from musrec_desktop.server import entries
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.endpoints.mixes import searched_mix
from musrec_desktop.server.index import Groups
from musrec_desktop.server.protocol import ApiError, Code, Reply

MAX_LIST_ENTRIES = 500  # the specification's
MAX_SEARCH_ENTRIES = 100_000  # some apps sync in one page


def album_list(call: Call, *, as_folders: bool) -> Reply:
    chosen = _ordered_albums(call)[call.page("size", "offset", 10, MAX_LIST_ENTRIES)]
    return {"album": entries.albums(call, chosen, as_folders=as_folders)}


def _ordered_albums(call: Call) -> Ints:
    index, parameters = call.index, call.parameters
    match parameters.text("type"):
        case "alphabeticalByArtist":
            return np.arange(len(index.albums))
        case "alphabeticalByName":
            return index.albums.by_name
        case "random":
            return np.random.default_rng().permutation(len(index.albums))
        case "newest":
            return _highest_first(call.totals.added)
        case "frequent":
            return _highest_first(call.totals.plays)
        case "recent":
            return _highest_first(call.totals.last_played)
        case "starred":
            return _starred(call, index.albums)
        case "highest":
            own = _marks(call, index.albums, "rating")
            return _highest_first(np.where(own > 0, own, call.totals.mean_ratings))
        case "byGenre":
            having = call.genres.of_songs.having(parameters.text("genre"))
            return np.unique(index.album_of_row[having])
        case "byYear":
            first, last = parameters.integer("fromYear"), parameters.integer("toYear")
            years = index.album_years
            found = np.flatnonzero((years >= min(first, last)) & (years <= max(first, last)))
            return found[np.argsort(years[found] * (1 if first <= last else -1), kind="stable")]
    raise ApiError(Code.GENERIC, "There is no list of albums of that type")


def _highest_first(values: NDArray[Any]) -> Ints:
    """The positions of the values above zero."""
    return np.argsort(-values, kind="stable")[: np.count_nonzero(values > 0)]


def _marks(call: Call, groups: Groups, field: str) -> Ints:
    """A field of Mark for each group; 0 for those that have none."""
    values = np.zeros(len(groups), np.int64)
    for group_id in call.marks.keys() & groups.positions.keys():
        values[groups.positions[group_id]] = getattr(call.marks[group_id], field)
    return values


def _starred(call: Call, groups: Groups) -> Ints:
    return _highest_first(_marks(call, groups, "starred_at"))


def starred(call: Call, *, as_folders: bool) -> Reply:
    loved = _in_order(call, call.catalogue.numbers["opinion"] == Opinion.LOVED)
    return {
        "artist": entries.artists(call, _starred(call, call.index.artists)),
        "album": entries.albums(call, _starred(call, call.index.albums), as_folders=as_folders),
        "song": entries.songs(call, loved),
    }


def get_random_songs(call: Call) -> Reply:
    parameters, numbers = call.parameters, call.catalogue.numbers
    statuses = call.catalogue.texts["status"]
    wanted = statuses.equal_to("ready") | statuses.equal_to("pending")
    wanted &= numbers["opinion"] != Opinion.BANNED
    wanted &= numbers["year"] >= parameters.integer("fromYear", 0, 9999)
    wanted &= numbers["year"] <= parameters.integer("toYear", 9999, 9999)
    if "genre" in parameters:
        wanted &= call.genres.of_songs.having(parameters.text("genre"))
    rows = np.flatnonzero(wanted)
    size = parameters.integer("size", 10, min(len(rows), MAX_LIST_ENTRIES))
    chosen = np.random.default_rng().choice(rows, size, replace=False)
    return {"randomSongs": {"song": entries.songs(call, chosen)}}


def get_songs_by_genre(call: Call) -> Reply:
    rows = _in_order(call, call.genres.of_songs.having(call.parameters.text("genre")))
    page = call.page("count", "offset", 10, MAX_LIST_ENTRIES)
    return {"songsByGenre": {"song": entries.songs(call, rows[page])}}


def _in_order(call: Call, wanted: Flags) -> Ints:
    """The wanted rows, by artist, album and number."""
    order = call.catalogue.order()
    return order[wanted[order]]


def search(call: Call, *, as_folders: bool) -> Reply:
    """An empty query lists everything, which is how apps sync. Some send it as two quotes."""
    query = call.parameters.text("query", "").replace("\0", " ").strip().removesuffix("*")
    words = query.replace('"', " ")
    artists, albums, songs = (
        call.page(f"{kind}Count", f"{kind}Offset", 20, MAX_SEARCH_ENTRIES)
        for kind in ("artist", "album", "song")
    )
    if not words.strip():
        rows = np.arange(len(call.catalogue))  # by id, so that a new track shifts no page
    else:
        rows = _matching_songs(call, query) if songs.stop > songs.start else id_array()
    return {
        "artist": entries.artists(call, call.index.artists.named(words)[artists].tolist()),
        "album": entries.albums(
            call, call.index.albums.named(words)[albums], as_folders=as_folders
        ),
        "song": entries.songs(call, rows[songs]),
    }


def _matching_songs(call: Call, query: str) -> Ints:
    """A described mix, or else the query's matches with those in the title first."""
    if (mix := searched_mix(call, query)) is not None:
        return mix
    phrase = '"{}"'.format(query.replace('"', " "))
    parse_query(phrase)  # which refuses one that is too long
    try:
        found = call.snapshot.search(without_typos(call.snapshot.search, query))
    except QueryError:  # apps search as the user types, and would show an error for each letter
        found = call.snapshot.search(phrase)
    rows = _in_order(call, found)
    return rows[np.argsort(~call.snapshot.search(f"title:{phrase}")[rows], kind="stable")]


ENDPOINTS: dict[str, Endpoint] = {
    "getAlbumList": lambda call: {"albumList": album_list(call, as_folders=True)},
    "getAlbumList2": lambda call: {"albumList2": album_list(call, as_folders=False)},
    "getStarred": lambda call: {"starred": starred(call, as_folders=True)},
    "getStarred2": lambda call: {"starred2": starred(call, as_folders=False)},
    "getRandomSongs": get_random_songs,
    "getSongsByGenre": get_songs_by_genre,
    "search2": lambda call: {"searchResult2": search(call, as_folders=True)},
    "search3": lambda call: {"searchResult3": search(call, as_folders=False)},
}
