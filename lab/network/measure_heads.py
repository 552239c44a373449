"""Heads for energy, valence and the voice. A measure is 100 times its logit's sigmoid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.columns import mean_of, musicnn_columns
from lab.network.factors import ridge
from lab.network.labels import lastfm_labels, sung_labels
from lab.network.logistic import fit_logistic
from lab.network.summary import EMBEDDING, MUSICNN, SOUND, SUMMARY_SIZE, YAMNET, Linear
from lab.network.vocabulary import SUNG_TAGS, Candidate

FOLDS = 5
_PENALTY, _LOGIT_SCALE = 40.0, 0.3
_EDITORS_WEIGHT = 15  # their clips are the only ones of well-known songs
_SPREAD = 1.5  # the logit's standard deviation, which spreads songs over the whole scale
_LOGIT_PENALTY = 30.0
_SONGS_MISSED = 0.0075
_FEMALE_SHARE = 0.3  # of songs
_FEMALE_TAGS = ("female vocalists", "female", "woman")
_MALE_TAGS = ("male vocalists", "male", "man")


@dataclass
class MeasureHead:
    logit: Linear
    held_out: np.ndarray  # each clip's logit, from the fold that never saw its artist
    auc: float
    labels: np.ndarray  # 1, 0 or NaN


def cross_validated(
    fit: Callable[[np.ndarray], Linear], summaries: np.ndarray, clips: list[Clip]
) -> tuple[Linear, np.ndarray]:
    """`fit` takes one flag a clip. Gives the fit to all, and each clip's value without its fold."""
    folds, held_out = np.array([clip.fold(FOLDS) for clip in clips]), np.zeros(len(clips))
    for fold in range(FOLDS):
        held_out[folds == fold] = fit(folds != fold)(summaries[folds == fold])
    return fit(np.ones(len(clips), bool)), held_out


def fit_rating(summaries: np.ndarray, clips: list[Clip], field: str) -> MeasureHead:
    """Ridge regression on "arousal" or "valence", with 50 between the editors' high and low."""
    given = np.array([getattr(clip, field) for clip in clips])
    sided = np.isin(given, ["high", "low"])
    rated = (given != "") & ~sided
    wanted = np.where(given == "high", 1.0, -1.0)
    ratings = given[rated].astype(float)
    wanted[rated] = (ratings - ratings.mean()) / ratings.std()
    scales = np.ones(SUMMARY_SIZE)
    scales[np.r_[MUSICNN, YAMNET]] = _LOGIT_SCALE
    centre = summaries.mean(axis=0)
    inputs = np.column_stack([(summaries - centre) * scales, 30 * sided, 30 * rated])

    def fit(rows: np.ndarray) -> Linear:
        trust = rows * (_EDITORS_WEIGHT * sided + rated)
        *weights, bias, _ = ridge(inputs, wanted, trust, penalty=_PENALTY)
        raw = Linear(weights * scales, 30 * bias - centre @ (weights * scales))
        stretch = _SPREAD / raw(summaries[sided]).std()
        return Linear(raw.weights * stretch, raw.bias * stretch)

    head, held_out = cross_validated(fit, summaries, clips)
    return _scored(head, held_out, np.where(sided, given == "high", np.nan))


def fit_vocals(summaries: np.ndarray, clips: list[Clip]) -> MeasureHead:
    """Calling a song instrumental is the worse mistake, so 50 is set by how often that happens."""
    labels = sung_labels(clips)
    head, held_out = _classifier(summaries, clips, labels, np.zeros(SUMMARY_SIZE))
    with_lyrics = np.array([clip.has_lyrics for clip in clips])
    threshold = np.quantile(held_out[with_lyrics], _SONGS_MISSED)
    return _scored(Linear(head.weights, head.bias - threshold), held_out - threshold, labels)


def fit_female(summaries: np.ndarray, clips: list[Clip], hetrec: Hetrec) -> MeasureHead:
    """Whether a voice is female, from the artists that listeners tag as only one or the other."""
    female, male = (lastfm_labels(Candidate(name), clips, hetrec) for name in SUNG_TAGS)
    labels = np.where(female + male == 1, female, np.nan)
    prior = mean_of(musicnn_columns(_FEMALE_TAGS)) - mean_of(musicnn_columns(_MALE_TAGS))
    head, held_out = _classifier(summaries, clips, labels, prior, stiffness=10)
    # Listeners remark on a female voice far more often than on a male one.
    shift = logit(_FEMALE_SHARE) - logit(np.nanmean(labels))
    return _scored(Linear(head.weights, head.bias + shift), held_out + shift, labels)


def _classifier(
    summaries: np.ndarray,
    clips: list[Clip],
    labels: np.ndarray,
    prior: np.ndarray,
    *,
    stiffness: float = 1,
) -> tuple[Linear, np.ndarray]:
    centre = summaries.mean(axis=0)
    inputs = np.column_stack([summaries - centre, np.ones(len(clips))])
    penalties = np.full(SUMMARY_SIZE, _LOGIT_PENALTY)
    penalties[np.r_[SOUND, EMBEDDING]] = 1
    penalties, prior = np.append(stiffness * penalties, 0.1), np.append(prior, 0)

    def fit(rows: np.ndarray) -> Linear:
        rows = rows & ~np.isnan(labels)
        found = fit_logistic(inputs[rows], labels[rows], prior, penalties)
        return Linear(found[:-1], found[-1] - centre @ found[:-1])

    return cross_validated(fit, summaries, clips)


def _scored(head: Linear, held_out: np.ndarray, labels: np.ndarray) -> MeasureHead:
    known = ~np.isnan(labels)
    auc = roc_auc_score(labels[known], held_out[known])
    return MeasureHead(head, held_out, auc, labels)
