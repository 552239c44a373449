"""From a track's summary to what musrec stores: sound, listener factors, tags and measures."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit
from torch import nn
from torch.nn import functional

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.calibration import calibrate
from lab.network.factors import Factorisation, ridge, with_bias
from lab.network.measure_heads import MeasureHead, fit_female, fit_rating, fit_vocals
from lab.network.summary import EMBEDDING, SOUND, SUMMARY_SIZE, Linear, Summariser
from lab.network.tag_heads import TagHead, Training, fit_tag
from lab.network.tag_priors import learn_tag_priors, tagged_artists
from lab.network.vocabulary import CANDIDATES, SUNG_TAGS
from musrec_desktop.audio.config import NETWORK_MEASURES, SOUND_SIZE
from musrec_desktop.recommend.features import TagPriors
from musrec_desktop.recommend.linear_algebra import unit

_FACTOR_PENALTY = 3.0


@dataclass
class Heads:
    tags: list[TagHead]  # every candidate, kept or not
    measures: dict[str, MeasureHead]
    factors: list[Linear]
    tag_priors: TagPriors


class Network(nn.Module):
    """The network that ships: a track's snippets in, four vectors out."""

    def __init__(self, summariser: Summariser, heads: Heads) -> None:
        super().__init__()
        kept = [head for head in heads.tags if head.kept]
        self.summariser = summariser
        self.to_factors = _layer(heads.factors)
        self.to_tags = _layer([head.logit for head in kept])
        self.to_measures = _layer([heads.measures[name].logit for name in NETWORK_MEASURES])
        self.tag_factors = torch.tensor(heads.tag_priors.factors[: len(kept)])
        self.given = torch.tensor(heads.tag_priors.calibration.given)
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
    calibration = calibrate(kept, hetrec, artists)
    chances = expit(np.column_stack([head.held_out for head in kept]))
    chances[:, [head.candidate.name in SUNG_TAGS for head in kept]] *= expit(
        measures["vocals"].held_out[:, None]
    )
    chances *= calibration.given
    # Not hearing what only YAMNet taught is too weak a reason to doubt a known tag.
    usual = chances.mean(axis=0) * [not head.model_labelled for head in kept]
    keys, factors, indicators = learn_tag_priors(
        hetrec, factorisation, artists, [head.candidate.key for head in kept], usual
    )
    columns = np.r_[SOUND, EMBEDDING]
    sound, inputs = with_bias(summaries[:, SOUND]), with_bias(summaries[:, columns])
    rows, wanted, weights = _factor_targets(clips, hetrec, factorisation, keys, factors)
    to_factors = ridge(inputs[rows], wanted, weights, penalty=_FACTOR_PENALTY)
    predicted = (inputs @ to_factors + unit(chances) @ factors[: len(kept)]) / 2
    outputs = np.hstack([predicted, logit(chances.clip(1e-4, 0.999))])
    tag_priors = TagPriors(
        keys=keys,
        built_in=[head.candidate.name for head in kept],
        factors=factors,
        indicators=indicators,
        calibration=calibration,
        from_sound=ridge(sound, outputs, np.ones(len(clips)), penalty=0.1).astype(np.float32),
    )
    linear = [Linear(np.bincount(columns, own[:-1], SUMMARY_SIZE), own[-1]) for own in to_factors.T]
    return Heads(tags, measures, linear, tag_priors)


def _factor_targets(
    clips: list[Clip],
    hetrec: Hetrec,
    factorisation: Factorisation,
    keys: list[str],
    tag_factors: np.ndarray,
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Clips of HetRec's artists, their factors' directions, and how sure each is.

    Most have a listener or two, so their factors are steadied with those that their tags suggest.
    """
    rows = [row for row, clip in enumerate(clips) if clip.hetrec_id in factorisation.row]
    artists = [clips[row].hetrec_id for row in rows]
    listeners = np.array([hetrec.listeners[artist] for artist in artists])
    votes = np.array([sum(hetrec.votes.get(artist, {}).values()) for artist in artists])
    own = unit(factorisation.items[[factorisation.row[artist] for artist in artists]])
    suggested = unit(np.sqrt(hetrec.tag_matrix(artists, keys))) @ tag_factors
    share = (listeners / (listeners + 3))[:, None]
    return rows, share * own + (1 - share) * suggested, np.minimum(1, (listeners + votes / 3) / 12)


def _layer(heads: list[Linear]) -> nn.Linear:
    layer = nn.Linear(SUMMARY_SIZE, len(heads))
    layer.weight.data = torch.tensor(np.stack([head.weights for head in heads])).float()
    layer.bias.data = torch.tensor([head.bias for head in heads]).float()
    return layer
