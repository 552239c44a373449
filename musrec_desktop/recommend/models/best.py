"""The `best` method: known tags, the artist guide and a prediction from sound, blended by trust.

A track's description has two parts: its place among listeners, and its place among this library's
tags. Known tags and the guide each give one directly. The network gives a first guess from sound,
and regression on the library's described tracks corrects that guess. docs/recommendations.md has
the equations.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Arrays, Embedding, Features
from musrec_desktop.recommend.linear_algebra import (
    blocks,
    has_any,
    row_sizes,
    some_of,
    stacked,
    strongest_concepts,
    top_among,
    unit,
    unit_sparse,
)
from musrec_desktop.recommend.models import inferred_tags, regression
from musrec_desktop.recommend.models.fair_share import fair_lift
from musrec_desktop.recommend.models.guide_prior import guide_tags, without_namesakes
from musrec_desktop.recommend.models.pooling import GroupMeans, group_means, pooled
from musrec_desktop.recommend.models.tag_trust import by_vocabulary, tag_count, trusted_tags
from musrec_desktop.tags.kinds import tag_kind

_STORED_AS = np.float16  # or these would outweigh the rest of a small library


@dataclass(frozen=True)
class _Learned:
    """What a fit learns, which is enough to place a later track."""

    concepts: Floats  # (vocabulary, concepts), with IDF folded in
    columns: Ints  # of the vocabulary, sorted: the tags that can be inferred
    landmarks: Floats
    correction: Floats  # (landmarks, description + inferable tags)
    prototype_sounds: Floats
    prototype_labels: Floats
    album_codes: Ints
    album_means: Floats
    artist_codes: Ints
    artist_means: Floats
    centre: Floats
    lift: Floats  # for tracks that only their sound describes

    @property
    def group_means(self) -> tuple[GroupMeans, GroupMeans]:
        albums = GroupMeans(self.album_codes, self.album_means)
        return albums, GroupMeans(self.artist_codes, self.artist_means)


def fit_best(features: Features) -> Embedding:
    means = group_means(features)
    features = without_namesakes(features, *means)
    learned, without_folds = _learn(features, means)
    embedding = _place(features, learned, without_folds)
    vectors = np.asarray(embedding.vectors)
    # Measured from the library's mean, an unsure track is short, and so nobody's close neighbour.
    placed, described = has_any(vectors), _is_described(features)
    centre = vectors.sum(axis=0) / np.float32(max(1, placed.sum()) + 2)
    np.subtract(vectors, centre, out=vectors, where=placed[:, None])
    lift = fair_lift(vectors, described, features.artists)
    np.multiply(vectors, lift, out=vectors, where=~described[:, None])
    return replace(embedding, learned=vars(replace(learned, centre=centre, lift=np.array([lift]))))


def place(features: Features, arrays: Arrays) -> Embedding:
    """Place tracks that came after the fit, by what it learned."""
    learned = _Learned(**arrays)
    albums, artists = map(GroupMeans.joined, learned.group_means, group_means(features))
    learned = replace(learned, **_group_arrays(albums, artists))
    return _place(without_namesakes(features, albums, artists), learned, [])


def _group_arrays(albums: GroupMeans, artists: GroupMeans) -> Arrays:
    names = "album_codes", "album_means", "artist_codes", "artist_means"
    return dict(zip(names, [*albums, *artists], strict=True))


def _learn(
    features: Features, means: tuple[GroupMeans, GroupMeans]
) -> tuple[_Learned, list[Floats]]:
    """What is learned from all described tracks, and the correction without each fold of them."""
    rows = np.flatnonzero(has_any(features.sound) & _is_described(features))
    training = features.rows(some_of(rows, parameters.MOST_TRAINING_ROWS))
    known, concepts = trusted_tags(training), _concepts(features)
    guide = guide_tags(training, known)
    taught = inferred_tags.prototypes(features.sound, features.user_labels)
    columns = _inferable(training, known, guide, taught.labels[:, 0].astype(np.int64))
    description, sure = _description(training, known, concepts)
    # The eighth root lets a known tag count well even at a low weight.
    presence = known.sqrt().sqrt().sqrt().maximum(guide)[:, columns]
    wanted = np.hstack([description, presence.toarray()])
    wanted[:, : training.factors.shape[1]] -= _heard_factors(training)
    wanted[:, description.shape[1] :][:, : training.built_in.shape[1]] -= training.built_in
    # An artist with many tracks must not outvote one with few.
    _, artist_of, sizes = np.unique(training.artists, return_inverse=True, return_counts=True)
    weights = (sure / sure.max(initial=0.1)) ** parameters.TRUST_POWER / np.sqrt(
        sizes[artist_of], dtype=np.float32
    )
    landmarks, whitening = regression.landmarks(training.sound)
    *without_folds, correction = whitening @ regression.ridge_by_fold(
        regression.kernel(training.sound, landmarks) @ whitening,
        wanted,
        weights,
        training.artists % parameters.FOLDS,
    )
    learned = _Learned(
        concepts=concepts.astype(_STORED_AS),
        columns=columns,
        landmarks=landmarks,
        correction=correction.astype(_STORED_AS),
        prototype_sounds=taught.sounds,
        prototype_labels=taught.labels,
        centre=np.zeros(1, np.float32),
        lift=np.ones(1, np.float32),
        **_group_arrays(*means),
    )
    return learned, without_folds


def _place(features: Features, learned: _Learned, without_folds: list[Floats]) -> Embedding:
    runs = list(blocks(len(features.sound), 2 * learned.correction.shape[1])) or [slice(0)]
    lent = inferred_tags.lent_tags(features)
    parts = [_place_run(features.rows(run), learned, without_folds, lent[run]) for run in runs]
    return Embedding(
        np.vstack([np.asarray(part.vectors) for part in parts]),
        stacked([part.known for part in parts]),
        stacked([part.inferred for part in parts]),
        stacked([part.guide for part in parts]),
    )


def _place_run(
    features: Features, learned: _Learned, without_folds: list[Floats], lent: Sparse
) -> Embedding:
    known, analysed = trusted_tags(features), has_any(features.sound)[:, None]
    concepts, described = learned.concepts.astype(np.float32), _is_described(features)
    kernel = regression.kernel(features.sound, learned.landmarks) * analysed
    # A described track is predicted without its artist's fold, so it never learns from itself.
    folds = np.where(described, features.artists % parameters.FOLDS, parameters.FOLDS)
    folds = np.minimum(folds, len(without_folds))
    corrections = np.empty((len(kernel), learned.correction.shape[1]), np.float32)
    for fold, correction in enumerate([*without_folds, learned.correction.astype(np.float32)]):
        corrections[folds == fold] = kernel[folds == fold] @ correction
    guess, strengths = np.split(corrections, [-len(learned.columns)], axis=1)
    guess[:, : features.factors.shape[1]] += _heard_factors(features)
    description, sure = _description(features, known, concepts)
    blend = guess + sure[:, None] * (description - guess)
    sound_weights = parameters.SOUND_WEIGHT * (1 - parameters.SOUND_FADE * sure)
    sound = sound_weights[:, None] * features.sound
    vectors = np.hstack([blend, sound, _era(features.years)]) - learned.centre
    vectors *= np.where(described[:, None], np.float32(1), analysed * learned.lift)
    guide = guide_tags(features, known)
    inferred = _inferred(features, strengths, learned, lent).maximum(guide)
    return Embedding(vectors, known, scipy.sparse.csr_array(inferred), guide)


def _inferred(features: Features, strengths: Floats, learned: _Learned, lent: Sparse) -> Sparse:
    """The inferred tags, from the library's corrections of their strengths."""
    columns, heard = learned.columns, pooled(features, *learned.group_means)
    inferred_tags.add_heard(strengths, heard, features)
    inferred_tags.yield_to_guide(strengths, columns, features)
    inferred_tags.limit_voices(strengths, features)
    if lent.nnz:
        strengths += (1 - strengths) * lent[:, columns].toarray()
    taught = inferred_tags.Prototypes(learned.prototype_sounds, learned.prototype_labels)
    inferred_tags.follow_owner(strengths, columns, features.sound, taught)
    return inferred_tags.strongest_tags(strengths, columns, features)


