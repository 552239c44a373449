"""Finding, for each missing track, the listed tracks that hold the same recording.

The links follow from the files as they are now, and from nothing that happened before. So a drive
that goes and comes back leaves them as they were.
"""

import os
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE, TEXTURE_BANDS
from musrec_desktop.audio.encodings import (
    SECONDS_APART,
    are_encodings,
    are_roughly_alike,
    texture_distances,
)
from musrec_desktop.library.analysis.analyses import read_mfs, read_results
from musrec_desktop.library.database import Library
from musrec_desktop.library.hidden_duplicates import kept_copies
from musrec_desktop.library.missing import set_links
from musrec_desktop.library.moved_duplicates import hide_moved_copies
from musrec_desktop.library.scan.matching import HEAD_DIGEST_BYTES
from musrec_desktop.library.scan.spans import TrackExtent
from musrec_desktop.library.stand_ins import NEARLY_WHOLE, Link
from musrec_desktop.library.tracks import stored_track
from musrec_desktop.metadata.names import song_name
from musrec_desktop.tags.sources import IMPORTED, carry_imported_tags, has_tags_from
from musrec_desktop.text import fold

_NEAREST_FIRST = ("present", "offline", "deleted")

_RECORDINGS = """
SELECT tracks.id, files.presence, image.id, image.digest, image.size, image.modified_ns,
    CAST(roots.path || image.path AS BLOB), start,
    "end", tracks.duration, problem IS '', title, artist_lines, guessed,
    coalesce(json_extract(uncorrected, '$.title'), title),
    coalesce(json_extract(uncorrected, '$.artist_lines'), artist_lines),
    coalesce(json_extract(uncorrected, '$.guessed'), guessed),
    coalesce(json_extract(uncorrected, '$.album'), album), files.retired_from NOT NULL
FROM tracks JOIN files ON files.id = file_id JOIN roots ON roots.id = files.root_id
JOIN files AS image ON image.id = coalesce(files.retired_from, files.id)
WHERE files.presence != 'excluded' ORDER BY tracks.id
"""


class _Recording(NamedTuple):
    """What tells whether two tracks hold the same music."""

    track_id: int
    presence: str
    file_id: int
    digest: bytes | None
    size: int
    modified_ns: int
    path: bytes
    start: float
    end: float | None
    duration: float
    is_analysed: bool
    title: str
    artist_lines: str
    guessed: bool
    file_title: str  # these four are as the file has them, without corrections
    file_artist_lines: str
    file_guessed: bool
    file_album: str
    is_retired: bool

    @property
    def span(self) -> TrackExtent:
        return TrackExtent(self.track_id, self.start, self.end, self.duration, self.file_title)

    @property
    def stamp(self) -> tuple[object, ...]:
        """The same for a plain copy of the file, which tells even before either is analysed."""
        return os.path.basename(self.path), self.size, self.modified_ns, self.start

    def songs(self) -> list[str | None]:
        """Its song's name as corrected and as in the file; None for a name that says too little."""
        shown = None if self.guessed else song_name(self.artist_lines, self.title)
        names = self.file_artist_lines, self.file_title
        if (self.file_guessed, *names) == (self.guessed, self.artist_lines, self.title):
            return [shown]
        return [shown, None if self.file_guessed else song_name(*names)]


class _Match(NamedTuple):
    """The row of a recording, and the share of it that a missing track covers."""

    row: int
    covers_from: float = 0.0
    covers_to: float = 1.0


def link_missing_tracks(library: Library, *, to_forget: bytes | None = None) -> None:
    """Bring the links from missing tracks to their stand-ins up to date.

    `to_forget` is a folder whose missing tracks are about to be forgotten.
    """
    finder = _Finder(library, to_forget, hide_moved_copies(library))
    links = [link for row in range(len(finder.recordings)) for link in finder.links(row)]
    deleted = {one.track_id for one in finder.recordings if one.presence == "deleted"}
    with library.writing():
        if kept_copies(library) != finder.kept_ids:  # the owner hid or showed a track meanwhile
            link_missing_tracks(library, to_forget=to_forget)
            return
        added = set_links(library, links)
        # Imported tags are filed by name, and a stand-in may have other names.
        for link in added if has_tags_from(library, IMPORTED) else ():
            if link.track_id in deleted and not link.is_part:
                old, new = (stored_track(library, track_id) for track_id in link[:2])
                carry_imported_tags(library, old, new)


