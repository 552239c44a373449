"""Answers about tracks: their tags, and what to play next."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.known_tags import FULL_WEIGHT, OWNER, Tag, TagBook
from musrec_desktop.library.tag_cleaning import tag_name
from musrec_desktop.library.tracks import Track, tracks_by_id
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import top
from musrec_desktop.recommend.mixing import Mix
from musrec_desktop.recommend.ranking import Pick, Steering, more_like
from musrec_desktop.recommend.reasons import reason
from musrec_desktop.recommend.traits import Kind
from musrec_desktop.service.wishes import Wishes

INFERRED = "inferred"
_SHARED_ENOUGH = 0.15
_DOUBTED = 0.3
_DECEMBER = 12


class Recommendation(NamedTuple):
    track: Track
    score: float
    why: str


class Advisor:
    """Cheap to make; make a new one to see changed tags."""

    def __init__(self, library: Library, fit: Fit) -> None:
        self.library, self.fit = library, fit

    @cached_property
    def _book(self) -> TagBook:
        return TagBook(self.library)

    def tags(self, track: Track, inferred: int) -> list[Tag]:
        """Every known tag and up to `inferred` others, strongest first."""
        believed = {
            self.fit.keys[column]: weight * FULL_WEIGHT
            for row in self.fit.rows_of([track.id])
            for column, weight in self.fit.known.entries(row).items()
        }
        known = [
            tag._replace(
                name=self.fit.vocabulary.get(tag.key, tag.name),
                doubted=tag.source != OWNER
                and believed.get(tag.key, tag.weight) < _DOUBTED * tag.weight,
            )
            for tag in self._book.known(track)
        ]
        taken = self._book.unwanted(track.id) | {tag.key for tag in known}
        guesses = [
            self._tag(column, strength, INFERRED)
            for row in self.fit.rows_of([track.id])
            for column, strength in self.fit.inferred.entries(row).items()
            if self.fit.keys[column] not in taken
        ]
        return _strongest_first(known + _strongest_first(guesses)[:inferred])

    def shared_tags(self, track_ids: Sequence[int], count: int) -> list[Tag]:
        """The tags of an album or artist: the mean of its tracks'."""
        rows = self.fit.rows_of(track_ids)
        if not len(rows) or not self.fit.keys:
            return []
        known, inferred = (part[rows].mean(axis=0) for part in (self.fit.known, self.fit.inferred))
        strengths = np.maximum(known, inferred)
        return [
            self._tag(
                column, strengths[column], "tracks" if known[column] >= _SHARED_ENOUGH else INFERRED
            )
            for column in top(strengths, count)
            if strengths[column] >= _SHARED_ENOUGH
        ]

    def teachers(self, track: Track, name: str, count: int) -> list[int]:
        """Ids of the tracks most like this one that are known to have the tag."""
        known = self.fit.known_strength([self.column_of(name)])
        rows, own = np.flatnonzero(known * (self.fit.ids != track.id)), self.fit.rows_of([track.id])
        if not len(rows) or not len(own):
            return []
        likeness = (self.fit.points @ self.fit.points[own][0])[rows]
        ids: list[int] = self.fit.ids[rows[top(likeness, count)]].tolist()
        return ids

    def similar(self, seed_ids: Sequence[int], wishes: Wishes) -> list[Recommendation]:
        """Empty while nothing is known of the seeds."""
        seeds = self.fit.rows_of(seed_ids)
        mix = self.mix(seeds, wishes)
        return self.explain(more_like(self.fit, seeds, wishes.length, mix, self.steering(wishes)))

    def mix(self, seeds: Ints, wishes: Wishes, *, seeds_may_play: bool = False) -> Mix:
        season = Kind.CHRISTMAS if date.today().month == _DECEMBER else Kind.MUSIC
        mix = Mix(self.fit, seeds, other_artists=wishes.other_artists, in_season=season)
        unwanted = self.fit.rows_of(wishes.away_from)
        mix.rule_out(unwanted if seeds_may_play else np.concatenate([seeds, unwanted]))
        return mix

    def steering(self, wishes: Wishes) -> Steering:
        pushes = {self.column_of(name): 1 for name in wishes.more}
        pushes |= {self.column_of(name): -1 for name in wishes.less}
        return Steering(pushes, self.fit.rows_of(wishes.away_from), wishes.familiarity)

    def column_of(self, name: str) -> int:
        key = tag_name(name).key
        if key not in self.fit.vocabulary:
            raise UserError(f"No track has the tag “{name}”")
        return self.fit.keys.index(key)

    def explain(self, picks: list[Pick]) -> list[Recommendation]:
        by_id = {int(self.fit.ids[pick.row]): pick for pick in picks}
        return [
            Recommendation(
                track,
                by_id[track.id].score,
                reason(self.fit, by_id[track.id].seed, by_id[track.id].row),
            )
            for track in tracks_by_id(self.library, by_id)
        ]

    def _tag(self, column: int, strength: float, source: str) -> Tag:
        key = self.fit.keys[column]
        return Tag(key, self.fit.vocabulary[key], float(strength) * FULL_WEIGHT, source)


def _strongest_first(tags: list[Tag]) -> list[Tag]:
    return sorted(tags, key=lambda tag: -tag.weight)
