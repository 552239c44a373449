"""The rules that every list of recommendations obeys."""

from collections.abc import Sequence

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.recommend.copies import Copies
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top_among
from musrec_desktop.recommend.traits import Kind

_ARTIST_WINDOW, _MOST_BY_ARTIST = 10, 2
_SHORTLIST = 400


class Mix:
    """Builds a list track by track: each song once, artists spread out, nothing out of place."""

    def __init__(
        self, fit: Fit, seeds: Ints, *, other_artists: bool = False, in_season: Kind = Kind.MUSIC
    ) -> None:
        self._fit = fit
        self._artists: list[int] = []
        self._copies = Copies(fit)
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
        shortlists = [top_among(scores, self.allowed, _SHORTLIST + count) for scores in rankings]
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
            for row in top_among(scores, self.allowed & ~np.isin(artists, unwanted), 1):
                return int(row)
        return None