class _Finder:
    """A wrong match mixes two histories, so tracks whose names disagree need identical audio."""

    def __init__(
        self, library: Library, to_forget: bytes | None, moved_kept_ids: Mapping[int, int]
    ) -> None:
        self._to_forget = to_forget
        self.recordings = list(map(_Recording._make, library.rows(_RECORDINGS)))
        ids = id_array(one.track_id for one in self.recordings)
        self._textures = read_mfs(library, ids)[:, :TEXTURE_BANDS]
        self._sounds = read_results(
            library, "network", ANALYSER_VERSIONS["network"], ids, SOUND_SIZE
        )
        self._durations = np.array([one.duration for one in self.recordings])
        self._rows_of_file: dict[int, list[int]] = defaultdict(list)
        for row, one in enumerate(self.recordings):
            if not one.is_retired:
                self._rows_of_file[one.file_id].append(row)
        self._present = _Index(self.recordings, ("present",))
        self._undeleted = _Index(self.recordings, ("present", "offline"))
        self.kept_ids = kept_copies(library)
        self._chosen_rows = _chosen_stand_ins(self.recordings, self.kept_ids, moved_kept_ids)

    def links(self, row: int) -> list[Link]:
        """The links of a missing or hidden track. Only a deleted one's stand-in may be offline."""
        one = self.recordings[row]
        if row in self._chosen_rows:
            return self._numbered(row, [_Match(self._chosen_rows[row])])
        if one.presence == "present":
            return []
        own_file = self._rows_of_file[one.file_id] if one.is_retired else []
        if own_file and self.recordings[own_file[0]].presence != "deleted":
            return self._numbered(row, self._overlapping(row, own_file))
        index = self._undeleted if one.presence == "deleted" else self._present
        return self._numbered(row, self._search(row, index) or self._overlapping(row, own_file))

    def _numbered(self, row: int, found: Iterable[_Match]) -> list[Link]:
        """Links to these rows, or to their own stand-ins where they are missing too."""
        covered: dict[int, _Match] = {}
        for match in found:
            stand_in = self.recordings[match.row]
            # History that moves for good goes where it would if every drive were plugged in.
            stays = stand_in.presence == "offline" and self._outlasts_forgetting(stand_in)
            onward = [] if stays else [link.stand_in_id for link in self.links(match.row)]
            listed = [] if stand_in.presence == "deleted" else [stand_in.track_id]
            covered |= dict.fromkeys(onward or listed, match)
        track_id = self.recordings[row].track_id
        return [Link(track_id, one, at, *covered[one][1:]) for at, one in enumerate(covered)]

    def _outlasts_forgetting(self, one: _Recording) -> bool:
        return self._to_forget is not None and not one.path.startswith(self._to_forget)

    def _search(self, row: int, index: "_Index") -> list[_Match]:
        """The best copy, preferring the same album; or else the overlap in a copy of its file."""
        one = self.recordings[row]
        copies = self._copies(row, index) or self._namesakes(row, index)
        if copies := copies or self._encodings(row, index):
            best = min(
                copies, key=lambda at: (self.recordings[at].file_album != one.file_album, at)
            )
            return [_Match(best)]
        if len(one.digest or b"") > HEAD_DIGEST_BYTES and (same := index.rows(one.digest)):
            return self._overlapping(row, self._rows_of_file[self.recordings[same[0]].file_id])
        return []

    def _overlapping(self, row: int, others: Iterable[int]) -> list[_Match]:
        """Of another cut of the same audio, the rows that hold this one's music, and how much."""
        span, found = self.recordings[row].span, []
        for other in sorted(others, key=lambda other: self.recordings[other].start):
            target = self.recordings[other].span
            if target.duration and (span.holds(target) or target.holds(span)):
                first = max(0.0, (span.start - target.start) / target.duration)
                last = min(1.0, (span.start + span.duration - target.start) / target.duration)
                is_whole = last - first > NEARLY_WHOLE
                found.append(_Match(other) if is_whole else _Match(other, first, last))
        return found

    def _copies(self, row: int, index: "_Index") -> list[int]:
        one = self.recordings[row]
        same = [at for at in index.rows(one.digest) if self.recordings[at].start == one.start]
        others = self._as_long(row, same)
        is_sure = len(one.digest or b"") > HEAD_DIGEST_BYTES
        found: list[int] = others.tolist() if is_sure else self._alike(row, others)
        if not found and one.size:
            unsure = (
                at
                for at in index.rows(one.stamp)
                if not (one.digest and self.recordings[at].digest)
            )
            found = self._as_long(row, unsure).tolist()
        return found

    def _namesakes(self, row: int, index: "_Index") -> list[int]:
        def titles(at: int) -> set[str]:
            return {fold(self.recordings[at].title), fold(self.recordings[at].file_title)}

        versions = (at for song in self.recordings[row].songs() if song for at in index.rows(song))
        return self._alike(
            row, self._as_long(row, (at for at in versions if titles(at) & titles(row)))
        )

    def _encodings(self, row: int, index: "_Index") -> list[int]:
        songs = self.recordings[row].songs()
        versions = id_array(at for song in songs if song for at in index.rows(song))
        near = (index.nameless if all(songs) else index.analysed).near(self._durations[row])
        others = np.append(self._as_long(row, versions), near)
        rows = np.append(row, others)
        found: list[int] = others[are_encodings(self._sounds[rows], self._textures[rows])].tolist()
        return found

    def _as_long(self, row: int, others: Iterable[int]) -> Ints:
        rows = id_array(others)
        return rows.compress(np.abs(self._durations[rows] - self._durations[row]) < SECONDS_APART)

    def _alike(self, row: int, others: Ints) -> list[int]:
        """The rows that sound roughly like this one; all of them, if it was never analysed."""
        distances = texture_distances(self._textures[np.append(row, others)])
        cosines = self._sounds[others] @ self._sounds[row]  # 0 unless one network made both
        alike = are_roughly_alike(cosines, distances) | ~self._textures[row].any()
        found: list[int] = others[alike].tolist()
        return found


