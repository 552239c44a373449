"""Reading who is played with whom: the services' lists, and the owner's playlists and sessions."""

from array import array
from functools import cache

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.library.database import Library
from musrec_desktop.library.stand_ins import first_stand_ins
from musrec_desktop.metadata.names import artist_key, first_credit, song_name
from musrec_desktop.online.similar_lists import all_similar_lists
from musrec_desktop.recommend.features import Traits
from musrec_desktop.recommend.links import CoListening, Links, co_occurrences, index_of
from musrec_desktop.recommend.traits import name_code

_SONG_LINK_SHARE = 0.5  # how far two similar songs make their artists similar
_SESSION_GAP_SECONDS = 30 * 60
_LATEST_PLAYS = 100_000
# A playlist is deliberate, so it counts as several sessions, unless it is a heap of everything.
_PLAYLIST_MEETINGS = 6.0
_MOST_DELIBERATE_TRACKS = 200


class _LinkBuilder:
    def __init__(self) -> None:
        self._sources, self._targets, self._weights = array("q"), array("q"), array("f")

    def add(self, source: str, targets: list[int], weights: list[float]) -> None:
        self._sources.fromlist([name_code(source) or 0] * len(targets))
        self._targets.fromlist(targets)
        self._weights.fromlist(weights)

    def links(self) -> Links:
        """The links, at the root of their weights, which fall faster than their worth does."""
        sources, targets, weights = map(np.asarray, (self._sources, self._targets, self._weights))
        named = targets != 0
        return Links(sources[named], targets[named], np.sqrt(weights[named] / 100))


def load_co_listening(library: Library, traits: Traits) -> CoListening:
    artist_code = cache(lambda name: name_code(artist_key(first_credit(name))) or 0)
    artists, songs = _LinkBuilder(), _LinkBuilder()
    for subject, entries in all_similar_lists(library):
        artist, is_song, _ = subject.partition("\n")
        weights: list[float] = list(entries.values())
        if is_song:
            names = [name.partition("\n")[::2] for name in entries]
            songs.add(subject, [name_code(song_name(*song)) or 0 for song in names], weights)
            shares = [_SONG_LINK_SHARE**2 * weight for weight in weights]
            artists.add(artist, [artist_code(name) for name, _ in names], shares)
        else:
            artists.add(artist, list(map(artist_code, entries)), weights)
    return CoListening(traits["song"], artists.links(), songs.links(), _owner(library, traits))


def _owner(library: Library, traits: Traits) -> Links:
    """The links between artists that the owner's playlists and listening sessions make."""
    listed_ids, playlists = _columns(
        library, "SELECT track_id, playlist_id FROM playlist_tracks ORDER BY playlist_id, position"
    )
    played_ids, times = _columns(
        library,
        "SELECT track_id, started_at FROM listens WHERE played "
        f"ORDER BY started_at DESC LIMIT {_LATEST_PLAYS}",
    )
    sessions = np.cumsum(-np.diff(times, prepend=0) > _SESSION_GAP_SECONDS)
    rows = index_of(traits["id"], np.append(listed_ids, played_ids))
    groups = np.append(playlists, playlists.max(initial=0) + 1 + sessions)
    deliberate = np.bincount(playlists)[playlists] <= _MOST_DELIBERATE_TRACKS
    counts = np.append(np.where(deliberate, _PLAYLIST_MEETINGS, 1), np.ones(len(sessions)))
    present = rows < len(traits)
    artists = traits["artist"]
    return co_occurrences(
        artists[rows[present]], groups[present], counts[present], len(np.unique(artists))
    )


def _columns(library: Library, query: str) -> Ints:
    """The two columns of a query whose first is a track's id, with stand-ins for missing ones."""
    columns = np.array(library.rows(query).fetchall(), np.int64).reshape(-1, 2).T
    columns[0] = first_stand_ins(library, columns[0].tolist())
    return columns
