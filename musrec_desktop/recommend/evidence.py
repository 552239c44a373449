"""What a method is given, and what it gives back."""

from dataclasses import dataclass, field, replace

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse


@dataclass(frozen=True)
class Lore:
    """What comes with musrec about common tags. Every vocabulary begins with the built-in ones."""

    keys: list[str]
    built_in: list[str]  # the names of the first keys, which the network hears
    factors: Floats  # (keys, factors): where each tag puts a track among listeners
    signs: Floats  # (keys, built-in): what a tag sounds like, scaled so that the usual track has 1


@dataclass(frozen=True)
class Evidence:
    """One row a track. A track that has not been heard has zeros for all of its sound."""

    mfs: Floats
    sound: Floats  # the network's sound vector, of length 1
    factors: Floats  # the network's guess at listener factors
    built_in: Floats  # the network's strength for each built-in tag
    tags: Sparse  # (tracks, vocabulary), known weights from 0 to 1
    verdicts: Sparse  # the same shape: 1 where the owner gave a tag, -1 where they rejected it
    artists: Ints
    years: Ints  # 0 if unknown
    keys: list[str]  # the vocabulary
    hidden: Flags  # its tags that the owner never wants to see
    lore: Lore

    def rows(self, rows: Ints | slice) -> "Evidence":
        by_track = ("mfs", "sound", "factors", "built_in", "tags", "verdicts", "artists", "years")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_track})


@dataclass(frozen=True)
class Space:
    """Where a method puts the tracks."""

    vectors: Matrix  # two tracks' similarity is the dot product of their rows
    known: Sparse  # the known tags, as far as the method believes them
    inferred: Sparse  # (tracks, vocabulary), strengths from 0 to 1
    learned: dict[str, Floats] = field(default_factory=dict)  # enough to place a new track
