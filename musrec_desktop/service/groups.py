"""Albums and artists, worked out from the tracks' fields."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from musrec_desktop.library.metadata import album_folder, without_disc
from musrec_desktop.library.subjects import credited_artists, main_artist
from musrec_desktop.library.tracks import Track
from musrec_desktop.service.catalogue import sort_key
from musrec_desktop.text import fold

VARIOUS = "Various Artists"


class Group(NamedTuple):
    name: str
    artist: str  # of an album
    ids: list[int]  # in playing order


def albums(tracks: Iterable[Track]) -> list[Group]:
    """Tracks with one album name belong together if they share an artist or a folder."""
    by_spelling: dict[tuple[str, str, bytes], list[Track]] = defaultdict(list)
    for track in tracks:
        if track.album:
            by_spelling[
                track.album, track.album_artist, track.path.rpartition(os.sep.encode())[0]
            ].append(track)
    # Tracks that lack the album artist take that of the others in their folder.
    owners = {(album, folder): fold(owner) for album, owner, folder in by_spelling if owner}
    merged: dict[tuple[str, str | bytes], list[list[Track]]] = defaultdict(list)
    for (album, album_artist, folder), part in by_spelling.items():
        credited = {fold(main_artist(track)) for track in part}
        sole_artist = credited.pop() if len(credited) == 1 else ""
        owner = (
            fold(album_artist)
            or owners.get((album, folder))
            or sole_artist
            or album_folder(part[0].path)
        )
        merged[fold(without_disc(album)), owner].append(part)
    found = [_album(parts) for candidate in merged.values() for parts in _separate(candidate)]
    return sorted(found, key=lambda album: (sort_key(album.artist), sort_key(album.name)))


def artists(tracks: Iterable[Track]) -> list[Group]:
    """A track is under each artist that it credits. The tracks keep the order given."""
    credits = lru_cache(maxsize=None)(
        lambda lines: {fold(name): name for name in credited_artists(lines)}
    )
    found: dict[str, Group] = {}
    for track in tracks:
        for key, name in credits(track.artist_lines).items():
            if key not in found:
                found[key] = Group(name, "", [])
            found[key].ids.append(track.id)
    return sorted(found.values(), key=lambda artist: sort_key(artist.name))


def _separate(parts: list[list[Track]]) -> list[list[list[Track]]]:
    """Two albums of one name show by using the same track numbers twice."""
    tracks = [track for part in parts for track in part]
    places = [(track.album, track.disc, track.number) for track in tracks if track.number]
    if len(set(places)) > 0.75 * len(places) or not places:
        return [parts]
    apart: dict[tuple[bytes, str], dict[bytes, list[Track]]] = defaultdict(
        lambda: defaultdict(list)
    )
    various = len(set(map(main_artist, tracks))) > len(tracks) / 3
    for track in tracks:
        owner = "" if track.album_artist or various else main_artist(track)
        apart[album_folder(track.path), owner][os.path.dirname(track.path)].append(track)
    return [list(folders.values()) for folders in apart.values()]


def _album(parts: list[list[Track]]) -> Group:
    parts = sorted(parts, key=lambda part: (part[0].album, part[0].path))
    tracks = [track for part in parts for track in part]
    numbered = [(track.disc, track.number) for track in tracks if track.number]
    if len(set(numbered)) == len(numbered):
        tracks.sort(key=_running_order)
    else:  # the discs are told apart only by their folders or names
        tracks = [track for part in parts for track in sorted(part, key=_running_order)]
    return Group(
        without_disc(tracks[0].album), _album_artist(tracks), [track.id for track in tracks]
    )


def _running_order(track: Track) -> tuple[bool, int, int, bytes]:
    return not track.number, track.disc, track.number, track.path


def _album_artist(tracks: list[Track]) -> str:
    if stated := max(track.album_artist for track in tracks):
        return stated
    ((name, count),) = Counter(map(main_artist, tracks)).most_common(1)
    return name if count > len(tracks) / 2 else VARIOUS
