"""Matching new and changed files to the known files that they are."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import takewhile
from operator import eq

from musrec_desktop.library.scan.inventory import StoredFile
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.names import song_name
from musrec_desktop.metadata.record import Metadata

HEAD_DIGEST_BYTES = 16  # the part of a digest that covers a file's start, and all of format 1's
_LENGTH_TOLERANCE_SECONDS = 1.5


class UnmatchedFiles:
    """Known files that have gone or changed. Each can be claimed by one file on disk.

    A file on an absent drive cannot: it is still there, so a file with its audio is a copy.
    """

    def __init__(self, stored: Iterable[StoredFile], offline_ids: Container[int]) -> None:
        self._offline_ids = offline_ids
        self.unclaimed = {known.id: known for known in stored}
        self._by_place = {
            known[:2]: known for known in self.unclaimed.values() if known.presence != "deleted"
        }
        # A file that was never analysed has no digest, and goes by its size and time.
        self._by_identity: dict[object, list[StoredFile]] = defaultdict(list)
        for known in self.unclaimed.values():
            self._by_identity[known.digest or (known.size, known.modified_ns)].append(known)

    @property
    def need_digests(self) -> bool:
        return any(known.digest for known in self.unclaimed.values())

    def last_at(self, file: FoundFile) -> StoredFile | None:
        """The unclaimed file that had this path until now."""
        known = self._by_place.get(file.place)
        return known and self.unclaimed.get(known.id)

    def claim(self, file: FoundFile, digest: bytes | None, duration: float) -> StoredFile | None:
        """Remove and return the known file with the same audio; of several, the nearest in path."""
        same = self._with_same_audio(file, digest, duration)
        movable = (known for known in same if known.id not in self._offline_ids)
        best = max(movable, key=lambda known: _likeness(known, file), default=None)
        return best and self.unclaimed.pop(best.id)

    def original_of(
        self, file: FoundFile, digest: bytes | None, duration: float
    ) -> StoredFile | None:
        """An offline file with the same audio, for a file that could claim none."""
        return next(iter(self._with_same_audio(file, digest, duration)), None)

    def _with_same_audio(
        self, file: FoundFile, digest: bytes | None, duration: float
    ) -> list[StoredFile]:
        head = digest and digest[:HEAD_DIGEST_BYTES]
        return [
            known
            for identity in (digest, head, (file.size, file.modified_ns))
            for known in self._by_identity.get(identity, ())
            if known.id in self.unclaimed
            and (not duration or abs(known.duration - duration) < _LENGTH_TOLERANCE_SECONDS)
            # Files that open in silence share a head, so that alone proves too little.
            and (identity != head or known.modified_ns == file.modified_ns)
        ]


def is_new_version(known: StoredFile, before: Metadata, now: Metadata) -> bool:
    """Whether other bytes at a known path are still its music: edited, repaired or completed."""
    names = [song_name(one.artist_lines, one.title) for one in (before, now)]
    named = all(names) and not before.guessed and not now.guessed
    if named and (names[0] != names[1] or before.album == now.album):
        return names[0] == names[1]
    # Without a sound to compare, the length is all that there is to go by.
    as_long = not known.duration or abs(known.duration - now.duration) < _LENGTH_TOLERANCE_SECONDS
    return as_long and not (known.digest and known.complete)


def shared_ending(first: bytes, second: bytes) -> int:
    """The number of bytes at the end of two paths that are the same."""
    return sum(takewhile(bool, map(eq, first[::-1], second[::-1])))


def _likeness(known: StoredFile, file: FoundFile) -> tuple[bool, bool, bool, int]:
    return (
        known.presence != "deleted",
        known[:2] == file.place,
        known.modified_ns == file.modified_ns,
        shared_ending(known.relative, file.relative),
    )
