"""What a description asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from musrec_desktop.mixes.flow import Shape
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.tags.guide import GuideArtist

LIKE_THIS = "like this"
VARIED = "varied"

_CONFLICTING_GAP = 30  # between the middles of two ranges of energy or valence
_OPPOSING_GAP = 25  # between their ends


class Degree(StrEnum):
    PLAIN = ""
    VERY = "very"
    SLIGHTLY = "a bit"
    NOT = "not"
    ONLY = "only"
    NOT_ONLY = "not only"
    # These two compare with what the mix is to be like.
    MORE = "more"
    LESS = "less"


_WEIGHTS = {Degree.VERY: 1.5, Degree.ONLY: 1.5, Degree.SLIGHTLY: 0.4}


class Stage(StrEnum):
    """The part of the mix that a criterion is about."""

    WHOLE = ""
    START = "start"
    MIDDLE = "middle"
    END = "end"


class Kind(StrEnum):
    QUALITY = auto()
    INSTRUMENT = auto()
    # Several criteria of one of these kinds are alternatives.
    GENRE = auto()
    PLACE = auto()
    LANGUAGE = auto()
    LIKE = auto()
    ARTIST = auto()
    YEARS = auto()
    TEMPO = auto()
    # These are about the whole mix, and the last of a kind counts.
    LENGTH = auto()
    SHAPE = auto()


class Origin(IntEnum):
    """Where a criterion came from. If two disagree, the one from the earlier origin stays."""

    STATED = auto()
    SYNONYM = auto()
    REMEDY = auto()  # for a trouble, so that "no stress" asks for the same as "stress"
    ACTIVITY = auto()
    SETTING = auto()
    CIRCUMSTANCE = auto()  # how the listener feels, or what went before


@dataclass(frozen=True)
class Name:
    """An artist, song or album that a description names."""

    label: str  # text that is read as this name
    track_ids: tuple[int, ...] = field(hash=False)  # empty for an artist whom only the guide knows
    is_artist: bool = False
    entry: GuideArtist | None = None


@dataclass(frozen=True)
class Criterion:
    """One thing that a description asks for. resources/lexicon.toml explains most fields."""

    name: str
    kind: Kind = Kind.QUALITY
    degree: Degree = Degree.PLAIN
    stage: Stage = Stage.WHOLE
    origin: Origin = Origin.STATED
    weight: float = 1.0
    ranges: Mapping[str, tuple[float, float]] = field(
        default_factory=dict, hash=False
    )  # by measure
    tags: tuple[str, ...] = ()
    related: tuple[str, ...] = ()  # tags that count for less
    styles: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    prefers: tuple[str, ...] = ()
    query: str = ""
    opposite: str = ""
    comparative: str = ""
    caveat: str = ""
    content: ContentType = ContentType.MUSIC
    names: tuple[Name, ...] = ()  # whose tracks to play, or to sound like
    includes_named: bool = False  # their own tracks come before those that are like them
    minutes: float = 0
    count: int = 0
    shape: Shape | None = None
    neighbours: tuple[str, ...] = ()  # labels of other values to offer

    @property
    def label(self) -> str:
        """Text that is read as this very criterion."""
        is_compared = self.degree is Degree.MORE and self.comparative
        name = self.name.removeprefix("only ") if self.is_negated else self.name  # not "not only"
        words = self.comparative if is_compared else f"{self.degree} {name}".strip()
        return f"{self.stage} {words}".strip()

    @property
    def track_ids(self) -> tuple[int, ...]:
        return sum((name.track_ids for name in self.names), ())

    @property
    def strength(self) -> float:
        return self.weight * _WEIGHTS.get(self.degree, 1)

    @property
    def is_negated(self) -> bool:
        return self.degree is Degree.NOT

    @property
    def is_about_tracks(self) -> bool:
        return self.kind not in (Kind.LENGTH, Kind.SHAPE)

    @property
    def has_degrees(self) -> bool:
        is_soft = bool(self.ranges or self.tags) and not self.query
        return is_soft and self.kind in (Kind.QUALITY, Kind.INSTRUMENT, Kind.GENRE)

    @property
    def is_noun(self) -> bool:
        """Whether it is a thing, as jazz and drums are, rather than a quality such as calm."""
        others = Kind.QUALITY, Kind.LENGTH, Kind.SHAPE, Kind.TEMPO
        return self.kind not in others or "vocals" in self.name or self.name == "drums"

    @property
    def is_subject(self) -> bool:
        """Whether it says what kind of music is wanted, as a genre or an artist does."""
        kinds = Kind.GENRE, Kind.PLACE, Kind.LANGUAGE, Kind.LIKE, Kind.ARTIST
        return self.kind in kinds and not self.is_negated

    def variants(self) -> list[str]:
        """Labels of what it can be adjusted to."""
        degrees = (
            [Degree.VERY, Degree.PLAIN, Degree.SLIGHTLY] if self.has_degrees else [Degree.PLAIN]
        )
        labels = [replace(self, degree=degree).label for degree in degrees]
        if self.kind is Kind.ARTIST and not self.track_ids:
            return []
        if self.is_about_tracks and not (self.stage or self.includes_named):
            labels.append(self.opposite or replace(self, degree=Degree.NOT).label)
        return [
            label for label in dict.fromkeys([*labels, *self.neighbours]) if label != self.label
        ]

    def conflicts_with(self, other: "Criterion") -> bool:
        """Whether the two want clearly different values of one measure."""
        shared = self.ranges.keys() & other.ranges.keys()
        return any(_conflict(name, self.ranges[name], other.ranges[name]) for name in shared)

    def opposes(self, other: "Criterion") -> bool:
        """Whether no track could be near both in energy or valence."""
        shared = {"energy", "valence"} & self.ranges.keys() & other.ranges.keys()
        spans = (sorted([self.ranges[name], other.ranges[name]]) for name in shared)
        return any(upper[0] - lower[1] > _OPPOSING_GAP for lower, upper in spans)

    def overrules(self, other: "Criterion") -> bool:
        """Whether the two cannot both stay, given that this one counts for more."""
        if self.stage is not other.stage and (other.stage or self.name != other.name):
            return False
        if self.name == other.name or (self.kind is other.kind and not self.is_about_tracks):
            return True
        if other.origin <= Origin.SYNONYM:
            return False
        if self.is_negated and self.kind is Kind.QUALITY:  # "not sad" rules out heartbreak
            return self.name in other.tags[:2] and not other.is_negated
        if self.degree in (Degree.NOT, Degree.SLIGHTLY) or other.is_negated:
            return False
        sets_the_tempo = self.kind is Kind.TEMPO and "bpm" in other.ranges
        return self.kind is other.kind is Kind.GENRE or sets_the_tempo or self.conflicts_with(other)


class OtherReading(NamedTuple):
    """Another way to take a description's words."""

    label: str  # what it has that the likelier reading lacks
    text: str  # the whole description, reworded so


