"""The rules that every list of recommendations obeys."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top
from musrec_desktop.recommend.traits import Kind

_ARTIST_WINDOW, _MOST_BY_ARTIST = 10, 2
_SHORTLIST = 400
_COPY_SECONDS = 2.0
# Encodings of one song differ by up to these: in log band levels, and in 1 - cosine of the sound.
_COPY_TEXTURE, _COPY_ANGLE = 0.13, 0.025
_NAMED_SLACK = 0.3


class Mix:
    """Builds a list track by track: each song once, artists spread out, nothing out of place."""

    def __init__(
        self, fit: Fit, seeds: Ints, *, other_artists: bool = False, in_season: Kind = Kind.MUSIC
    ) -> None:
        self._fit = fit
        self._artists: list[int] = []
        self._copies = _Copies(fit)
        welcome = np.bitwise_or.reduce(fit.trait("kind")[seeds], initial=int(in_season))
        welcome |= np.bitwise_and.reduce(fit.trait("kind"))  # a library of nothing else
        self.allowed: Flags = fit.trait("playable") & (fit.trait("kind") & ~welcome == 0)
        if other_artists:
            self.allowed &= ~np.isin(fit.trait("artist"), fit.trait("artist")[seeds])

    def rule_out(self, rows: Ints) -> None:
        """These tracks, and every other version of them as it comes up."""
        self.allowed[rows] = False
        self._copies.add(rows)

    def follow(self, rows: Ints) -> None:
        """Carry on from tracks that are already in the list."""
        self.rule_out(rows)
        self._artists += self._fit.trait("artist")[rows].tolist()

    def take(
        self, rankings: Sequence[Floats], count: int, *, before: int | None = None
    ) -> list[int]:
        """The best rows that the rules allow, from each ranking in turn. -inf is never taken.

        `before` is a row that will follow them.
        """
        shortlists = [self._best(scores, self.allowed, _SHORTLIST + count) for scores in rankings]
        chosen: list[int] = []
        while len(chosen) < count:
            turn = len(chosen) % len(rankings)
            row = self._next(rankings[turn], shortlists[turn], before)
            if row is None:
                break
            self.allowed[row] = False
            if not self._copies.includes(row):
                chosen.append(row)
                self._copies.add(np.array([row]))
                self._artists.append(int(self._fit.trait("artist")[row]))
        return chosen

    def _next(self, scores: Floats, shortlist: Ints, before: int | None) -> int | None:
        artists = self._fit.trait("artist")
        recent = self._artists[1 - _ARTIST_WINDOW :]
        adjacent = recent[-1:] + ([] if before is None else [int(artists[before])])
        overused = [artist for artist in recent if recent.count(artist) >= _MOST_BY_ARTIST]
        for row in shortlist[self.allowed[shortlist]]:
            if int(artists[row]) not in adjacent + overused:
                return int(row)
        # Look further down, and bend the rules on artists only if the library leaves no choice.
        for unwanted in (adjacent + overused, adjacent, []):
            for row in self._best(scores, self.allowed & ~np.isin(artists, unwanted), 1):
                return int(row)
        return None

    @staticmethod
    def _best(scores: Floats, allowed: Flags, count: int) -> Ints:
        rows = np.flatnonzero(allowed & (scores > -np.inf))
        return rows[top(scores[rows], count)] if len(rows) else rows


class _Copies:
    """Recognises another version by its name, and another encoding by its length and texture."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._rows = np.empty(0, np.int64)

    def add(self, rows: Ints) -> None:
        self._rows = np.concatenate([self._rows, rows])

    def includes(self, row: int) -> bool:
        song, duration, heard = map(self._fit.trait, ("song", "duration", "heard"))
        if song[row] in song[self._rows]:
            return True
        as_long = self._rows[np.abs(duration[self._rows] - duration[row]) < _COPY_SECONDS]
        if not heard[row] or not len(as_long):
            return False
        own, others = self._fit.traits[[row]][0], self._fit.traits[as_long]
        texture = np.std(others["texture"] - own["texture"], axis=1, dtype=np.float32)
        cosine = others["sound"].astype(np.float32) @ own["sound"].astype(np.float32)
        # Two tracks with proper names that differ must be closer still.
        slack = np.where((others["song"] > 0) & (own["song"] > 0), _NAMED_SLACK, 1)
        return bool(((texture < slack * _COPY_TEXTURE) & (1 - cosine < slack * _COPY_ANGLE)).any())