def _is_described(features: Features) -> Flags:
    """Which tracks have a known tag or an entry in the guide."""
    return np.asarray((row_sizes(features.tags) > 0) | (features.guide_confidence > 0))


def _description(features: Features, known: Sparse, concepts: Floats) -> tuple[Floats, Floats]:
    """Each track's description by its known tags and the guide, and the trust in that."""
    # Tags that are newer than the concepts count only among listeners.
    concepts = np.pad(concepts, [(0, len(features.keys) - len(concepts)), (0, 0)])
    factors = by_vocabulary(features.tag_priors, features.tag_priors.factors, features.keys)
    projection = np.hstack([factors, concepts])
    of_known = tag_count(known)[:, None]
    of_guide = parameters.GUIDE_WORTH_IN_TAGS * features.guide_confidence[:, None]
    total = of_known * (unit_sparse(known.sqrt()) @ projection)
    total += of_guide * (features.guide.profiles[features.guide_rows] @ projection)
    count = of_known + of_guide
    return total / np.maximum(count, 1e-6), (count / (count + parameters.SOUND_WORTH_IN_TAGS))[:, 0]


def _heard_factors(features: Features) -> Floats:
    """The listener factors from sound alone: the built-in tags' own, and the predicted ones."""
    count = features.built_in.shape[1]
    heard = unit(features.built_in * features.by_kind(parameters.HEARD_WEIGHT_BY_KIND))
    by_tags = heard @ features.tag_priors.factors[:count]
    return np.asarray(features.factors + parameters.HEARD_TAG_SHARE * (by_tags - features.factors))


