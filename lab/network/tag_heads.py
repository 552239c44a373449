"""One classifier for each built-in tag: from people's labels if there are any, or else YAMNet's."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.columns import mean_of, musicnn_columns, yamnet_columns
from lab.network.labels import catalogue_labels, lastfm_labels, ruled_out
from lab.network.logistic import fit_logistic
from lab.network.measure_heads import MeasureHead, cross_validated
from lab.network.summary import EMBEDDING, SOUND, SUMMARY_SIZE, YAMNET, Linear
from lab.network.vocabulary import SUNG_TAGS, Candidate

_LEAST_AUC, _LEAST_AGREEMENT = 0.6, 0.85
_LEAST_AUC_IF_TAUGHT = 0.55  # musicnn learned the tag from far more labels than measure it here
_LEAST_POSITIVES, _FEW_POSITIVES = 8, 25
_USUAL_VOTES = 25  # a Last.fm chance is for an artist whom listeners have tagged this often
_PENALTY, _TEACHER_PENALTY = 2.5, 30.0
_TEACHERS_WEIGHT = 1.0  # expected, of all of a tag's teachers together
_YAMNET_SURE = 0.025  # YAMNet's mean chance for the middling clip that people call reggae
_YAMNET_TOP, _MOST_MODEL_LABELLED = 0.02, 0.06  # shares of the clips
_YAMNET_SLOPE = 1.5


@dataclass
class Training:
    clips: list[Clip]
    summaries: np.ndarray
    yamnet: np.ndarray  # the teacher's own mean chances, (clips, CLASSES)
    hetrec: Hetrec
    measures: dict[str, MeasureHead]


@dataclass
class TagHead:
    candidate: Candidate
    logit: Linear  # of the chance that Last.fm's listeners give the tag, or that YAMNet does
    held_out: np.ndarray  # each clip's logit, from the fold that never saw its artist
    auc: float
    positives: int
    origins: list[str]  # of the labels

    @property
    def model_labelled(self) -> bool:
        return self.origins == ["YAMNet"]

    @property
    def kept(self) -> bool:
        least = _LEAST_AGREEMENT if self.model_labelled else _LEAST_AUC
        if len(musicnn_columns([self.candidate.name])) and not self.model_labelled:
            least = _LEAST_AUC_IF_TAUGHT
        return self.auc >= least and self.positives >= _LEAST_POSITIVES


def fit_tag(candidate: Candidate, training: Training) -> TagHead:
    if candidate.name in (*SUNG_TAGS, "instrumental"):
        return _from_voice(candidate, training)
    given = {
        "Last.fm": lastfm_labels(candidate, training.clips, training.hetrec),
        "catalogues": catalogue_labels(candidate, training.clips),
    }
    few = np.nansum(list(given.values())) < _FEW_POSITIVES
    # An artist's tags say little of the instruments in one clip, or of whether it is from a film.
    per_track = candidate.kind == "instrument" or candidate.name == "soundtrack"
    if candidate.yamnet and (per_track or (few and not candidate.musicnn)):
        return _from_yamnet(candidate, training)
    return _from_people(candidate, training, given)


def _from_voice(candidate: Candidate, training: Training) -> TagHead:
    """The network multiplies the strengths of SUNG_TAGS by the chance of vocals."""
    name, sign, origin = {
        "female vocalists": ("female", 1, "Last.fm"),
        "male vocalists": ("female", -1, "Last.fm"),
        "instrumental": ("vocals", -1, "catalogues"),
    }[candidate.name]
    head = training.measures[name]
    signed = Linear(sign * head.logit.weights, sign * head.logit.bias)
    positives = int((sign * (2 * head.labels - 1) > 0).sum())
    return TagHead(candidate, signed, sign * head.held_out, head.auc, positives, [origin])


def _from_yamnet(candidate: Candidate, training: Training) -> TagHead:
    """Its AUC is for the teacher's top 2% of the clips that the branch never trained on."""
    columns = yamnet_columns(candidate.yamnet)
    taught = training.yamnet[:, columns - YAMNET[0]].mean(axis=1)
    positives = min(int((taught > _YAMNET_SURE).sum()), int(_MOST_MODEL_LABELLED * len(taught)))
    # The branch understates the peaks, so its threshold is set to pass as many clips as YAMNet's.
    weights = _YAMNET_SLOPE * mean_of(columns)
    head = Linear(weights, -np.sort(training.summaries @ weights)[-1 - positives])
    own, unseen = head(training.summaries), np.array([clip.held_out for clip in training.clips])
    auc = roc_auc_score(taught[unseen] > np.quantile(taught[unseen], 1 - _YAMNET_TOP), own[unseen])
    return TagHead(candidate, head, own, auc, positives, ["YAMNet"])


