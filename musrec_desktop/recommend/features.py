"""What a method is given and gives back, and what the mix rules know of each track."""

from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats, Ints, Matrix, Sparse
from musrec_desktop.audio.config import TEXTURE_BANDS

Traits = NDArray[np.void]


class Calibration(NamedTuple):
    """For each built-in tag, from the chance q that Last.fm gives it to the chance that it fits.

    That is ceiling * sigmoid(slope * logit(q / given) + shift).
    """

    given: Floats
    slope: Floats
    shift: Floats
    ceiling: Floats
    broad: Floats  # 1 for a genre such as rock or reggae, of which a track has few


@dataclass(frozen=True)
class TagPriors:
    """What comes with musrec about common tags. Every vocabulary begins with the built-in ones."""

    keys: list[str]
    built_in: list[str]  # the names of the first keys, which the network predicts
    factors: Floats  # (keys, factors): where each tag puts a track among listeners
    indicators: Floats  # (keys, built-in): what a tag sounds like; the usual track scores 1
    calibration: Calibration
    from_sound: Floats  # (sound + 1, factors + built-in): guesses factors and the tags' logits
    same_sound: str = ""  # the hash of an earlier network whose sound vectors are this one's


@dataclass(frozen=True)
class Features:
    """One row a track. A track that has not been analysed has zeros for all of its sound."""

    mfs: Floats
    sound: Floats  # the network's sound vector, of length 1
    factors: Floats  # the network's guess at listener factors
    built_in: Floats  # the network's chance that Last.fm's listeners give each built-in tag
    tags: Sparse  # (tracks, vocabulary), known weights from 0 to 1
    user_labels: Sparse  # the same shape: 1 where the owner gave a tag, -1 where they rejected it
    artists: Ints
    albums: Ints  # one artist's tracks of one album share a code, so a compilation's do not
    years: Ints  # 0 if unknown
    keys: list[str]  # the vocabulary
    hidden: Flags  # its tags that the owner never wants to see
    tag_priors: TagPriors

    def rows(self, rows: Ints | slice) -> "Features":
        by_track = (
            "mfs",
            "sound",
            "factors",
            "built_in",
            "tags",
            "user_labels",
            "artists",
            "albums",
            "years",
        )
        return replace(self, **{name: getattr(self, name)[rows] for name in by_track})


@dataclass(frozen=True)
class Embedding:
    """Where a method puts the tracks."""

    vectors: Matrix  # two tracks' similarity is the dot product of their rows
    known: Sparse  # the known tags, as far as the method trusts them
    inferred: Sparse  # (tracks, vocabulary), strengths from 0 to 1
    learned: dict[str, Floats] = field(default_factory=dict)  # enough to place a new track


class ContentType(IntFlag):
    """Anything but plain music is recommended only from a seed of its kind."""

    MUSIC = 0
    CHRISTMAS = 1
    SPOKEN = 2
    LONG = 4
    SHORT = 8


def blank_traits(count: int, sound_size: int) -> Traits:
    fields = [
        ("id", "i8"),
        ("artist", "i8"),  # a hash of the name; a track without an artist has its own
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