def _concepts(features: Features) -> Floats:
    """LSA of the library's tags and the guide's, so that those which the priors lack count too."""
    sample = slice(None, None, 1 + len(features.sound) // parameters.MOST_TRAINING_ROWS)
    guide = features.guide.profiles[features.guide_rows[sample]]
    tags = unit_sparse(unit_sparse(features.tags[sample].sqrt()) + guide)
    used = np.bincount(tags.indices, minlength=tags.shape[1])
    idf = np.sqrt(np.log((2 + np.count_nonzero(row_sizes(tags))) / (1 + used)), dtype=np.float32)
    idf = idf * (used > 0) / (np.average(idf, weights=used) if used.any() else 1)
    basis = strongest_concepts(scipy.sparse.csr_array(tags * idf), parameters.CONCEPTS)
    return np.asarray(parameters.CONCEPT_WEIGHT * idf[:, None] * basis, np.float32)


def _inferable(features: Features, known: Sparse, guide: Sparse, taught: Ints) -> Ints:
    """The columns of the built-in tags, the library's commonest, and those the owner taught."""
    # A country or a language cannot be heard, so the guide's are never guessed for others.
    audible = [tag_kind(key) != "other" for key in features.keys]
    in_guide = np.bincount(guide.indices, minlength=len(features.keys)) * audible
    in_guide[: features.built_in.shape[1]] = 0
    counts = np.bincount(known.indices, minlength=len(features.keys))
    styles = top_among(in_guide.astype(np.float32), in_guide > 0, parameters.LEARNED_GUIDE_TAGS)
    counts[styles] += in_guide[styles]
    commonest = top_among(counts.astype(np.float32), counts > 0, parameters.LEARNED_TAGS)
    return np.unique(np.concatenate([np.arange(features.built_in.shape[1]), commonest, taught]))


def _era(years: Ints) -> Floats:
    """A point on a circle, so that near years are alike; the centre for an unknown year."""
    angle = (2 * np.pi / parameters.YEARS_AROUND * years.clip(1950, 2030)).astype(np.float32)
    era: Floats = np.column_stack([np.cos(angle), np.sin(angle)]) * (years > 0)[:, None]
    return parameters.YEAR_WEIGHT * era