def _from_people(candidate: Candidate, training: Training, given: dict[str, np.ndarray]) -> TagHead:
    clips, summaries = training.clips, training.summaries
    of_lastfm, of_catalogue = (np.flatnonzero(~np.isnan(labels)) for labels in given.values())
    lacking = ruled_out(candidate, clips)
    rows = np.r_[of_lastfm, of_catalogue, lacking]
    labels = np.r_[given["Last.fm"][of_lastfm], given["catalogues"][of_catalogue], 0 * lacking]
    # Each source has its own habits, and a much-tagged artist has more of every tag.
    sources = np.full(len(rows), "Last.fm", object)
    sources[len(of_lastfm) :][: len(of_catalogue)] = [clips[row].source for row in of_catalogue]
    votes = [sum(training.hetrec.votes[clips[row].hetrec_id].values()) for row in of_lastfm]
    fame = np.pad(np.log(np.divide(votes, _USUAL_VOTES)), (0, len(rows) - len(votes)))
    habits = [np.ones(len(rows)), fame, *(sources == one for one in set(sources) - {"Last.fm"})]
    select, prior, penalties = _inputs(candidate, training)
    centre = summaries.mean(axis=0)
    design = np.column_stack([(summaries[rows] - centre) @ select, *habits])
    prior = np.r_[prior, -3, 0.8, np.zeros(len(habits) - 2)]
    penalties = np.r_[penalties, 0.1, 5, np.full(len(habits) - 2, 0.3)]

    def fit(chosen: np.ndarray) -> Linear:
        found = fit_logistic(design[chosen[rows]], labels[chosen[rows]], prior, penalties)
        weights = select @ found[: select.shape[1]]
        return Linear(weights, found[select.shape[1]] - centre @ weights)

    head, held_out = cross_validated(fit, summaries, clips)
    own = slice(len(rows) - len(lacking))
    auc = _auc_within_sources(labels[own], expit(held_out[rows[own]]), sources[own])
    origins = [name for name, own in given.items() if np.nansum(own)]
    return TagHead(candidate, head, held_out, auc, int(labels.sum()), origins)


def _inputs(candidate: Candidate, training: Training) -> tuple[np.ndarray, ...]:
    """A head's inputs as columns of weights on a summary, and each one's prior and penalty.

    The teachers saw far more labels than these, so their logits for the tag start with a say.
    """
    groups = musicnn_columns([candidate.name, *candidate.musicnn]), yamnet_columns(candidate.yamnet)
    teachers = [mean_of(columns) for columns in groups if len(columns)]
    names = ("energy", "valence") if candidate.kind == "mood" else ()
    measures = [training.measures[name].logit.weights for name in names]
    plain = np.eye(SUMMARY_SIZE)[np.r_[SOUND, EMBEDDING]]
    counts = len(teachers), len(measures), len(plain)
    return (
        np.column_stack([*teachers, *measures, *plain]),
        np.repeat([_TEACHERS_WEIGHT / max(1, len(teachers)), 0, 0], counts),
        np.repeat([_TEACHER_PENALTY, 10, _PENALTY], counts),
    )


def _auc_within_sources(labels: np.ndarray, strengths: np.ndarray, sources: np.ndarray) -> float:
    """So that telling one collection from another earns nothing."""
    parts = [sources == source for source in np.unique(sources)]
    parts = [part for part in parts if 0 < labels[part].sum() < part.sum()]
    aucs = [roc_auc_score(labels[part], strengths[part]) for part in parts]
    return float(np.average(aucs, weights=[labels[part].sum() for part in parts])) if aucs else 0.5
