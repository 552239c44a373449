"""From a track's summary to what musrec stores: sound, listener factors, tags and measures."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit
from torch import nn
from torch.nn import functional

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.factors import Factorisation, factor_targets, ridge
from lab.network.logistic import with_bias
from lab.network.measure_heads import MeasureHead, fit_female, fit_rating, fit_vocals
from lab.network.summary import EMBEDDING, SOUND, SUMMARY_SIZE, Linear, Summariser
from lab.network.tag_heads import TagHead, Training, fit_tag
from lab.network.tag_priors import learn_tag_factors, tagged_artists
from lab.network.vocabulary import CANDIDATES, SUNG_TAGS
from musrec_desktop.audio.config import NETWORK_MEASURES, SOUND_SIZE
from musrec_desktop.recommend.linear_algebra import unit

_FACTOR_PENALTY = 3.0
_GIVEN = {"female vocalists": 0.7, "male vocalists": 0.2, "instrumental": 0.4}
_GIVEN_IF_MODEL_LABELLED = 0.1
# A voice's stored chance is a product with that of singing. Divided by this, its logit is all but
# its logarithm, so the two genders' difference gives back the head's own logit.
_LOGARITHMIC_SCALE = 100


@dataclass
class Heads:
    tags: list[TagHead]  # every candidate, kept or not
    measures: dict[str, MeasureHead]
    factors: list[Linear]
    tag_priors: dict[str, np.ndarray]  # for resources/tag_priors.npz


class Network(nn.Module):
    """The network that ships: a track's snippets in, four vectors out."""

    def __init__(self, summariser: Summariser, heads: Heads) -> None:
        super().__init__()
        kept = [head for head in heads.tags if head.kept]
        self.summariser = summariser
        self.to_factors = _layer(heads.factors)
        self.to_tags = _layer([head.logit for head in kept])
        self.to_measures = _layer([heads.measures[name].logit for name in NETWORK_MEASURES])
        self.tag_factors = torch.tensor(heads.tag_priors["factors"][: len(kept)])
        self.given = torch.tensor(_given(kept))
        self.sung = torch.tensor([head.candidate.name in SUNG_TAGS for head in kept]).float()

    def forward(self, mel: torch.Tensor) -> tuple[torch.Tensor, ...]:
        summary = self.summariser(mel)
        measures = self.to_measures(summary).sigmoid()
        unsung = 1 - measures[NETWORK_MEASURES.index("vocals")]
        tags = self.to_tags(summary).sigmoid() * self.given * (1 - self.sung * unsung)
        # Two guesses, one straight from the sound and one by way of the tags, beat either.
        suggested = functional.normalize(tags, dim=0) @ self.tag_factors
        factors = (self.to_factors(summary) + suggested) / 2
        return summary[:SOUND_SIZE], factors, tags, 100 * measures


def fit_heads(
    clips: list[Clip],
    summaries: np.ndarray,
    yamnet: np.ndarray,
    hetrec: Hetrec,
    factorisation: Factorisation,
) -> Heads:
    """`summaries` and `yamnet`, the teacher's mean chances, have a row for each clip."""
    measures = {
        "energy": fit_rating(summaries, clips, "arousal"),
        "valence": fit_rating(summaries, clips, "valence"),
        "vocals": fit_vocals(summaries, clips),
        "female": fit_female(summaries, clips, hetrec),
    }
    training = Training(clips, summaries, yamnet, hetrec, measures)
    tags = [fit_tag(candidate, training) for candidate in CANDIDATES]
    kept = [head for head in tags if head.kept]
    artists = tagged_artists(hetrec, factorisation)
    chances = expit(np.column_stack([head.held_out for head in kept]))
    chances[:, [head.candidate.name in SUNG_TAGS for head in kept]] *= expit(
        measures["vocals"].held_out[:, None]
    )
    chances *= _given(kept)
    built_in = [head.candidate.key for head in kept]
    keys, factors = learn_tag_factors(hetrec, factorisation, artists, built_in)
    columns = np.r_[SOUND, EMBEDDING]
    sound, inputs = with_bias(summaries[:, SOUND]), with_bias(summaries[:, columns])
    rows, wanted, weights = factor_targets(clips, hetrec, factorisation, keys, factors)
    to_factors = ridge(inputs[rows], wanted, weights, penalty=_FACTOR_PENALTY)
    predicted = (inputs @ to_factors + unit(chances) @ factors[: len(kept)]) / 2
    outputs = np.hstack([predicted, logit(chances.clip(1e-4, 0.999))])
    sung = [head.candidate.name in SUNG_TAGS for head in kept]
    tag_priors = {
        "keys": np.array(keys),
        "built_in": np.array([head.candidate.name for head in kept]),
        "factors": factors,
        "stored_scales": np.where(sung, np.float32(_LOGARITHMIC_SCALE), _given(kept)),
        "from_sound": ridge(sound, outputs, np.ones(len(clips)), penalty=0.1).astype(np.float32),
    }
    linear = [Linear(np.bincount(columns, own[:-1], SUMMARY_SIZE), own[-1]) for own in to_factors.T]
    return Heads(tags, measures, linear, tag_priors)


def _given(heads: list[TagHead]) -> np.ndarray:
    """For each tag, how often Last.fm's listeners give it where it is true."""
    usual = [_GIVEN_IF_MODEL_LABELLED if head.model_labelled else 1 for head in heads]
    return np.array(list(map(_GIVEN.get, (head.candidate.name for head in heads), usual)), "f4")


def _layer(heads: list[Linear]) -> nn.Linear:
    layer = nn.Linear(SUMMARY_SIZE, len(heads))
    layer.weight.data = torch.tensor(np.stack([head.weights for head in heads])).float()
    layer.bias.data = torch.tensor([head.bias for head in heads]).float()
    return layer
