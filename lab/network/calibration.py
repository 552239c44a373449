"""Turning heads, which lean to what was common in training, into strengths that do not."""

import numpy as np
from scipy.special import expit, logit

from lab.hetrec import Hetrec
from lab.network.tag_heads import TagHead
from musrec_desktop.recommend.features import Calibration

# The share of tracks that a tag is taken to describe, before any is analysed.
_BROAD_GENRE, _SPECIFIC_GENRE, _MOOD, _OTHER = 0.32, 0.017, 0.21, 0.03
_POPULARITY_POWER = 0.2  # of a tag's share of HetRec's artists, by which its prior varies
_SLOPE = 1.1  # people leave out many tags that fit, which flattens the heads
_SUREST_GUESS = 0.55  # for moods, on which people differ
_SUREST_IF_MODEL_LABELLED = 0.6
_SUREST = {"female vocalists": 0.75, "male vocalists": 0.45, "instrumental": 0.75}
# How often Last.fm's listeners give these tags where they are true.
_GIVEN = {"female vocalists": 0.7, "male vocalists": 0.2, "instrumental": 0.4}
_GIVEN_IF_MODEL_LABELLED = 0.1


def calibrate(heads: list[TagHead], hetrec: Hetrec, artists: list[str]) -> Calibration:
    """`artists` are those of HetRec that may be learned from."""
    tags = hetrec.tag_matrix(artists, [head.candidate.key for head in heads])
    popularity = ((tags >= 0.3).sum(axis=0) + 3) ** _POPULARITY_POWER
    priors = np.array([_prior(head) for head in heads])
    levels = priors.copy()
    for level in (_BROAD_GENRE, _SPECIFIC_GENRE, _MOOD):
        own = levels == level
        priors[own] *= popularity[own] / popularity[own].mean()
    rows = [
        (*_row(head, prior), head.candidate.broad and not head.model_labelled)
        for head, prior in zip(heads, priors, strict=True)
    ]
    return Calibration(*np.array(rows, np.float32).T)


def _prior(head: TagHead) -> float:
    if head.candidate.kind == "genre":
        return _BROAD_GENRE if head.candidate.broad else _SPECIFIC_GENRE
    return _MOOD if head.candidate.kind == "mood" else _OTHER


def _row(head: TagHead, prior: float) -> tuple[float, float, float, float]:
    """Given, slope, shift and ceiling."""
    name, kind = head.candidate.name, head.candidate.kind
    if name in _GIVEN:
        return _GIVEN[name], 1, 0, _SUREST[name]
    if head.model_labelled:
        return _GIVEN_IF_MODEL_LABELLED, 1, 0, _SUREST_IF_MODEL_LABELLED
    if kind == "era":
        return 1, 1, 0, 0  # the sound says too little of the decade to go beyond Last.fm's habits
    # Bayes' rule: the odds in training are divided out, and the prior's put in their place.
    shift = logit(prior) - _SLOPE * logit(expit(head.held_out).mean())
    return 1, _SLOPE, shift, 1 if kind == "genre" else _SUREST_GUESS
