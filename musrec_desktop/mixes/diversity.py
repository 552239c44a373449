"""The rules that every list of recommendations obeys."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.mixes.duplicates import DuplicateDetector
from musrec_desktop.mixes.playing_time import Length, PlayingTime, track_count
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top_among
from musrec_desktop.recommend.model import Model

ARTIST_WINDOW = 10  # tracks in a row, among which an artist may have MOST_BY_ARTIST
MOST_BY_ARTIST = 2
_SHORTLIST_TRACKS = 400
_LARGEST_ALBUM = 50  # tracks; a fuller folder is a heap of many artists


def _artists_or_albums(model: Model) -> Ints:
    """Each row's artist. An album or folder stands in for one that is unknown."""
    artists: Ints = model.trait("artist")
    if len(rows := np.flatnonzero(model.trait("source"))):
        sources, at, sizes = np.unique(
            model.trait("source")[rows], return_inverse=True, return_counts=True
        )
        artists = artists.copy()
        artists[rows] = np.where(sizes[at] <= _LARGEST_ALBUM, sources[at], artists[rows])
    return artists


class DiversityFilter:
    """Builds a list track by track: each song once, artists spread out, nothing out of place."""

    def __init__(
        self,
        model: Model,
        seeds: Ints,
        *,
        other_artists: bool = False,
        in_season: ContentType = ContentType.MUSIC,
    ) -> None:
        self._model = model
        self._artist_of = _artists_or_albums(model)
        self._credits: list[set[int]] = []  # for each track of the list so far
        self._credited_by_row: dict[int, set[int]] = {}
        self._favoured: set[int] = set()
        self._duplicates = DuplicateDetector(model)
        self._held_back = np.zeros(len(model.ids), bool)
        welcome = np.bitwise_or.reduce(model.trait("kind")[seeds], initial=int(in_season))
        welcome |= np.bitwise_and.reduce(model.trait("kind"))  # a library of nothing else
        self.allowed: Flags = model.trait("playable") & (model.trait("kind") & ~welcome == 0)
        if other_artists:
            self.allowed &= ~self._is_credited(np.arange(len(model.ids)), self._all_credited(seeds))

    def narrow(self, matching: Flags) -> None:
        """Allow only these tracks."""
        self.allowed &= matching
        self._held_back &= matching
        self._release_if_none_is_left()

    def hold_back(self, unwanted: Flags) -> None:
        """Take these tracks only for a list that would otherwise be empty."""
        self._held_back |= unwanted & self.allowed
        self.allowed &= ~unwanted

    def favour(self, rows: Ints) -> None:
        """Let these tracks' artists come as often as they rank, though never twice in a row."""
        self._favoured = self._all_credited(rows)

    def rule_out(self, rows: Ints) -> None:
        """Exclude these tracks, and every other version of them."""
        self.allowed[rows] = self._held_back[rows] = False
        self._duplicates.add(rows)

    def follow(self, rows: Ints) -> None:
        """Treat these tracks as already in the list."""
        self.rule_out(rows)
        self._credits += map(self._credited, rows[-ARTIST_WINDOW:].tolist())

    def take(
        self, rankings: Sequence[Floats], length: Length, *, before: int | None = None
    ) -> list[int]:
        """The best rows that the rules allow, from each ranking in turn. -inf is never taken.

        `before` is a row that will follow them.
        """
        self._release_if_none_is_left()
        time = length if isinstance(length, PlayingTime) else None
        count = track_count(length)
        shortlists = [
            top_among(scores, self.allowed, _SHORTLIST_TRACKS + count) for scores in rankings
        ]
        chosen: list[int] = []
        while not time.is_filled if time else len(chosen) < count:
            turn = len(chosen) % len(rankings)
            scores, shortlist, allowed = rankings[turn], shortlists[turn], self.allowed
            if time:
                allowed = time.fitting(allowed & (scores > -np.inf), shortlist)
            row = self._next(scores, shortlist, allowed, before)
            if row is None:
                if len(rankings) == 1:
                    break
                rankings = [*rankings[:turn], *rankings[turn + 1 :]]
                del shortlists[turn]
                continue
            self.allowed[row] = False
            if not self._duplicates.includes(row):
                chosen.append(row)
                self._duplicates.add(np.array([row]))
                self._credits.append(self._credited(row))
                if time:
                    time.spend(row)
        return chosen

    def _release_if_none_is_left(self) -> None:
        if not self.allowed.any():
            self.allowed |= self._held_back
            self._held_back[:] = False

    def _next(
        self, scores: Floats, shortlist: Ints, allowed: Flags, before: int | None
    ) -> int | None:
        recent = self._credits[1 - ARTIST_WINDOW :]
        adjacent = set[int]().union(*recent[-1:], () if before is None else self._credited(before))
        counts = Counter(chain.from_iterable(recent))
        overused = {code for code in counts if counts[code] >= MOST_BY_ARTIST} - self._favoured
        unwanted = adjacent | overused
        for row in shortlist[allowed[shortlist]].tolist():
            if unwanted.isdisjoint(self._credited(row)):
                return int(row)
        # Look further down, and bend the rules on artists only if the library leaves no choice.
        rows = np.flatnonzero(allowed & (scores > -np.inf))
        for codes in (unwanted, adjacent, set()):
            if len(choices := rows[~self._is_credited(rows, codes)]):
                return int(choices[scores[choices].argmax()])
        return None

    def _credited(self, row: int) -> set[int]:
        """The artists whose limit the track counts against."""
        if row not in self._credited_by_row:  # a shortlist's first rows are asked about every turn
            others = filter(None, self._model.trait("credits")[row].tolist())
            self._credited_by_row[row] = {self._artist_of.item(row), *others}
        return self._credited_by_row[row]

    def _all_credited(self, rows: Ints) -> set[int]:
        return set[int]().union(*map(self._credited, rows.tolist()))

    def _is_credited(self, rows: Ints, artists: set[int]) -> Flags:
        """Whether each of these tracks counts against any of the artists."""
        others = np.isin(self._model.trait("credits")[rows], list(artists - {0})).any(axis=1)
        return np.isin(self._artist_of[rows], list(artists)) | others
