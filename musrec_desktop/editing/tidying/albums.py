"""Albums that look like one, and albums that lack a year, a genre or some track numbers."""

import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from musrec_desktop.editing.tidying.proposals import (
    FieldChange,
    Findings,
    Proposal,
    Topic,
    field_changes,
)
from musrec_desktop.library.album_order import discs_of
from musrec_desktop.library.browse.groups import VARIOUS, TrackGroup
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.metadata.names import artist_key, is_somebody, plain_title
from musrec_desktop.metadata.record import album_folder, metadata_from_names
from musrec_desktop.tags.guide_matching import same_artist
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.tags.normalising import as_genre, clean_tags, tag_name
from musrec_desktop.text import counted, fold, fold_for_search, joined_lines

# A year that starts a folder's name, follows a dash, or stands in brackets.
_YEAR_IN_FOLDER = re.compile(r"(?:^|[(\[]|- )((?:19|20)\d\d)(?=[)\]._ -]|$)")
_MOST_NUMBERS_NAMED = 8
_USUAL_SHARE = 0.75  # of tracks that must have a genre before it is sure for the others


class _Album:
    """An album, whose tracks are read only if it needs a closer look."""

    def __init__(self, catalogue: Catalogue, group: TrackGroup, first_path: bytes) -> None:
        self._catalogue, self.group, self.folder = catalogue, group, album_folder(first_path)
        self.name, self.artist, self.ids = group.name, group.artist, group.ids

    @cached_property
    def tracks(self) -> list[Track]:
        return self._catalogue.select(self.ids)


def album_proposal(album: TrackGroup, topic: Topic, finding: str) -> Proposal:
    """A finding about an album, with no remedy yet."""
    key = "\n".join([topic.name, artist_key(album.artist), fold(album.name)])
    return Proposal(key, _title(album), finding, "", album.ids)


def album_findings(catalogue: Catalogue, groups: Sequence[TrackGroup]) -> Findings:
    paths = catalogue.values("path", catalogue.rows_of(group.ids[0] for group in groups))
    albums = [_Album(catalogue, group, path) for group, path in zip(groups, paths, strict=True)]
    ids, rows = catalogue.ids.tolist(), np.arange(len(catalogue))
    years, genres, numbers = (
        dict(zip(ids, catalogue.values(field, rows), strict=True))
        for field in ("year", "genre_lines", "number")
    )
    artists_genres: dict[str, Counter[str]] = defaultdict(Counter)
    for album in albums:
        if is_somebody(album.artist):
            artists_genres[album.artist].update(filter(None, map(genres.get, album.ids)))
    split = list(_split_albums(albums))
    in_split = {one for proposal in split for one in proposal.track_ids}
    oddly_numbered = (
        album
        for album in albums
        if len(album.ids) > 1 and album.ids[0] not in in_split
        if list(map(numbers.get, album.ids)) != list(range(1, len(album.ids) + 1))
    )
    return {
        Topic.ALBUMS: split,
        Topic.YEARS: [_year(one, years) for one in albums if not all(map(years.get, one.ids))],
        Topic.GENRES: [
            _genre(one, genres, artists_genres[one.artist])
            for one in albums
            if not all(map(genres.get, one.ids))
        ],
        Topic.NUMBERS: list(filter(None, map(_numbers, oddly_numbered))),
    }


def _title(album: TrackGroup | _Album) -> str:
    return f"{album.artist} - {album.name}" if album.artist else album.name


def _split_albums(albums: Sequence[_Album]) -> Iterator[Proposal]:
    """Albums with like names, by one artist or in one folder, whose tracks fit together."""
    alike: dict[tuple[str, str | bytes], list[_Album]] = defaultdict(list)
    for album in albums:
        name = fold_for_search(plain_title(album.name)).removeprefix("the ").replace(" ", "")
        alike[name or album.name, album.folder].append(album)
        if is_somebody(album.artist):
            alike[name or album.name, artist_key(album.artist)].append(album)
    taken: set[_Album] = set()
    for parts in alike.values():
        if len(parts) > 1 and taken.isdisjoint(parts) and _fit_together(parts):
            taken.update(parts)
            yield _joining(sorted(parts, key=lambda album: -len(album.ids)))


def _fit_together(parts: Sequence[_Album]) -> bool:
    """Whether no place or title is in two of the parts, as it would be in two editions."""
    places = [{(t.disc or 1, t.side, t.number) for t in one.tracks if t.number} for one in parts]
    titles = [{fold(track.title) for track in one.tracks} for one in parts]
    return all(sum(map(len, sets)) == len(set[object]().union(*sets)) for sets in (places, titles))


