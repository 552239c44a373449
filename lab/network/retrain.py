"""Fit the heads that read a track's stored results: python -m lab.network.retrain DATA

The network's own heads saw every training clip, so their outputs cannot be cross-validated.
These heads are fitted to the summary that lies behind those outputs, as far as the stored results
give it back, and are calibrated on artists that they have not seen.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from lab.corpus import read_clips
from lab.hetrec import Hetrec
from lab.network import shipped
from lab.network.factors import factor_targets, factorise, ridge
from lab.network.guide_labels import FOLDS, GuideLabels, listeners_odds, without_artists
from lab.network.labels import catalogue_labels, lastfm_labels, ruled_out
from lab.network.logistic import fit_logistic, with_bias
from lab.network.tag_priors import indicators, tagged_artists
from lab.network.vocabulary import CANDIDATES, SUNG_TAGS, Candidate
from lab.options import data_folder, work_folder
from lab.report import table
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.models.tag_trust import by_vocabulary
from musrec_desktop.recommend.network_results import (
    built_in_vocabulary,
    head_inputs,
    tag_chances,
    tag_priors,
)

_COMPONENTS = 150  # of the summary's embeddings
_PENALTY = 1.0
_TEACHER_PENALTY = 30.0
_GUIDE_LABEL_WEIGHT = 4.0  # against a catalogue's or Last.fm's, which leave out more that fits
_LEAST_ARTISTS = 12  # with a tag that only YAMNet taught, for it to be learned afresh
_SUREST_IF_UNCHECKED = 0.55
_SLOPE_PENALTY = 30.0
_LISTED = 0.35  # a lesser chance in the guide is only a hint from the similar artists
_STRAY_MARGIN = 2.5  # times the median chance where the guide does not list the tag
_NO_STRAY_LIMIT, _HIGHEST_STRAY_LIMIT = 1e-6, 0.6
_USUAL_VOTES = 25
_FACTOR_PENALTY = 3.0
_GUIDE_FACTOR_WEIGHT = 0.5


class Head(NamedTuple):
    weights: np.ndarray  # on a summary, and last the bias
    held_out: np.ndarray  # each clip's logit, from the fold that never saw its artist
    labels: np.ndarray  # each clip's, from 0 to 1, or NaN; all NaN if the head is the network's
    ceiling: float = 1.0
    stray_limit: float = _NO_STRAY_LIMIT


class Labels(NamedTuple):
    """Each clip may have several labels, from different sources."""

    rows: np.ndarray
    values: np.ndarray
    weights: np.ndarray
    habits: np.ndarray  # inputs that describe the source, which the finished head drops


@dataclass
class Retrained:
    arrays: dict[str, np.ndarray]  # for resources/heads.npz
    held_out: dict[str, np.ndarray]  # each clip's `factors` and `built_in`, without its artist
    report: str


@click.command()
@data_folder
@work_folder
def main(data: Path, work: Path) -> None:
    """Of DATA's check/, only the artists' ids are read, so that they can be left out."""
    retrained = Retraining(data, work).run()
    np.savez_compressed(RESOURCES / "heads.npz", **retrained.arrays)
    print(retrained.report)


class Retraining:
    def __init__(self, data: Path, work: Path) -> None:
        self.hetrec = Hetrec(data / "hetrec")
        self.unseen = {clip.hetrec_id for clip in read_clips(data / "check")}
        clips = read_clips(data / "train") + read_clips(data / "gtzan")
        self.clips = without_artists(clips, self.hetrec, self.unseen)
        self.guide = GuideLabels(self.clips, self.hetrec, self.unseen)
        self.library_weights = self.guide.library_weights()
        self.votes = np.array([self.hetrec.votes[clip.hetrec_id].total() for clip in self.clips])
        self.analyses = shipped.analyses(self.clips, work)
        stored = np.stack([one.results["network"] for one in self.analyses]).astype(np.float16)
        inputs = with_bias(head_inputs(stored.astype(np.float32)))
        summaries = with_bias(np.stack([one.vectors["summary"] for one in self.analyses]))
        self.to_summary = ridge(inputs, summaries, np.ones(len(inputs)), penalty=0.3)
        self.to_summary[:, -1] = np.eye(inputs.shape[1])[-1]
        self.summaries = inputs @ self.to_summary
        embeddings = self.summaries[:, shipped.EMBEDDINGS]
        directions = np.linalg.svd(embeddings - embeddings.mean(axis=0), full_matrices=False).Vh
        self.components = np.eye(summaries.shape[1])[:, shipped.EMBEDDINGS] @ directions.T
        self.components = self._centred(self.components[:, :_COMPONENTS])
        self.network_tags = np.vstack(shipped.head_layer("to_tags"))
        self.network_measures = np.vstack(shipped.head_layer("to_measures"))

    def run(self) -> Retrained:
        priors, candidates = tag_priors(), {one.key: one for one in CANDIDATES}
        keys = list(built_in_vocabulary())
        heads = [self._tag_head(candidates[key], column) for column, key in enumerate(keys)]
        ceilings = np.array([head.ceiling for head in heads], np.float32)
        limits = np.array([head.stray_limit for head in heads], np.float32)
        chances = tag_chances(np.column_stack([head.held_out for head in heads]), ceilings, limits)
        factorisation = factorise(self.hetrec, without=self.unseen)
        to_factors, factors = self._factor_head(factorisation)
        weights = self.to_summary @ np.column_stack([to_factors, *(h.weights for h in heads)])
        # Not hearing what nobody has checked is too weak a reason to doubt a known tag.
        usual = np.average(chances, axis=0, weights=self.library_weights) * (ceilings == 1)
        tags = self.hetrec.tag_matrix(tagged_artists(self.hetrec, factorisation), priors.keys)
        arrays = {
            "weights": weights[:-1],
            "biases": weights[-1],
            "ceilings": ceilings,
            "stray_limits": limits,
            "typical": np.array(list(map(_typical, chances.T, self.guide.chances.T))),
            "guide_odds": listeners_odds(self.hetrec, self.unseen, priors.keys),
            "indicators": indicators(tags, usual),
        }
        return Retrained(
            {name: array.astype(np.float32) for name, array in arrays.items()},
            {"factors": factors.astype(np.float32), "built_in": chances.astype(np.float32)},
            _report([candidates[key] for key in keys], heads),
        )

    def _tag_head(self, candidate: Candidate, column: int) -> Head:
        network = self.network_tags[:, column]
        if candidate.name in SUNG_TAGS:
            return self._gender_head(candidate, network)
        listed = self.guide.chances[:, column]
        artists = {self.guide.artists[row] for row in np.flatnonzero(listed > _LISTED)}
        taught = not network[shipped.EMBEDDINGS].any()  # by YAMNet alone
        if candidate.name == "instrumental":  # it must agree with the measure `vocals`
            return Head(network, self.summaries @ network, listed * np.nan)
        if taught and (candidate.kind != "genre" or len(artists) < _LEAST_ARTISTS):
            return Head(network, self.summaries @ network, listed * np.nan, _SUREST_IF_UNCHECKED)
        if candidate.kind == "mood":
            # Editors label each clip's mood, and the guide only an artist's usual one.
            fit = self._fitted(self._labels(candidate, listed), self.network_measures[:, :2], 0)
            return _calibrated(*fit, catalogue_labels(candidate, self.clips), self.guide.weights)
        agreement = self.guide.agreement[:, column]
        fit = self._fitted(self._labels(candidate, agreement), _teachers(network), 1)
        head = _calibrated(*fit, agreement, self.library_weights)
        strays = np.median(expit(head.held_out[listed <= _LISTED]))
        return head._replace(stray_limit=min(_STRAY_MARGIN * strays, _HIGHEST_STRAY_LIMIT))

    def _gender_head(self, candidate: Candidate, network: np.ndarray) -> Head:
        """From the artists who have only a female voice or only a male one."""
        column = list(built_in_vocabulary().values()).index
        own, other = sorted(SUNG_TAGS, key=candidate.name.__ne__)
        has, lacks = (self.guide.chances[:, column(name)] > 0 for name in (own, other))
        sung = self.summaries @ self.network_tags[:, column("instrumental")] < 0
        rows = np.flatnonzero((has != lacks) & sung)
        labels = Labels(rows, has[rows], self.guide.weights[rows], np.zeros((len(rows), 0)))
        truth = np.where((has != lacks) & sung, has, np.nan)
        return _calibrated(*self._fitted(labels, network[:, None], 1), truth, self.library_weights)

    def _labels(self, candidate: Candidate, from_guide: np.ndarray) -> Labels:
        """Each source has its own habits, and a much-tagged artist has more of every tag."""
        clips = self.clips
        lacking = np.where(np.isin(np.arange(len(clips)), ruled_out(candidate, clips)), 0, np.nan)
        catalogue = catalogue_labels(candidate, clips)
        sources = np.array([clip.source for clip in clips])
        given = np.stack(
            [
                lastfm_labels(candidate, clips, self.hetrec),
                from_guide,
                lacking,
                *(np.where(sources == source, catalogue, np.nan) for source in np.unique(sources)),
            ]
        )
        origins, rows = np.nonzero(~np.isnan(given))
        fame = (origins == 0) * np.log(np.maximum(self.votes[rows], 1) / _USUAL_VOTES)
        habits = np.column_stack([fame, np.eye(len(given))[origins][:, [0, *range(3, len(given))]]])
        weights = self.guide.weights[rows] * np.where(origins == 1, _GUIDE_LABEL_WEIGHT, 1)
        return Labels(rows, given[origins, rows], weights, habits)

    def _fitted(
        self, labels: Labels, teachers: np.ndarray, prior: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """A logistic head's weights and held-out logits.

        The teachers saw far more labels than these, so their logits start with `prior` in all.
        """
        select = np.column_stack(
            [self._centred(teachers), self.components, np.eye(len(teachers))[-1]]
        )
        inputs, counts = self.summaries @ select, (teachers.shape[1], _COMPONENTS)
        design = np.hstack([inputs[labels.rows], labels.habits])
        priors = np.zeros(design.shape[1])
        priors[: counts[0]] = prior / max(1, counts[0])
        penalties = np.r_[np.repeat([_TEACHER_PENALTY, _PENALTY], counts), 0.01]
        penalties = np.pad(penalties, (0, labels.habits.shape[1]), constant_values=0.3)
        priors[inputs.shape[1] - 1] = np.log(labels.values.mean() + 1e-3)

        def fit(chosen: np.ndarray) -> np.ndarray:
            used = chosen[labels.rows]
            found = fit_logistic(
                design[used], labels.values[used], priors, penalties, labels.weights[used]
            )
            return select @ found[: select.shape[1]]

        return self._cross_validated(fit)

    def _factor_head(self, factorisation) -> tuple[np.ndarray, np.ndarray]:
        """Ridge regression to the artists' listener factors, or to those that the guide implies."""
        priors, vocabulary = tag_priors(), built_in_vocabulary()
        rows, wanted, trust = factor_targets(
            self.clips, self.hetrec, factorisation, priors.keys, priors.factors
        )
        known = np.flatnonzero(self.guide.known)
        guide, entries = guide_entries([(self.guide.artists[row],) for row in known], vocabulary)
        implied = guide.profiles[entries] @ by_vocabulary(priors, priors.factors, list(vocabulary))
        rows, wanted = np.r_[rows, known], np.vstack([wanted, implied])
        trust = np.r_[trust, np.full(len(known), _GUIDE_FACTOR_WEIGHT)] * self.guide.weights[rows]
        select = np.column_stack([self.components, 10 * np.eye(len(self.components))[-1]])
        inputs = (self.summaries @ select)[rows]
        return self._cross_validated(
            lambda chosen: (
                select @ ridge(inputs, wanted, trust * chosen[rows], penalty=_FACTOR_PENALTY)
            )
        )

    def _cross_validated(self, fit) -> tuple[np.ndarray, np.ndarray]:
        """`fit` takes a flag for each clip. Gives the fit to all, and the held-out outputs."""
        weights, folds = fit(np.ones(len(self.clips), bool)), self.guide.folds
        held_out = self.summaries @ weights
        for fold in range(FOLDS):
            held_out[folds == fold] = self.summaries[folds == fold] @ fit(folds != fold)
        return weights, held_out

    def _centred(self, weights: np.ndarray) -> np.ndarray:
        """Columns of weights on a summary, with biases that make their outputs' means 0."""
        return np.vstack([weights[:-1], -self.summaries[:, :-1].mean(axis=0) @ weights[:-1]])