@dataclass(frozen=True)
class Description:
    criteria: tuple[Criterion, ...] = ()
    unknown: tuple[str, ...] = ()  # words
    notes: tuple[str, ...] = ()  # for the user, such as a spelling that was corrected
    other_readings: tuple[OtherReading, ...] = ()

    def __str__(self) -> str:
        return " · ".join(criterion.label for criterion in self.criteria)

    @property
    def shape(self) -> Shape | None:
        return next((criterion.shape for criterion in self.of_kind(Kind.SHAPE)), None)

    @property
    def has_stages(self) -> bool:
        return any(criterion.stage for criterion in self.criteria)

    @property
    def remarks(self) -> list[str]:
        unknown = ", ".join(f"“{word}”" for word in self.unknown)
        return [*([f"Did not know {unknown}."] if unknown else []), *self.notes]

    @property
    def why_empty(self) -> str:
        advice = "Name a mood, an activity, a genre, an artist, a decade or a length."
        return " ".join([*self.remarks, advice])

    def of_kind(self, kind: Kind) -> list[Criterion]:
        """The criteria of this kind that are not negated."""
        return [one for one in self.criteria if one.kind is kind and not one.is_negated]

    def reworded(self, criterion: Criterion | None, label: str) -> str:
        """The description's text with `label` in the criterion's place, or added if it is None."""
        labels = [label if one is criterion else one.label for one in self.criteria]
        return ", ".join(filter(None, labels if criterion else [*labels, label]))


def _conflict(measure: str, first: tuple[float, float], second: tuple[float, float]) -> bool:
    is_far = abs(sum(first) - sum(second)) / 2 > _CONFLICTING_GAP
    is_disjoint = first[0] > second[1] or first[1] < second[0]
    return is_disjoint or (is_far and measure in ("energy", "valence"))
