"""What a method is given and gives back, and what the mix rules know of each track."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse
from musrec_desktop.audio.config import TEXTURE_BANDS
from musrec_desktop.tags.kinds import tag_kind

Traits = NDArray[np.void]  # a record for each track, as `blank_traits` lays it out
Arrays = dict[str, NDArray[Any]]
GENDERS = ("femalevocalists", "malevocalists")  # keys of built-in tags


@dataclass(frozen=True)
class TagPriors:
    """What comes with musrec about common tags. Every vocabulary begins with the built-in ones."""

    keys: list[str]
    built_in: list[str]  # the names of the first keys, which are predicted from sound
    factors: Floats  # (keys, factors): where each tag puts a track among listeners
    indicators: Floats  # (keys, built-in): what a tag sounds like; the usual track scores 1
    typical: Floats  # for each built-in tag, its median chance among the tracks that have it
    ceilings: Floats  # for each built-in tag, the most that sound alone can make of its chance
    guide_odds: Floats  # for each key, how much more readily listeners give it than the guide says


class GuideEntries(NamedTuple):
    """What the artist guide says of a library's artists, one row an entry. Row 0 is empty."""

    tags: Sparse  # (entries, vocabulary): the chance that a listener would agree with each
    profiles: Sparse  # the same shape, of length 1: its tags blended with its similar artists'
    links: Sparse  # (entries, entries): 1 where either lists the other as similar
    popularity: Floats  # the main artist's


@dataclass(frozen=True)
class Features:
    """What a method is given, one row a track. One that awaits analysis has zeros for its sound."""

    mfs: Floats
    sound: Floats  # the network's sound vector, of length 1
    factors: Floats  # listener factors, predicted from sound
    built_in: Floats  # the chance of each built-in tag, from sound
    tags: Sparse  # (tracks, vocabulary), known weights from 0 to 1
    user_labels: Sparse  # the same shape: 1 where the owner gave a tag, -1 where they rejected it
    artists: Ints
    albums: Ints  # one artist's tracks of one album share a code, so a compilation's do not
    years: Ints  # 0 if unknown
    guide_rows: Ints  # each track's row in `guide`
    guide_confidence: Floats  # from 0 to 1: that the row is this track's artist's
    # The rest are not by track.
    guide: GuideEntries
    keys: list[str]  # the vocabulary
    hidden: Flags  # its tags that the owner never wants to see
    tag_priors: TagPriors

    def rows(self, rows: Ints | slice) -> "Features":
        """The features of these tracks alone."""
        by_track = vars(self).keys() - {"guide", "keys", "hidden", "tag_priors"}
        return replace(self, **{name: getattr(self, name)[rows] for name in by_track})

    def by_kind(self, values: Mapping[str, float]) -> Floats:
        """For each built-in tag, the value for its kind, or 0."""
        keys = self.keys[: self.built_in.shape[1]]
        return np.array([values.get(tag_kind(key), 0) for key in keys], np.float32)


@dataclass(frozen=True)
class Embedding:
    """What a method gives back: where it puts the tracks, and their tags."""

    vectors: Matrix  # two tracks' similarity is the dot product of their rows
    known: Sparse  # the known tags, as far as the method trusts them
    inferred: Sparse  # (tracks, vocabulary), strengths from 0 to 1, the guide's tags included
    guide: Sparse  # the guide's tags alone; none for a namesake
    learned: Arrays = field(default_factory=dict)  # enough to place a new track


class ContentType(IntFlag):
    """What a track holds. Anything but plain music is recommended only from its own kind."""

    MUSIC = 0
    CHRISTMAS = 1
    SPOKEN = 2
    LONG = 4
    SHORT = 8


def blank_traits(count: int, sound_size: int) -> Traits:
    """Empty records of what the mix rules know of each track."""
    fields = [
        ("id", "i8"),
        ("artist", "i8"),  # a hash of the name; a track without an artist has its own
        ("credits", "i8", 3),  # hashes of a joint credit's first two and of the album artist, or 0
        ("song", "i8"),  # likewise, shared by every version of a song with a proper name
        ("generic_name", "i8"),  # a hash of the names, if many pieces could share them; else 0
        ("source", "i8"),  # for a track without an artist, a hash of its album or folder; else 0
        ("composer", "u8"),  # a bit for each word of the name, so that spellings overlap
        ("is_version", "?"),  # named as live, remixed or the like
        ("duration", "f4"),
        ("plays", "i4"),
        ("opinion", "i1"),
        ("year", "i2"),
        ("energy", "i1"),  # from 0 to 100, or -1 if unknown
        ("vocals", "i1"),
        ("labels", "i4"),  # a checksum of the tags that the owner gave or rejected
        ("kind", "i1"),
        ("analysed", "?"),
        ("playable", "?"),  # present, audible and not banned
        ("texture", "f2", TEXTURE_BANDS),
        ("sound", "f2", sound_size),
    ]
    traits = np.zeros(count, fields)
    traits["energy"] = traits["vocals"] = -1
    return traits
