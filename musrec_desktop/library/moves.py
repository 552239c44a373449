"""Matching new and changed files to the tracks that they already are."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from musrec_desktop.library.inventory import StoredFile
from musrec_desktop.library.walk import FoundFile

_SAME_DURATION = 1.5  # seconds


class LooseTracks:
    """Tracks whose file has gone or changed. Each can be claimed by one file."""

    def __init__(self, stored: Iterable[StoredFile]) -> None:
        self.unclaimed = {track.id: track for track in stored}
        # A track that was never analysed has no digest, and goes by its size and time.
        self._by_mark: dict[object, list[StoredFile]] = defaultdict(list)
        for track in self.unclaimed.values():
            self._by_mark[track.digest or (track.size, track.modified_ns)].append(track)

    @property
    def need_digests(self) -> bool:
        return any(track.digest for track in self.unclaimed.values())

    def claim(self, file: FoundFile, digest: bytes | None, duration: float) -> StoredFile | None:
        """The track with the same audio; of identical ones, that with the likest path."""
        candidates = [
            track
            for mark in (digest, (file.size, file.modified_ns))
            for track in self._by_mark.get(mark, ())
            if track.id in self.unclaimed
            and (not duration or abs(track.duration - duration) < _SAME_DURATION)
        ]
        best = max(candidates, key=lambda track: _likeness(track, file), default=None)
        return best and self.unclaimed.pop(best.id)


def _likeness(track: StoredFile, file: FoundFile) -> tuple[bool, bool, int]:
    same_path = (track.root_id, track.relative) == (file.root.id, file.relative)
    endings = zip(track.relative[::-1], file.relative[::-1], strict=False)
    shared_ending = list(takewhile(lambda pair: pair[0] == pair[1], endings))
    return same_path, track.modified_ns == file.modified_ns, len(shared_ending)
