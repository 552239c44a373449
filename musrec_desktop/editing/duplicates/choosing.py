"""Proposing which copies of a recording can go, so that no album loses a track."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from musrec_desktop.library.browse.groups import albums_of
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.file_formats import FileFormat, file_formats
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import plain_title
from musrec_desktop.metadata.record import album_folder, without_disc
from musrec_desktop.text import counted, fold_for_search, shown_path

COPY_COLUMNS = ("Proposal", "Format", "Bit rate", "Album", "History", "File")

# How many of MP3's bits one bit of each lossy codec is roughly worth.
_CODEC_WORTH = {"Opus": 1.6, "AAC": 1.3, "Vorbis": 1.3}
_LOSSLESS_WORTH = 10  # which puts any lossless file above any lossy one
_QUALITY_STEP = 1.1  # a smaller ratio between two files' qualities counts as none


class Copy(NamedTuple):
    track: Track
    format: FileFormat

    @property
    def history(self) -> str:
        track = self.track
        parts = (
            track.plays and counted(track.plays, "play"),
            track.rating and f"{track.rating:g} stars",
            track.opinion and Opinion(track.opinion).name.lower(),
        )
        return ", ".join(part for part in parts if isinstance(part, str))


class Duplicates(NamedTuple):
    """The copies of one recording, and what is proposed."""

    copies: list[Copy]  # the best first
    # For each copy that can go, the id of the one to keep. If that copy is on an album, all the
    # album's other tracks are here too, since they go together or not at all.
    kept_ids: dict[int, int]
    is_sure: bool

    def rows(self) -> list[list[str]]:
        """A row of COPY_COLUMNS for each copy."""
        going = "Hide" if self.is_sure else "Hide?"
        return [
            [
                going if copy.track.id in self.kept_ids else "Keep",
                str(copy.format),
                copy.format.shown_bitrate,
                copy.track.album,
                copy.history,
                shown_path(copy.track.address),
            ]
            for copy in self.copies
        ]


class _Folder(NamedTuple):
    """An album's tracks in one folder, or one track that is on no album."""

    name: str  # the album's, without its edition
    track_ids: list[int]
    recordings: set[int]  # each as the id of its first copy
    is_single: bool  # the library has no other recording from this album


def find_duplicates(library: Library, catalogue: Catalogue) -> list[Duplicates]:
    """Each recording that the library has more than once, in order of artist and album."""
    from musrec_desktop.editing.duplicates.finding import repeated_recordings  # loads scipy

    recordings = repeated_recordings(library)
    first_copy = {one: ids[0] for ids, _ in recordings for one in ids}
    tracks = {track.id: track for track in catalogue.select(first_copy)}
    formats = file_formats(library, tracks)
    folders = _folders(catalogue, list(tracks.values()), first_copy)
    ranks = _ranks(library, tracks, formats, folders)
    groups = [
        (sorted(listed, key=ranks.__getitem__, reverse=True), is_sure)
        for ids, is_sure in recordings
        if len(listed := [one for one in ids if one in tracks]) > 1
    ]
    kept_ids: dict[int, int] = {}
    for ids, _ in groups:
        staying: list[int] = []
        for one in ids:
            better = (kept for kept in staying if _can_replace(tracks[kept], tracks[one], folders))
            if kept_id := next(better, 0):
                kept_ids[one] = kept_id
            else:
                staying.append(one)
    doubtful = {one for ids, is_sure in groups if not is_sure for one in ids}
    found = []
    for ids, is_sure in groups:
        going = [
            other
            for one in ids
            if one in kept_ids
            for other in (
                [one] if folders[one] is folders[kept_ids[one]] else folders[one].track_ids
            )
        ]
        proposed = {one: kept_ids[one] for one in going if one in kept_ids}
        copies = [Copy(tracks[one], formats[one]) for one in ids]
        found.append(Duplicates(copies, proposed, is_sure and doubtful.isdisjoint(going)))
    places = catalogue.order().argsort()[catalogue.rows_of(ids[0] for ids, _ in groups)]
    return [found[at] for at in places.argsort().tolist()]


def _can_replace(kept: Track, other: Track, folders: Mapping[int, _Folder]) -> bool:
    """Whether `other` can go, leaving its album whole or taking all of that album with it."""
    own, keeping = folders[other.id], folders[kept.id]
    if own is keeping:  # but a reprise stays
        is_unnumbered = not other.number or not kept.number
        return is_unnumbered or (other.disc, other.number) == (kept.disc, kept.number)
    return own.is_single or (own.name == keeping.name and own.recordings <= keeping.recordings)


def _folders(
    catalogue: Catalogue, tracks: Sequence[Track], first_copy: Mapping[int, int]
) -> dict[int, _Folder]:
    """The album and folder of each track, by id."""
    found: dict[int, _Folder] = {}
    albums = albums_of(catalogue, catalogue.rows_of(track.id for track in tracks))
    for track, album in zip(tracks, albums, strict=True):
        if track.id in found:
            continue
        ids = album.ids if album else [track.id]
        is_single = len({first_copy.get(one, one) for one in ids}) == 1
        name = fold_for_search(plain_title(without_disc(track.album)))
        by_folder = defaultdict(list)
        for one, path in zip(ids, catalogue.values("path", catalogue.rows_of(ids)), strict=True):
            by_folder[album_folder(path)].append(one)
        for own in by_folder.values():
            folder = _Folder(name, own, {first_copy.get(one, one) for one in own}, is_single)
            found |= dict.fromkeys(own, folder)
    return found


def _ranks(
    library: Library,
    tracks: Mapping[int, Track],
    formats: Mapping[int, FileFormat],
    folders: Mapping[int, _Folder],
) -> dict[int, tuple[float, ...]]:
    """A key for each track, greatest for the best. An album's tracks win or lose together."""
    query = "SELECT tracks.id FROM files CROSS JOIN tracks ON files.id = file_id WHERE NOT complete"
    cut_short = {one for (one,) in library.rows(query)}
    qualities = {one: 0 if one in cut_short else _quality(formats[one]) for one in tracks}
    of_folders: dict[Hashable, tuple[float, ...]] = {}
    ranks = {}
    for one, track in tracks.items():
        folder = folders[one]
        if (first := folder.track_ids[0]) not in of_folders:
            own = [tracks[other] for other in folder.track_ids if other in tracks]
            of_folders[first] = (
                all(qualities[other.id] for other in own),
                round(fmean(qualities[other.id] for other in own)),
                len(folder.recordings),
                not track.guessed,
                not formats[one].codec.startswith("PCM"),  # it is larger, and no better
                sum(other.plays for other in own),
                -first,
            )
        ranks[one] = (*of_folders[first], round(qualities[one]), track.plays, -one)
    return ranks


def _quality(file: FileFormat) -> float:
    """The worth of a file's bit rate, counted in steps of _QUALITY_STEP; 0 if it is unknown."""
    lossy_worth = file.bitrate * _CODEC_WORTH.get(file.codec, 1)
    return math.log(
        1 + (_LOSSLESS_WORTH * file.bits * file.sample_rate or lossy_worth), _QUALITY_STEP
    )
