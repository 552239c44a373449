"""Finding, for each missing track, a playable one that holds the same recording."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE
from musrec_desktop.jobs.features import read_mfs
from musrec_desktop.library.analyses import read_results
from musrec_desktop.library.database import Library
from musrec_desktop.library.missing import Recording, hand_over, recordings
from musrec_desktop.library.roots import mark_root_deleted, remove_root
from musrec_desktop.library.scan.matching import HEAD_DIGEST_BYTES
from musrec_desktop.library.scan.spans import hand_over_images
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.metadata.names import song_name
from musrec_desktop.recommend.features import TEXTURE_BANDS
from musrec_desktop.recommend.playlists.duplicates import (
    SECONDS_APART,
    are_encodings,
    texture_distances,
)
from musrec_desktop.tags.sources import keeping_imported_tags
from musrec_desktop.text import fold

# With the same names and length, a rough likeness is enough.
_NAMESAKE_TEXTURE_APART, _NAMESAKE_COSINE = 0.2, 0.9


def hand_over_histories(library: Library) -> None:
    finder = _Finder(library)
    pairs = [
        (missing.track_id, successor.track_id)
        for row, missing in enumerate(finder.recordings)
        if not missing.present and (successor := finder.successor(row))
    ]
    with library.writing():
        for missing_id, playable_id in pairs:
            with keeping_imported_tags(library, missing_id, playable_id):
                hand_over(library, missing_id, playable_id)
        hand_over_images(library)


def forget_root(library: Library, root: Root) -> None:
    """The history of its tracks goes to their copies in other folders, where they have any."""
    with library.writing():
        mark_root_deleted(library, root)
        hand_over_histories(library)
        remove_root(library, root)


class _Finder:
    """A wrong match mixes two histories, so tracks whose names disagree need identical audio."""

    def __init__(self, library: Library) -> None:
        self.recordings = recordings(library)
        ids = id_array(one.track_id for one in self.recordings)
        self._textures = read_mfs(library, ids)[:, :TEXTURE_BANDS]
        self._sounds = read_results(
            library, "network", ANALYSER_VERSIONS["network"], ids, SOUND_SIZE
        )
        self._durations = np.array([one.duration for one in self.recordings])
        self._songs = [
            None if one.guessed else song_name(one.artist_lines, one.title)
            for one in self.recordings
        ]
        self._by_mark: dict[object, list[int]] = defaultdict(list)
        present = [row for row, one in enumerate(self.recordings) if one.present]
        for row in present:
            digest, start = self.recordings[row].digest or b"", self.recordings[row].start
            for mark in ((digest, start), (digest[:HEAD_DIGEST_BYTES], start), self._songs[row]):
                self._by_mark[mark].append(row)
        self._present, self._nameless = id_array(present), id_array(self._by_mark[None])

    def successor(self, row: int) -> Recording | None:
        """Of several, one from the same album, and then one that the owner has used."""
        album = self.recordings[row].album
        rows = self._copies(row) or self._namesakes(row) or self._encodings(row)
        found = (self.recordings[other] for other in rows)
        return max(found, key=lambda one: (one.album == album, one.has_history), default=None)

    def _copies(self, row: int) -> list[int]:
        digest, start = self.recordings[row].digest, self.recordings[row].start
        if not digest:
            return []
        others = self._as_long(row, self._by_mark.get((digest, start), ()))
        return others.tolist() if len(digest) > HEAD_DIGEST_BYTES else self._alike(row, others)

    def _namesakes(self, row: int) -> list[int]:
        song, title = self._songs[row], fold(self.recordings[row].title)
        versions = self._by_mark.get(song, ()) if song else ()
        same = (other for other in versions if fold(self.recordings[other].title) == title)
        return self._alike(row, self._as_long(row, same))

    def _encodings(self, row: int) -> list[int]:
        song = self._songs[row]
        versions = id_array(self._by_mark.get(song, ()))
        others = self._as_long(row, np.append(versions, self._nameless) if song else self._present)
        rows = np.append(row, others)
        found: list[int] = others[are_encodings(self._sounds[rows], self._textures[rows])].tolist()
        return found

    def _as_long(self, row: int, others: Iterable[int]) -> Ints:
        rows = id_array(others)
        return rows.compress(np.abs(self._durations[rows] - self._durations[row]) < SECONDS_APART)

    def _alike(self, row: int, others: Ints) -> list[int]:
        """All of them, if the track was never analysed."""
        distances = texture_distances(self._textures[np.append(row, others)])
        cosines = self._sounds[others] @ self._sounds[row]  # 0 unless one network made both
        alike = (distances < _NAMESAKE_TEXTURE_APART) & (
            (cosines > _NAMESAKE_COSINE) | (cosines == 0)
        )
        alike |= ~self._textures[row].any()
        found: list[int] = others[alike].tolist()
        return found
