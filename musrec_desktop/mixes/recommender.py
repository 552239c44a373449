"""Answers about tracks: their tags, and what to play next."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS, Track
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import main_artist, tracks_by_id
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.playing_time import Length, PlayingTime
from musrec_desktop.mixes.reasons import is_listed_artist, is_listed_song, reason
from musrec_desktop.mixes.search import Search, realigned
from musrec_desktop.mixes.similar import Pick, more_like
from musrec_desktop.mixes.steering import Steering
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import top
from musrec_desktop.recommend.model import LIKELY, Model
from musrec_desktop.tags.choosing import varied
from musrec_desktop.tags.guide import GUIDE
from musrec_desktop.tags.merging import FULL_WEIGHT, OWNER, Tag, TagMerger
from musrec_desktop.tags.normalising import tag_name

INFERRED = "inferred"
GUESSED_SOURCES = (INFERRED, GUIDE)  # whose strengths are chances, unlike known tags' weights
_LEAST_SHARED_STRENGTH = 0.15
_DOUBTED_SHARE = 0.3  # a tag is doubted if the model keeps less of its weight
_DECEMBER = 12
_FEWEST_SKIPS = 3  # of a track that is mostly skipped
_SKIPS_PER_PLAY = 1.5
_LIKED_STARS = 3
LONGEST_MINUTES = 24 * 60
MOST_TRACKS = 1000
# The options that go from -1 to 1, with a word for each end.
LEANINGS = {
    "energy": ("calm", "lively"),
    "tempo": ("slow", "fast"),
    "mood": ("sad", "happy"),
    "vocals": ("wordless", "sung"),
    "era": ("older", "newer"),
    "familiarity": ("forgotten", "familiar"),
}
# The field that each of them follows, and what is a clear difference in it.
_MEASURES = {
    "energy": ("energy", 25),
    "tempo": ("bpm", 25),
    "mood": ("valence", 25),
    "vocals": ("vocals", 50),
    "era": ("year", 15),
}


class RecommendOptions(NamedTuple):
    more: tuple[str, ...] = ()  # tags
    less: tuple[str, ...] = ()
    away_from: tuple[int, ...] = ()  # track ids, left out with what is like them
    left_out: tuple[int, ...] = ()  # track ids
    familiarity: float = 0.0  # from -1, forgotten, to 1, familiar
    other_artists: bool = False
    length: int = 50  # in tracks
    minutes: float = 0  # in place of `length`
    only: str = ""  # a query that every track must match
    energy: float = 0.0  # these five also go from -1 to 1, as LEANINGS names the ends
    tempo: float = 0.0
    mood: float = 0.0
    vocals: float = 0.0
    era: float = 0.0
    seed: int = 0  # of a described mix's chance


class Recommendation(NamedTuple):
    track: Track
    score: float
    why: str


class History(NamedTuple):
    """What the listener has done with each row of the model; 0 for nothing."""

    plays: Floats
    skips: Floats
    opinions: Floats
    stars: Floats


class Recommender:
    """Answers questions from a model. It is cheap to make; a new one sees changed tags."""

    def __init__(self, library: Library, model: Model, search: Search | None = None) -> None:
        self.library, self.model, self._search = library, model, search
        self._measures: dict[str, Floats] = {}

    @cached_property
    def search(self) -> Search:
        return self._search or Search(current_catalogue(self.library)[1], self.model)

    def matching(self, query: str) -> Flags:
        """Whether each row of the model matches a query."""
        return self.by_row(self.search(query), False)

    def measure(self, field: str) -> Floats:
        """A numeric field of Track by the model's rows, read-only; NaN where it is unknown."""
        if field not in self._measures:
            values = self.by_row(self.search.catalogue.numbers[field].astype(np.float32), np.nan)
            if not FIELDS[field].nullable:
                values[values == 0] = np.nan
            values.flags.writeable = False
            self._measures[field] = values
        return self._measures[field]

    def history(self) -> History:
        numbers = self.search.catalogue.numbers
        fields = "plays", "skips", "opinion", "rating"
        return History(*(self.by_row(numbers[name].astype(np.float32), 0) for name in fields))

    def by_row(self, values: NDArray[Any], absent: object) -> NDArray[Any]:
        """The catalogue's values in the order of the model's rows."""
        return realigned(values, self.search.catalogue.ids, self.model.ids, absent)

    @cached_property
    def _merger(self) -> TagMerger:
        return TagMerger(self.library)

    def tags(self, track: Track, inferred: int) -> list[Tag]:
        """Every known tag, the guide's likely ones and up to `inferred` others, strongest first."""
        trusted = {
            self.model.keys[column]: weight * FULL_WEIGHT
            for row in self.model.rows_of([track.id])
            for column, weight in self.model.known.entries(row).items()
        }
        known = [
            tag._replace(
                name=self.model.vocabulary.get(tag.key, tag.name),
                doubted=tag.source != OWNER
                and trusted.get(tag.key, tag.weight) < _DOUBTED_SHARE * tag.weight,
            )
            for tag in self._merger.known(track)
        ]
        unwanted = self._merger.unwanted(track.id)
        strengths = {
            key: strength
            for row in self.model.rows_of([track.id])
            for key, strength in self.model.inferred_tags(row).items()
            if key not in unwanted
        }
        listed = known + [
            self._tag(key, strengths[key], GUIDE)
            for row in self.model.rows_of([track.id])
            for key, chance in self.model.guide_tags(row).items()
            if chance >= LIKELY and key not in unwanted.union(tag.key for tag in known)
        ]
        chosen = varied(strengths, inferred, [tag.key for tag in listed])
        return _strongest_first(listed + [self._tag(*tag, INFERRED) for tag in chosen.items()])

    def shared_tags(self, track_ids: Sequence[int], count: int) -> list[Tag]:
        """The tags of an album or artist: the mean of its tracks'."""
        known, strengths = self._mean_strengths(track_ids)
        return [
            self._tag(key, strength, "tracks" if key in known else INFERRED)
            for key, strength in varied(strengths, count).items()
        ]

    def telling_tags(self, track_ids: Sequence[int], count: int) -> list[str]:
        """The names of the tags that best set these tracks apart from the library."""
        return self.model.telling(self._mean_strengths(track_ids)[1], count)

    def _mean_strengths(self, track_ids: Sequence[int]) -> tuple[set[str], dict[str, float]]:
        """By key: the tags that many of the tracks are known to have, and all that many have."""
        rows, keys = self.model.rows_of(track_ids), self.model.keys
        if not len(rows) or not keys:
            return set(), {}
        known, inferred = (
            part[rows].mean(axis=0) for part in (self.model.known, self.model.inferred)
        )
        strengths = np.maximum(known, inferred)
        return (
            {keys[column] for column in np.flatnonzero(known >= _LEAST_SHARED_STRENGTH)},
            {
                keys[at]: float(strengths[at])
                for at in np.flatnonzero(strengths >= _LEAST_SHARED_STRENGTH)
            },
        )

    def tag_examples(self, track: Track, name: str, count: int) -> list[int]:
        """Ids of the tracks most like this one that are known to have the tag."""
        known = self.model.known_strength([self.column_of(name)])
        rows, own = (
            np.flatnonzero(known * (self.model.ids != track.id)),
            self.model.rows_of([track.id]),
        )
        if not len(rows) or not len(own):
            return []
        likeness = (self.model.points @ self.model.points[own][0])[rows]
        ids: list[int] = self.model.ids[rows[top(likeness, count)]].tolist()
        return ids

    def similar(self, seed_ids: Sequence[int], options: RecommendOptions) -> list[Recommendation]:
        """The tracks most like the seeds. It is empty while nothing is known of them."""
        seeds = self.model.rows_of(seed_ids)
        diversity = self.diversity(seeds, options)
        return self.explain(
            more_like(self.model, seeds, self.length(options), diversity, self.steering(options))
        )

    def diversity(
        self,
        seeds: Ints,
        options: RecommendOptions,
        *,
        seeds_may_play: bool = False,
        welcome: ContentType = ContentType.MUSIC,
    ) -> DiversityFilter:
        season = ContentType.CHRISTMAS if date.today().month == _DECEMBER else ContentType.MUSIC
        diversity = DiversityFilter(
            self.model, seeds, other_artists=options.other_artists, in_season=season | welcome
        )
        if options.only:
            diversity.narrow(self.matching(options.only))
        diversity.hold_back(self._disliked)
        unwanted = self.model.rows_of(options.away_from + options.left_out)
        diversity.rule_out(unwanted if seeds_may_play else np.concatenate([seeds, unwanted]))
        return diversity

    @cached_property
    def _disliked(self) -> Flags:
        """The tracks that have one star, or are mostly skipped, unless loved or rated well."""
        plays, skips, opinions, stars = self.history()
        is_skipped = (skips >= _FEWEST_SKIPS) & (skips > _SKIPS_PER_PLAY * plays)
        is_disliked = ((stars > 0) & (stars <= 1)) | (is_skipped & (stars < _LIKED_STARS))
        return np.asarray(is_disliked & (opinions <= 0))

    def length(self, options: RecommendOptions) -> Length:
        """The length that the options ask for. A playing time is used up by one list."""
        if options.minutes:
            return PlayingTime(60 * options.minutes, self.model.trait("duration"))
        return options.length

    def steering(self, options: RecommendOptions) -> Steering:
        pushes = {self.column_of(name): 1 for name in options.more}
        pushes |= {self.column_of(name): -1 for name in options.less}
        measures = [
            (direction, self.measure(field) / difference)
            for name, (field, difference) in _MEASURES.items()
            if (direction := getattr(options, name))
        ]
        away_from = self.model.rows_of(options.away_from)
        return Steering(pushes, away_from, options.familiarity, measures)

    def column_of(self, name: str) -> int:
        key = tag_name(name).key
        if key not in self.model.vocabulary:
            raise UserError(f"No track has the tag “{name}”")
        return self.model.keys.index(key)

    def explain(self, picks: list[Pick]) -> list[Recommendation]:
        by_id = {int(self.model.ids[pick.row]): pick for pick in picks}
        seed_ids = self.model.ids[list({pick.seed for pick in picks})].tolist()
        seeds = {seed.id: seed for seed in tracks_by_id(self.library, seed_ids)}
        said = Counter[str]()
        return [
            Recommendation(track, pick.score, self._why(pick, track, seeds, said))
            for track in tracks_by_id(self.library, by_id)
            for pick in [by_id[track.id]]
        ]

    def _why(self, pick: Pick, track: Track, seeds: dict[int, Track], said: Counter[str]) -> str:
        if seed := seeds.get(int(self.model.ids[pick.seed])):
            if is_listed_song(self.model, pick.seed, pick.row):
                return f"listeners of “{seed.title}” also play this"
            if is_listed_artist(self.model, pick.seed, pick.row):
                return f"listeners of {main_artist(seed)} also play {main_artist(track)}"
        return reason(self.model, pick.seed, pick.row, said)

    def _tag(self, key: str, strength: float, source: str) -> Tag:
        return Tag(key, self.model.vocabulary[key], float(strength) * FULL_WEIGHT, source)


def _strongest_first(tags: list[Tag]) -> list[Tag]:
    return sorted(tags, key=lambda tag: -tag.weight)
