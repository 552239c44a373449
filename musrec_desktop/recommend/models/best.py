"""The `best` method: known tags and tags predicted from sound, blended by trust.

A track's description has two parts: its place among listeners, and its place among this library's
tags. Known tags give it directly. The network gives a first guess from sound, and regression on the
library's tagged tracks corrects that guess. docs/recommendations.md has the equations.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.recommend.features import Embedding, Features
from musrec_desktop.recommend.linear_algebra import (
    blocks,
    has_any,
    row_sizes,
    some_of,
    stacked,
    strongest_concepts,
    top,
    unit_sparse,
)
from musrec_desktop.recommend.models import prototypes, regression
from musrec_desktop.recommend.models.fair_share import untagged_lift
from musrec_desktop.recommend.models.pooling import GroupMeans, lent_tags, pooled
from musrec_desktop.recommend.models.tag_strengths import add_built_in, strongest_allowed
from musrec_desktop.recommend.models.tag_trust import by_vocabulary, trust, trusted_tags

_CONCEPTS = 40
_LEARNED_TAGS = 1000
_MOST_TRAINING_ROWS = 20_000
_PENALTY = 3.0
_CONCEPT_WEIGHT, _SOUND_WEIGHT, _YEAR_WEIGHT = 0.55, 0.3, 0.12
_SOUND_FADE = 0.75  # the share of the sound's weight that fully trusted tags take away
_YEARS_AROUND = 120
_KEPT_AS = np.float16  # or these would outweigh the rest of a small library


@dataclass(frozen=True)
class _Learned:
    concepts: Floats  # (vocabulary, concepts), with IDF folded in
    columns: Floats  # of the vocabulary, sorted: the tags that can be inferred
    landmarks: Floats
    correction: Floats  # (landmarks, description + inferable tags)
    richness: Floats  # the mean trust of tagged tracks: how much a missing tag means here
    prototype_sounds: Floats
    prototype_labels: Floats
    centre: Floats
    lift: Floats  # for untagged tracks
    album_codes: Ints
    album_means: Floats
    artist_codes: Ints
    artist_means: Floats

    @property
    def group_means(self) -> tuple[GroupMeans, GroupMeans]:
        albums = GroupMeans(self.album_codes, self.album_means)
        return albums, GroupMeans(self.artist_codes, self.artist_means)


def fit_best(features: Features) -> Embedding:
    analysed = np.flatnonzero(features.sound.any(axis=1))
    learned, without_folds = _learn(features, analysed)
    embedding = _place(features, learned, without_folds)
    assert isinstance(embedding.vectors, np.ndarray)
    # Measured from the library's mean, an unsure track is short, and so nobody's close neighbour.
    placed = has_any(embedding.vectors)
    centre = embedding.vectors.sum(axis=0) / np.float32(max(1, placed.sum()) + 2)
    np.subtract(embedding.vectors, centre, out=embedding.vectors, where=placed[:, None])
    tagged = row_sizes(features.tags) > 0
    lift = untagged_lift(embedding.vectors, tagged, features.artists)
    np.multiply(embedding.vectors, lift, out=embedding.vectors, where=~tagged[:, None])
    return replace(embedding, learned=vars(replace(learned, centre=centre, lift=np.array([lift]))))


def place(features: Features, arrays: dict[str, Any]) -> Embedding:
    """Place tracks that came later by what was learned."""
    learned = _Learned(**arrays)
    albums, artists = map(GroupMeans.joined, learned.group_means, _group_means(features))
    return _place(features, replace(learned, **_group_arrays(albums, artists)), [])


def _group_means(features: Features) -> list[GroupMeans]:
    return [
        GroupMeans.of(codes, features.built_in) for codes in (features.albums, features.artists)
    ]


def _group_arrays(albums: GroupMeans, artists: GroupMeans) -> dict[str, Any]:
    names = "album_codes", "album_means", "artist_codes", "artist_means"
    return dict(zip(names, [*albums, *artists], strict=True))


def _place(features: Features, learned: _Learned, without_folds: list[Floats]) -> Embedding:
    runs = list(blocks(len(features.sound), 2 * learned.correction.shape[1])) or [slice(0)]
    lent = lent_tags(features)
    parts = [_place_run(features.rows(run), learned, without_folds, lent[run]) for run in runs]
    return Embedding(
        np.vstack([np.asarray(part.vectors) for part in parts]),
        stacked([part.known for part in parts]),
        stacked([part.inferred for part in parts]),
    )


def _learn(features: Features, analysed: Ints) -> tuple[_Learned, list[Floats]]:
    """Also gives the correction as learned without each fold of the artists."""
    tagged = analysed[row_sizes(features.tags)[analysed] > 0]
    training = features.rows(some_of(tagged, _MOST_TRAINING_ROWS))
    tags = trusted_tags(training)
    # An artist with many tracks must not outvote one with few.
    _, artist_of, sizes = np.unique(training.artists, return_inverse=True, return_counts=True)
    weights = (
        trust(tags) / trust(tags).max(initial=0.1) / np.sqrt(sizes[artist_of], dtype=np.float32)
    )
    concepts = _concepts(features.tags)
    prototype_sounds, prototype_labels = prototypes.prototypes(features.sound, features.user_labels)
    columns = _inferable(tags, len(features.tag_priors.built_in), prototype_labels)
    landmarks, whitening = regression.landmarks(training.sound)
    wanted = np.hstack([_described(training, tags, concepts), _presence(tags[:, columns])])
    for run in blocks(len(wanted), 2 * wanted.shape[1]):
        wanted[run] -= _first_guess(training.rows(run), concepts, len(columns))
    *without_folds, correction = whitening @ regression.ridge_by_fold(
        regression.kernel(training.sound, landmarks) @ whitening,
        wanted,
        weights,
        training.artists % regression.FOLDS,
        penalty=_PENALTY,
    )
    richness = np.array([trust(tags).sum() / (len(weights) + 5)], np.float32)
    learned = _Learned(
        concepts=concepts.astype(_KEPT_AS),
        columns=columns.astype(np.float32),
        landmarks=landmarks,
        correction=correction.astype(_KEPT_AS),
        richness=richness,
        prototype_sounds=prototype_sounds,
        prototype_labels=prototype_labels,
        centre=np.zeros(1, np.float32),
        lift=np.ones(1, np.float32),
        **_group_arrays(*_group_means(features)),
    )
    return learned, without_folds


def _place_run(
    features: Features, learned: _Learned, without_folds: list[Floats], lent: Sparse
) -> Embedding:
    tags, analysed = trusted_tags(features), features.sound.any(axis=1, keepdims=True)
    concepts = learned.concepts.astype(np.float32)
    guess = _first_guess(features, concepts, len(learned.columns))
    kernel = regression.kernel(features.sound, learned.landmarks) * analysed
    # A tagged track is predicted without its artist's fold, so it never learns from itself.
    folds = np.where(row_sizes(tags) > 0, features.artists % regression.FOLDS, regression.FOLDS)
    folds = np.minimum(folds, len(without_folds))
    for fold, correction in enumerate([*without_folds, learned.correction.astype(np.float32)]):
        guess[folds == fold] += kernel[folds == fold] @ correction
    guessed, strengths = np.split(guess, [-len(learned.columns)], axis=1)
    sure = trust(tags)[:, None]
    blend = sure * _described(features, tags, concepts) + (1 - sure) * guessed
    sound = _SOUND_WEIGHT * (1.5 - learned.richness / 2) * (1 - _SOUND_FADE * sure) * features.sound
    vectors = np.hstack([blend, sound, _era(features.years)]) - learned.centre
    return Embedding(
        vectors * np.where(sure > 0, np.float32(1), analysed * learned.lift),
        tags,
        _inferred(features, strengths, learned, lent),
    )


def _described(features: Features, tags: Sparse, concepts: Floats) -> Floats:
    """Tags that are newer than the concepts count only among listeners."""
    t = unit_sparse(tags.sqrt())
    factors = by_vocabulary(features.tag_priors, features.tag_priors.factors, features.keys)
    return np.hstack([t @ factors, t[:, : len(concepts)] @ concepts])


def _first_guess(features: Features, concepts: Floats, inferable: int) -> Floats:
    """From the network alone: the description, then the strength of each inferable tag."""
    built_in = features.built_in.shape[1]
    strengths = np.pad(features.built_in, [(0, 0), (0, inferable - built_in)])
    return np.hstack([features.factors, 0.25 * features.built_in @ concepts[:built_in], strengths])


def _concepts(tags: Sparse) -> Floats:
    """LSA of the library's tags, so that those which the priors lack count too."""
    used = np.bincount(tags.indices, minlength=tags.shape[1])
    idf = np.sqrt(np.log((2 + np.count_nonzero(row_sizes(tags))) / (1 + used)), dtype=np.float32)
    idf = idf * (used > 0) / (np.average(idf, weights=used) if used.any() else 1)
    sample = tags[:: 1 + tags.shape[0] // _MOST_TRAINING_ROWS]
    basis = strongest_concepts(scipy.sparse.csr_array(unit_sparse(sample.sqrt()) * idf), _CONCEPTS)
    return np.asarray(_CONCEPT_WEIGHT * idf[:, None] * basis, np.float32)


def _inferable(tags: Sparse, built_in: int, prototype_labels: Floats) -> Ints:
    used = np.bincount(tags.indices, minlength=tags.shape[1]).astype(np.float32)
    commonest = top(used, _LEARNED_TAGS)
    taught = prototype_labels[:, 0].astype(np.int64)
    return np.unique(np.concatenate([np.arange(built_in), commonest[used[commonest] > 0], taught]))


def _presence(tags: Sparse) -> Floats:
    """The eighth root, so that a tag counts well even at a low weight."""
    return tags.sqrt().sqrt().sqrt().toarray()


def _inferred(features: Features, strengths: Floats, learned: _Learned, lent: Sparse) -> Sparse:
    columns, own = learned.columns.astype(np.int64), features.built_in
    built_in = pooled(features, *learned.group_means)
    strengths[:, : own.shape[1]] += built_in - own
    add_built_in(strengths, built_in, features, learned.richness)
    if lent.nnz:
        strengths += (1 - strengths) * lent[:, columns].toarray()
    prototypes.apply_prototypes(
        strengths, columns, features.sound, learned.prototype_sounds, learned.prototype_labels
    )
    return strongest_allowed(strengths, columns, features)


def _era(years: Ints) -> Floats:
    """A point on a circle, so that near years are alike; the centre for an unknown year."""
    angle = (2 * np.pi / _YEARS_AROUND * years.clip(1950, 2030)).astype(np.float32)
    era: Floats = np.column_stack([np.cos(angle), np.sin(angle)]) * (years > 0)[:, None]
    return _YEAR_WEIGHT * era