def _joining(parts: Sequence[_Album]) -> Proposal:
    largest, tracks = parts[0], [track for part in parts for track in part.tracks]
    has_one_artist = len({artist_key(part.artist) for part in parts}) == 1
    artist = largest.artist if has_one_artist or len(largest.ids) > len(tracks) / 2 else VARIOUS
    renamed = [track for part in parts if part.name != largest.name for track in part.tracks]
    changes = field_changes("album", largest.name, ((t.id, t.album) for t in renamed))
    if not has_one_artist or any(track.album_artist for track in tracks):
        changes += field_changes("album_artist", artist, ((t.id, t.album_artist) for t in tracks))
    is_one_edition = len({plain_title(one.name) == one.name for one in parts}) == 1
    is_together = has_one_artist or len({part.folder for part in parts}) == 1
    return Proposal(
        "\n".join(["albums", *sorted(fold(_title(part)) for part in parts)]),
        " · ".join(
            [_title(largest), *(p.name if has_one_artist else _title(p) for p in parts[1:])]
        ),
        " + ".join(f"{len(part.ids):,}" for part in parts) + " tracks",
        f"Join as “{artist} - {largest.name}”" if changes else "",
        [track.id for track in tracks],
        is_sure=is_one_edition and is_together and all(track.number for track in tracks),
        changes=changes,
    )


def _lacking(album: _Album, topic: Topic, ids: Sequence[int]) -> Proposal:
    total = counted(len(album.ids), "track")
    finding = total if len(ids) == len(album.ids) else f"{len(ids):,} of {total}"
    return album_proposal(album.group, topic, finding)


def _year(album: _Album, years: Mapping[int, int]) -> Proposal:
    lacking = [one for one in album.ids if not years[one]]
    proposal = _lacking(album, Topic.YEARS, lacking)
    stated = set(map(years.__getitem__, album.ids)) - {0}
    in_folder = {
        int(year)
        for year in _YEAR_IN_FOLDER.findall(os.fsdecode(os.path.basename(album.folder)))
        if year not in _title(album) and int(year) <= time.localtime().tm_year
    }
    found, source = (stated, "its other tracks") if stated else (in_folder, "its folder's name")
    if len(found) != 1:
        return proposal
    change = FieldChange("year", 0, found.pop(), lacking)
    return proposal._replace(remedy=f"{change.new}, from {source}", changes=[change])


def _genre(album: _Album, genres: Mapping[int, str], of_artist: Counter[str]) -> Proposal:
    lacking = [one for one in album.ids if not genres[one]]
    proposal = _lacking(album, Topic.GENRES, lacking)
    stated = Counter(filter(None, map(genres.get, album.ids)))
    for genre, source, is_sure in _likely_genres(album.artist, stated, of_artist):
        return proposal._replace(
            remedy=f"{joined_lines(genre)}, from {source}",
            changes=[FieldChange("genre_lines", "", genre, lacking)],
            is_sure=is_sure,
        )
    return proposal


def _likely_genres(
    artist: str, of_album: Counter[str], of_artist: Counter[str]
) -> Iterator[tuple[str, str, bool]]:
    """Genres for an album, the likeliest first, each with its source and whether it is sure."""
    for counts, source in (
        (of_album, "its other tracks"),
        (of_artist, "the artist's other albums"),
    ):
        for genre, count in counts.most_common(1):
            if clean_tags(genre):
                yield genre, source, count >= _USUAL_SHARE * counts.total()
    for tag in entry.tags if (entry := same_artist(artist)) else ():
        if tag_kind(tag_name(tag).key) == "genre":
            # The guide goes by the name alone, and many artists share a name of one word.
            yield as_genre(tag), "the artist guide", " " in artist


def _numbers(album: _Album) -> Proposal | None:
    """The album's gaps and unnumbered tracks, if any. File names may give the missing numbers."""
    by_disc = defaultdict(list)
    for track, disc in zip(album.tracks, discs_of(album.tracks), strict=True):
        by_disc[disc or 1, track.side].append(track)
    gaps, changes, unnumbered_count, last = list[str](), list[FieldChange](), 0, 0
    for (disc, side), tracks in sorted(by_disc.items()):
        taken = {track.number for track in tracks} - {0}
        # Numbers may run on from the disc before, or start with the disc's own, as 201 does.
        first = min(taken, default=1)
        start = 100 * disc + 1 if first // 100 == disc else last + 1 if first > last else 1
        last = max(taken, default=0)
        missing = [number for number in range(start, last) if number not in taken]
        prefix = side or (f"{disc}-" if len(by_disc) > 1 else "")
        gaps += [f"{prefix}{number}" for number in missing]
        unnumbered = [track for track in tracks if not track.number and not track.is_track_zero]
        unnumbered_count += len(unnumbered)
        numbers = [metadata_from_names(os.path.basename(one.path)).number for one in unnumbered]
        if numbers == [0] and len(missing) == 1:
            numbers = missing
        if all(numbers) and len(set(numbers) - taken) == len(numbers):
            pairs = zip(numbers, unnumbered, strict=True)
            changes += [FieldChange("number", 0, number, [track.id]) for number, track in pairs]
    findings = [f"Lacks {_listed(gaps)}"] if gaps else []
    findings += [f"{unnumbered_count:,} unnumbered"] if unnumbered_count else []
    noun = "number" if len(changes) == 1 else "numbers"
    remedy = f"Give the {noun} {_listed([str(one.new) for one in changes])}" if changes else ""
    proposal = album_proposal(album.group, Topic.NUMBERS, "; ".join(findings))
    return proposal._replace(remedy=remedy, changes=changes) if findings else None


def _listed(numbers: list[str]) -> str:
    return ", ".join(numbers[:_MOST_NUMBERS_NAMED]) + ("…" if numbers[_MOST_NUMBERS_NAMED:] else "")
