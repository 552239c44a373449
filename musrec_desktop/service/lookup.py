"""Finding tracks and answers straight from the library, for callers that keep no snapshot."""

from musrec_desktop.errors import UserError
from musrec_desktop.jobs.refit import current_fit
from musrec_desktop.library.database import Library
from musrec_desktop.library.playlists import all_playlists
from musrec_desktop.library.stored_catalogue import current_catalogue
from musrec_desktop.library.tracks import Track, tracks_by_id
from musrec_desktop.recommend.names import DEFAULT_METHOD
from musrec_desktop.service.advisor import Advisor
from musrec_desktop.service.search import searcher
from musrec_desktop.text import fold


def advisor_for(library: Library, method: str = DEFAULT_METHOD) -> Advisor:
    return Advisor(library, current_fit(library, method))


def matching_tracks(library: Library, query: str) -> list[Track]:
    """By artist, album and number."""
    _, catalogue = current_catalogue(library)
    fit, rows = current_fit(library, DEFAULT_METHOD) if query else None, catalogue.order()
    return list(catalogue.at(rows[searcher(catalogue, fit)(query)[rows]]))


def playlist_tracks(library: Library, name: str) -> list[Track]:
    """Of several playlists with this name, the newest."""
    named = [playlist for playlist in all_playlists(library) if fold(playlist.name) == fold(name)]
    if not named:
        raise UserError(f"There is no playlist named “{name}”")
    return tracks_by_id(library, max(named).track_ids)