def _teachers(network: np.ndarray) -> np.ndarray:
    """For each teacher that the network's own head heeds, weights that average those logits."""
    heeded = np.zeros((len(network), 2))
    for teacher, columns in enumerate([shipped.MUSICNN, shipped.YAMNET]):
        heeded[:-1][columns, teacher] = network[:-1][columns] != 0
    heeded = heeded[:, heeded.any(axis=0)]
    return heeded / heeded.sum(axis=0)


def _calibrated(
    weights: np.ndarray, held_out: np.ndarray, truth: np.ndarray, row_weights: np.ndarray
) -> Head:
    """Platt's scaling, so that the held-out chances come true as often as they say."""
    rows, centre = ~np.isnan(truth), held_out.mean()
    slope, shift = fit_logistic(
        with_bias(held_out[rows] - centre),
        truth[rows],
        np.array([1, centre]),
        np.array([_SLOPE_PENALTY, 0.01]),
        row_weights[rows],
    )
    bias = np.eye(len(weights))[-1] * (shift - slope * centre)
    return Head(slope * weights + bias, slope * (held_out - centre) + shift, truth)


def _typical(chances: np.ndarray, listed: np.ndarray) -> float:
    """The median chance where the guide lists the tag; 0 if it seldom does."""
    return (
        float(np.median(chances[listed > _LISTED]))
        if (listed > _LISTED).sum() >= _LEAST_ARTISTS
        else 0.0
    )


def _report(candidates: list[Candidate], heads: list[Head]) -> str:
    """A table of each tag's held-out AUC, with its count of positive labels."""
    kinds: dict[str, list[tuple[float, str]]] = {}
    for candidate, head in zip(candidates, heads, strict=True):
        rows = ~np.isnan(head.labels)
        if (positive := head.labels[rows] >= 0.5).any():
            auc = roc_auc_score(positive, head.held_out[rows])
            text = f"{candidate.name} {auc:.2f} ({positive.sum()})"
            kinds.setdefault(candidate.kind, []).append((-auc, text))
        else:
            kinds.setdefault("not measured", []).append((0, candidate.name))
    rows = [[kind, ", ".join(text for _, text in sorted(tags))] for kind, tags in kinds.items()]
    return table(["Kind", "AUC (positive labels)"], rows)


if __name__ == "__main__":
    main()
