"""One calibrated classifier for each built-in tag, on the student's description of a track."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network import teacher
from lab.network.labels import CANDIDATES, Candidate, catalogue_labels, lastfm_labels
from lab.network.student import TEACHER_TAGS
from musrec_desktop.tags.normalising import tag_name

FOLDS = 5
LEAST_AUC, LEAST_POSITIVES = 0.65, 8
_USUAL_VOTES = 25  # strengths are for an artist whom listeners have tagged this often
_INVERSE_PENALTY, _TEACHERS_SHARE = 2.0, 0.5


@dataclass
class Head:
    """strength = sigmoid(inputs @ weights + bias)."""

    name: str
    weights: np.ndarray
    bias: float
    auc: float  # cross-validated, by artist
    positives: int
    reference: str
    held_out: np.ndarray  # each clip's strength, from the fold that never saw its artist


def fit_heads(
    sound: np.ndarray,
    logits: np.ndarray,
    clips: list[Clip],
    hetrec: Hetrec,
    teacher_instruments: np.ndarray,
) -> list[Head]:
    """Every candidate with enough labels. A head's inputs are `sound` and then `logits`."""
    heads = (
        _instrument_head(candidate, sound, logits, teacher_instruments)
        if candidate.instrument
        else _learned_head(candidate, sound, logits, clips, hetrec)
        for candidate in CANDIDATES
    )
    return [head for head in heads if head]


def _instrument_head(candidate: Candidate, sound, logits, teacher_instruments) -> Head | None:
    """Nobody labelled these clips' instruments, so the reference is model-labelled."""
    column = teacher.tag_names("MTT").index(candidate.instrument)
    labels = expit(teacher_instruments[:, column]) > 0.25
    if labels.sum() < LEAST_POSITIVES:
        return None
    weights = np.zeros(sound.shape[1] + logits.shape[1])
    weights[sound.shape[1] + TEACHER_TAGS + column] = 1
    own = logits[:, TEACHER_TAGS + column]
    return Head(
        candidate.name,
        weights,
        0,
        roc_auc_score(labels, own),
        int(labels.sum()),
        "model-labelled",
        expit(own),
    )


def _learned_head(
    candidate: Candidate, sound, logits, clips: list[Clip], hetrec: Hetrec
) -> Head | None:
    lastfm, catalogue = lastfm_labels(candidate, clips, hetrec), catalogue_labels(candidate, clips)
    of_lastfm, of_catalogue = (np.flatnonzero(~np.isnan(labels)) for labels in (lastfm, catalogue))
    rows, labels = np.r_[of_lastfm, of_catalogue], np.r_[lastfm[of_lastfm], catalogue[of_catalogue]]
    if labels.sum() < LEAST_POSITIVES:
        return None
    # Each source has its own habits, and a much-tagged artist has more of every tag.
    sources = np.array(["Last.fm"] * len(of_lastfm) + [clips[row].source for row in of_catalogue])
    votes = np.array(
        [sum(hetrec.votes.get(clips[row].hetrec_id, {}).values()) or 1 for row in rows]
    )
    fame = np.where(sources == "Last.fm", np.log(votes / _USUAL_VOTES), 0)
    habits = np.column_stack(
        [*(sources == source for source in sorted(set(sources) - {"Last.fm"})), fame]
    )
    everything, same = np.column_stack([sound, logits]), _teachers_logit(candidate, sound.shape[1])
    select = np.column_stack([np.eye(len(same))[:, : sound.shape[1]], same / 2])
    design = np.column_stack([everything[rows] @ select, habits])
    folds = np.array([clip.fold(FOLDS) for clip in clips])

    def fit(wanted: np.ndarray) -> tuple[np.ndarray, float]:
        model = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cholesky")
        model.fit(design[wanted], labels[wanted])
        weights, bias = select @ model.coef_[0, : select.shape[1]], model.intercept_[0]
        # The teacher saw far more labels than these, so it keeps a say, at this base rate.
        share = _TEACHERS_SHARE * same.any()
        shift = (everything @ (weights - same)).mean() + bias
        return (1 - share) * weights + share * same, (1 - share) * bias + share * shift

    held_out = np.zeros(len(clips))
    for fold in range(FOLDS):
        weights, bias = fit(folds[rows] != fold)
        held_out[folds == fold] = expit(everything[folds == fold] @ weights + bias)
    given = [("Last.fm", lastfm), ("catalogues", catalogue)]
    reference = " and ".join(name for name, own in given if np.nansum(own))
    auc = _auc_within_sources(labels, held_out[rows], sources)
    return Head(
        candidate.name, *fit(np.ones(len(rows), bool)), auc, int(labels.sum()), reference, held_out
    )


def _teachers_logit(candidate: Candidate, sound_size: int) -> np.ndarray:
    """Weights on a head's inputs that average the teachers' logits for this same tag."""
    names, key = teacher.tag_names("MSD") + teacher.tag_names("MTT"), tag_name(candidate.name).key
    same = np.array([tag_name(name).key == key for name in names], float)
    same[TEACHER_TAGS:] *= not same[:TEACHER_TAGS].any()
    return np.r_[np.zeros(sound_size), same / max(1, same.sum())]


def _auc_within_sources(labels: np.ndarray, strengths: np.ndarray, sources: np.ndarray) -> float:
    """So that telling one collection from another earns nothing."""
    parts = [sources == source for source in np.unique(sources)]
    parts = [part for part in parts if 0 < labels[part].sum() < part.sum()]
    aucs = [roc_auc_score(labels[part], strengths[part]) for part in parts]
    return float(np.average(aucs, weights=[labels[part].sum() for part in parts]))
