"""The order in which an album's tracks play, whatever their tags leave out."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.record import disc_in_names
from musrec_desktop.text import fold_uncached, natural_key


class TrackPlace(NamedTuple):
    """The fields of Track that decide where it comes on its album."""

    id: int
    path: bytes
    album: str
    disc: int
    side: str
    number: int
    is_track_zero: bool
    cue_track: str


Placed = TypeVar("Placed", Track, TrackPlace)


def discs_of(tracks: Sequence[Placed]) -> list[int]:
    """The disc of each track of an album; 0 where nothing tells.

    A track without one takes it from its names, or else from the other tracks in its folder.
    """
    by_folder: dict[bytes, int] = {}
    for track in sorted((one for one in tracks if one.disc), key=lambda one: -one.disc):
        by_folder[_folder(track.path)] = track.disc
    return [
        one.disc or disc_in_names(one.album, one.path) or by_folder.get(_folder(one.path), 0)
        for one in tracks
    ]


def in_playing_order(tracks: Sequence[Placed]) -> list[Placed]:
    """An album's tracks by disc, side and number. Unnumbered ones follow, in order of path.

    Where numbers repeat, each folder or CUE image is taken for a disc of its own.
    """
    places = {(track.disc, track.side, track.number) for track in tracks if track.number}
    if len(places) == len(tracks) and len({bool(track.disc) for track in tracks}) == 1:
        return sorted(tracks, key=lambda track: (track.disc, track.side, track.number))
    discs = discs_of(tracks)
    first_disc = min(filter(None, discs), default=1)
    pairs = list(zip(tracks, discs, strict=True))
    numbered = [(disc or first_disc, one.side, one.number) for one, disc in pairs if one.number]
    numbers_repeat = len(set(numbered)) < len(numbered)

    def place(pair: tuple[Placed, int]) -> tuple[object, ...]:
        track, disc = pair
        is_unnumbered = not track.number and not track.is_track_zero
        part: tuple[object, ...] = ()
        if numbers_repeat:
            holder = track.path if track.cue_track else _folder(track.path)
            part = disc_in_names(track.album, track.path), track.album, _path_key(holder)
        name = () if track.number else _path_key(track.path)
        comes_last = is_unnumbered and not disc and not numbers_repeat
        return comes_last, disc or first_disc, part, is_unnumbered, track.side, track.number, name

    return [track for track, _ in sorted(pairs, key=place)]


def _folder(path: bytes) -> bytes:
    return path.rpartition(os.sep.encode())[0]


def _path_key(path: bytes) -> tuple[str, str]:
    folder, _, name = path.rpartition(os.sep.encode())
    return _name_key(folder), _name_key(name)


@lru_cache(maxsize=100)  # a folder comes again for each of its tracks
def _name_key(name: bytes) -> str:
    return natural_key(fold_uncached(os.fsdecode(name)))
