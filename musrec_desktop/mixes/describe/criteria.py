"""What a description asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum, auto

from musrec_desktop.mixes.flow import Shape
from musrec_desktop.recommend.features import ContentType

VERY = "very"
SLIGHTLY = "a bit"
NOT = "not"
LIKE_THIS = "like this"
_WEIGHTS = {VERY: 1.5, SLIGHTLY: 0.4}
_INSTRUMENT_WEIGHT = 0.7  # they are often played and not tagged


class Kind(StrEnum):
    QUALITY = auto()
    INSTRUMENT = auto()
    # Several criteria of one of these kinds are alternatives.
    GENRE = auto()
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
    ACTIVITY = auto()
    SETTING = auto()


@dataclass(frozen=True)
class Criterion:
    """One thing that a description asks for. resources/lexicon.toml explains most fields."""

    name: str
    kind: Kind = Kind.QUALITY
    degree: str = ""  # VERY, SLIGHTLY or NOT
    origin: Origin = Origin.STATED
    weight: float = 1.0
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # by field of Track
    tags: tuple[str, ...] = ()
    related: tuple[str, ...] = ()  # tags that count for less
    avoid: tuple[str, ...] = ()
    prefers: tuple[str, ...] = ()
    query: str = ""
    opposite: str = ""
    content: ContentType = ContentType.MUSIC
    track_ids: tuple[int, ...] = ()  # an artist's, or those to sound like
    minutes: float = 0
    count: int = 0
    shape: Shape | None = None
    neighbours: tuple[str, ...] = ()  # labels of other values to offer

    @property
    def label(self) -> str:
        """Text that is read as this very criterion."""
        return f"{self.degree} {self.name}".strip()

    @property
    def strength(self) -> float:
        weight = _INSTRUMENT_WEIGHT if self.kind is Kind.INSTRUMENT else self.weight
        return weight * _WEIGHTS.get(self.degree, 1)

    @property
    def is_negated(self) -> bool:
        return self.degree == NOT

    @property
    def is_about_tracks(self) -> bool:
        return self.kind not in (Kind.LENGTH, Kind.SHAPE)

    @property
    def has_degrees(self) -> bool:
        is_soft = bool(self.ranges or self.tags) and not self.query
        return is_soft and self.kind in (Kind.QUALITY, Kind.INSTRUMENT, Kind.GENRE)

    def variants(self) -> list[str]:
        """Labels of what it can be adjusted to."""
        degrees = [VERY, "", SLIGHTLY] if self.has_degrees else [""]
        labels = [replace(self, degree=degree).label for degree in degrees]
        if self.is_about_tracks:
            labels.append(self.opposite or replace(self, degree=NOT).label)
        return [
            label for label in dict.fromkeys([*labels, *self.neighbours]) if label != self.label
        ]

    def overrules(self, other: "Criterion") -> bool:
        """Whether the two cannot both stay, given that this one counts for more."""
        if self.name == other.name or (self.kind is other.kind and not self.is_about_tracks):
            return True
        if self.origin == other.origin or self.is_negated:
            return False
        return self.kind is other.kind is Kind.GENRE or any(
            self.kind is Kind.TEMPO or low > other.ranges[name][1] or high < other.ranges[name][0]
            for name, (low, high) in self.ranges.items()
            if name in other.ranges
        )


@dataclass(frozen=True)
class Description:
    criteria: tuple[Criterion, ...] = ()
    unknown: tuple[str, ...] = ()  # words
    notes: tuple[str, ...] = ()  # for the user, such as a spelling that was corrected

    def __str__(self) -> str:
        return " · ".join(criterion.label for criterion in self.criteria)

    @property
    def shape(self) -> Shape | None:
        return next((criterion.shape for criterion in self.of_kind(Kind.SHAPE)), None)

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
