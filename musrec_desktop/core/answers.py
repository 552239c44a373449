"""Finding tracks and answers straight from the library, for callers that keep no snapshot."""

from musrec_desktop.arrays import Ints
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.mixes.recommender import Recommender
from musrec_desktop.mixes.search import Search, needs_tags
from musrec_desktop.mixes.smart_playlists import smart_track_ids
from musrec_desktop.playlists.smart import SmartPlaylist, all_smart_playlists
from musrec_desktop.playlists.stored import all_playlists
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import current_model
from musrec_desktop.text import fold


def recommender_for(library: Library, method: str = DEFAULT_METHOD) -> Recommender:
    return Recommender(library, current_model(library, method))


def matching_rows(library: Library, query: str) -> tuple[Catalogue, Ints]:
    """The catalogue and its rows that match a query, ordered by artist, album and number."""
    _, catalogue = current_catalogue(library)
    model = current_model(library, DEFAULT_METHOD) if needs_tags(query) else None
    rows = catalogue.order()
    return catalogue, rows[Search(catalogue, model)(query)[rows]]


def matching_tracks(library: Library, query: str) -> list[Track]:
    catalogue, rows = matching_rows(library, query)
    return list(catalogue.at(rows))


def playlist_tracks(library: Library, name: str) -> list[Track]:
    """The tracks of the newest playlist with this name, or else of the smart playlist."""
    named = [playlist for playlist in all_playlists(library) if fold(playlist.name) == fold(name)]
    if named:
        return tracks_by_id(library, max(named).track_ids)
    if smart := smart_playlist_named(library, name):
        return smart_playlist_tracks(library, smart)
    raise UserError(f"There is no playlist named “{name}”")


def smart_playlist_named(library: Library, name: str) -> SmartPlaylist | None:
    return max(
        (one for one in all_smart_playlists(library) if fold(one.name) == fold(name)), default=None
    )


def smart_playlist_tracks(library: Library, playlist: SmartPlaylist) -> list[Track]:
    if playlist.description or needs_tags(playlist.query):
        recommender = recommender_for(library)
        search = recommender.search
    else:
        recommender, search = None, Search(current_catalogue(library)[1], None)
    return search.catalogue.select(smart_track_ids(playlist, search, recommender))