def _chosen_stand_ins(
    recordings: Sequence[_Recording], kept_ids: Mapping[int, int], moved_kept_ids: Mapping[int, int]
) -> dict[int, int]:
    """Stand-ins among the copies that the owner said are one recording, by row.

    The kept copy stands in for the hidden ones. While it is missing, its track in the folder that
    it has moved to takes its place, or else one of those.
    """
    row_of = {one.track_id: row for row, one in enumerate(recordings)} if kept_ids else {}
    copies = {kept_id: [kept_id, new_id] for kept_id, new_id in moved_kept_ids.items()}
    for track_id, kept_id in sorted(kept_ids.items()):
        copies.setdefault(kept_id, [kept_id]).append(track_id)
    found: dict[int, int] = {}
    for ids in copies.values():
        rows = [row_of[one] for one in ids if one in row_of]
        rows.sort(key=lambda row: _NEAREST_FIRST.index(recordings[row].presence))
        if rows and recordings[rows[0]].presence != "deleted":
            found |= dict.fromkeys(rows[1:], rows[0])
    return found


class _ByDuration:
    """Rows of recordings, sorted so that those of one length are found without reading the rest."""

    def __init__(self, recordings: Sequence[_Recording], rows: list[int]) -> None:
        rows = sorted(rows, key=lambda row: recordings[row].duration)
        self._rows, self._durations = id_array(rows), [recordings[row].duration for row in rows]

    def near(self, seconds: float) -> Ints:
        first = bisect_right(self._durations, seconds - SECONDS_APART)
        return self._rows[first : bisect_left(self._durations, seconds + SECONDS_APART)]


class _Index:
    """The rows of the recordings with these presences, by digest, file stamp and song name."""

    def __init__(self, recordings: Sequence[_Recording], presences: Container[str]) -> None:
        self._rows: dict[object, list[int]] = defaultdict(list)
        analysed, nameless = [], []
        for row, one in enumerate(recordings):
            if one.presence not in presences:
                continue
            keys: set[object] = {
                one.stamp,
                one.digest,
                one.digest and one.digest[:HEAD_DIGEST_BYTES],
            }
            if one.is_analysed:
                keys.update(songs := one.songs())
                analysed.append(row)
                nameless += [] if all(songs) else [row]
            for key in keys - {None}:
                self._rows[key].append(row)
        self.analysed = _ByDuration(recordings, analysed)
        self.nameless = _ByDuration(recordings, nameless)

    def rows(self, key: object) -> list[int]:
        return self._rows.get(key, [])
