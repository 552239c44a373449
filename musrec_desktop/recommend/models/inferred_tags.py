"""The steps from a track's sound, its library and its owner to its inferred tags.

`strengths` is always (tracks, inferable tags), with the built-in tags first, and changes in place.
`columns` gives the inferable tags' places in the vocabulary, sorted.
"""

from typing import NamedTuple

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import GENDERS, Features
from musrec_desktop.recommend.linear_algebra import (
    clusters,
    has_any,
    row_sizes,
    strongest,
    unit,
)
from musrec_desktop.recommend.models.guide_prior import sung_chance, with_odds
from musrec_desktop.recommend.models.pooling import group_averaging
from musrec_desktop.recommend.models.tag_trust import without_unwanted
from musrec_desktop.tags.kinds import tag_kind


class Prototypes(NamedTuple):
    """Typical sounds of the tracks that the owner gave a tag, or rejected it for."""

    sounds: Floats
    labels: Floats  # for each sound, its tag's column and a confidence, negative if rejected


def add_heard(strengths: Floats, heard: Floats, features: Features) -> None:
    """Add the chances from sound to `strengths`, which are the library's corrections of them.

    A library cannot lower a built-in tag, since nobody lists every tag that fits, and it has no
    say in who sings. Sound names no recent decade.
    """
    keys = features.keys[: heard.shape[1]]
    has_say = [key not in parameters.VOICE_CEILINGS for key in keys]
    strengths[:, : len(keys)] = heard + strengths[:, : len(keys)].clip(min=0) * has_say
    strengths[:, list(map(keys.index, parameters.UNTOLD_DECADES))] = 0


def yield_to_guide(strengths: Floats, columns: Ints, features: Features) -> None:
    """Lower the odds of genres, eras and genders where the guide would have listed them."""
    keys = [features.keys[column] for column in columns.tolist()]
    listable = [tag_kind(key) in ("genre", "era") or key in GENDERS for key in keys]
    guided = features.guide_confidence > 0
    cells = np.ix_(guided, np.array(listable))
    odds = parameters.UNLISTED_ODDS ** features.guide_confidence[guided, None]
    strengths[cells] = with_odds(strengths[cells].clip(0, 1), odds)
    unsung = has_any(features.built_in) * (1 - sung_chance(features))
    strengths[:, features.keys.index("instrumental")] = unsung


def limit_voices(strengths: Floats, features: Features) -> None:
    """Name no gender that is in doubt, and keep voices from heading every track's tags."""
    for key, least in parameters.LEAST_GENDER_CHANCES.items():
        chances = strengths[:, features.keys.index(key)]
        chances[chances < least] = 0
    for key, ceiling in parameters.VOICE_CEILINGS.items():
        strengths[:, features.keys.index(key)] *= ceiling


def lent_tags(features: Features) -> Sparse:
    """For each untagged track, the known tags that its album's tagged tracks have in common."""
    tagged = row_sizes(features.tags) > 0
    albums, averaging, sizes = group_averaging(features.albums, tagged)
    borrowers = np.flatnonzero(~tagged & np.isin(features.albums, albums))
    lenders, lender_of = np.unique_inverse(albums.searchsorted(features.albums[borrowers]))
    common = strongest(averaging[lenders] @ features.tags, parameters.TAGS_LENT)
    # One tagged track says less of an album than nine do.
    shares = (parameters.LENT_SHARE * sizes / (sizes + 1))[lenders[lender_of]].astype(np.float32)
    lending = scipy.sparse.csr_array((shares, (borrowers, lender_of)), (len(tagged), len(lenders)))
    return scipy.sparse.csr_array(lending @ common)


def prototypes(sound: Floats, user_labels: Sparse) -> Prototypes:
    sounds, labels = [np.empty((0, sound.shape[1]), np.float32)], []
    by_tag = user_labels.tocsc()
    for column in np.flatnonzero(np.diff(by_tag.indptr)):
        span = slice(by_tag.indptr[column], by_tag.indptr[column + 1])
        for label in (1, -1):
            examples = sound[by_tag.indices[span][by_tag.data[span] == label]]
            if len(examples := examples[has_any(examples)]):
                kinds = clusters(examples, parameters.PROTOTYPES_PER_TAG, alike=0.75)
                sounds += [unit(examples[kind].mean(axis=0, keepdims=True)) for kind in kinds]
                sureness = len(examples) / (len(examples) + parameters.HALF_SURE_EXAMPLES)
                labels += [(column, label * sureness)] * len(kinds)
    return Prototypes(np.vstack(sounds), np.array(labels, np.float32).reshape(-1, 2))


def follow_owner(strengths: Floats, columns: Ints, sound: Floats, taught: Prototypes) -> None:
    """Spread the tags that the owner gave to tracks that sound alike, and fade those rejected."""
    unlike, alike = parameters.PROTOTYPE_COSINES
    likeness = ((taught.sounds @ sound.T - unlike) / (alike - unlike)).clip(0, 1)
    likeness *= taught.labels[:, 1:]
    for column in np.unique(taught.labels[:, 0]):
        own, at = likeness[taught.labels[:, 0] == column], columns.searchsorted(column)
        given, rejected = own.max(axis=0, initial=0), -own.min(axis=0, initial=0)
        doubt = np.where(rejected > given, rejected, 0)
        strengths[:, at] = np.maximum(strengths[:, at], given) * (1 - doubt)


def strongest_tags(strengths: Floats, columns: Ints, features: Features) -> Sparse:
    """Shape (tracks, vocabulary): each track's strongest tags, less any that it cannot have."""
    least = np.partition(strengths, -parameters.TAGS_KEPT)[:, [-parameters.TAGS_KEPT]]
    kept = strengths >= least.clip(min=parameters.WEAKEST_TAG)
    ends = np.append(0, np.count_nonzero(kept, axis=1)).cumsum(dtype=np.int32)
    indices = np.broadcast_to(columns.astype(np.int32), kept.shape)[kept]
    parts = strengths[kept].clip(max=0.99), indices, ends
    tags = scipy.sparse.csr_array(parts, features.tags.shape)
    return without_unwanted(tags, features)
