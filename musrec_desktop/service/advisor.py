"""Answers about tracks: their tags, and what to play next."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.known_tags import FULL_WEIGHT, Tag, TagBook
from musrec_desktop.library.tracks import Track, tracks_by_id
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.linear import row_entries
from musrec_desktop.recommend.ranking import Pick, more_like
from musrec_desktop.recommend.reasons import reason

INFERRED = "inferred"


class Recommendation(NamedTuple):
    track: Track
    score: float
    why: str


class Advisor:
    """Cheap to make, and sees tags as they were when it was made."""

    def __init__(self, library: Library, fit: Fit) -> None:
        self._library, self._fit = library, fit
        self._book = TagBook(library)

    def tags(self, track: Track, inferred: int) -> list[Tag]:
        """Every known tag and up to `inferred` others, strongest first."""
        known = [
            tag._replace(name=self._fit.vocabulary.get(tag.key, tag.name))
            for tag in self._book.known(track)
        ]
        taken = self._book.unwanted(track.id) | {tag.key for tag in known}
        guesses = [tag for tag in self._guesses(track) if tag.key not in taken]
        return sorted(known + guesses[:inferred], key=lambda tag: -tag.weight)

    def similar(self, seeds: Sequence[Track], count: int) -> list[Recommendation]:
        """Empty while nothing is known of the seeds."""
        rows = self._fit.rows_of(seed.id for seed in seeds)
        return self._explain(more_like(self._fit, rows, count))

    def _guesses(self, track: Track) -> list[Tag]:
        fit = self._fit
        return [
            Tag(
                fit.keys[column], fit.vocabulary[fit.keys[column]], strength * FULL_WEIGHT, INFERRED
            )
            for row in fit.rows_of([track.id])
            for column, strength in sorted(
                row_entries(fit.inferred, row).items(), key=lambda entry: -entry[1]
            )
        ]

    def _explain(self, picks: list[Pick]) -> list[Recommendation]:
        by_id = {int(self._fit.ids[pick.row]): pick for pick in picks}
        return [
            Recommendation(track, pick.score, reason(self._fit, pick.seed, pick.row))
            for track in tracks_by_id(self._library, by_id)
            for pick in [by_id[track.id]]
        ]
