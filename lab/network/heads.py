"""From the student's output to what musrec stores: a sound vector, tags and listener factors."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.examples import SNIPPET_FRAMES, Example
from lab.network.factors import Factorisation, ridge, with_bias
from lab.network.student import Student
from lab.network.tag_heads import LEAST_AUC, Head, fit_heads
from lab.network.tag_priors import learn_tag_priors
from musrec_desktop.audio.config import SOUND_SIZE
from musrec_desktop.recommend.features import TagPriors
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.tags.normalising import tag_name

FACTOR_PENALTY = 1.5
_WHITENING = 0.25


class Listener(nn.Module):
    """The network that ships: a track's snippets in, three vectors out."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        self.to_sound = self.to_tags = self.to_factors = nn.Identity()

    def summarise(self, mel: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The mean embedding, and the logits of the teachers' tags' mean probabilities."""
        embedding, *logits = self.student(mel)
        mean = torch.cat(logits, 1).sigmoid().mean(0).clamp(1e-5, 1 - 1e-5)
        return embedding.mean(0), (mean / (1 - mean)).log()

    def forward(self, mel: torch.Tensor) -> tuple[torch.Tensor, ...]:
        embedding, logits = self.summarise(mel)
        sound = functional.normalize(self.to_sound(embedding), dim=0)
        return sound, self.to_factors(sound), self.to_tags(torch.cat([sound, logits])).sigmoid()


@dataclass
class Fitted:
    listener: Listener
    tag_priors: TagPriors
    heads: list[Head]  # every candidate, kept or not
    sound: np.ndarray  # of each training clip


@torch.no_grad()
def fit_listener(
    student: Student,
    clips: list[Clip],
    examples: list[Example],
    hetrec: Hetrec,
    factorisation: Factorisation,
) -> Fitted:
    """`examples` are the clips, unaltered and in order."""
    listener = Listener(student).eval()
    summaries = [listener.summarise(_snippets(example)) for example in examples]
    embeddings, logits = (torch.stack(part).numpy() for part in zip(*summaries, strict=True))
    centre = embeddings.mean(axis=0)
    _, spread, axes = np.linalg.svd(embeddings - centre, full_matrices=False)
    projection = (axes.T / spread**_WHITENING)[:, :SOUND_SIZE]
    sound = unit((embeddings - centre) @ projection)
    heads = fit_heads(
        sound, logits, clips, hetrec, np.stack([example.instruments for example in examples])
    )
    kept = [head for head in heads if head.auc >= LEAST_AUC]
    names = {tag_name(head.name).key: tag_name(head.name).name for head in kept}
    tag_priors = learn_tag_priors(
        hetrec, factorisation, names, np.array([head.held_out.mean() for head in kept])
    )
    rows, wanted, weights = factor_targets(clips, hetrec, factorisation, tag_priors)
    to_factors = ridge(with_bias(sound[rows]), wanted, weights, penalty=FACTOR_PENALTY)
    listener.to_sound = _linear(projection, -centre @ projection)
    listener.to_tags = _linear(
        np.column_stack([head.weights for head in kept]), [head.bias for head in kept]
    )
    listener.to_factors = _linear(to_factors[:-1], to_factors[-1])
    return Fitted(listener, tag_priors, heads, sound)


def factor_targets(
    clips: list[Clip], hetrec: Hetrec, factorisation: Factorisation, tag_priors: TagPriors
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Clips of HetRec's artists, their factors' directions, and how sure each is.

    Most have a listener or two, so their factors are steadied with those that their tags suggest.
    """
    rows = [row for row, clip in enumerate(clips) if clip.hetrec_id in factorisation.row]
    artists = [clips[row].hetrec_id for row in rows]
    listeners = np.array([hetrec.listeners[artist] for artist in artists])
    votes = np.array([sum(hetrec.votes.get(artist, {}).values()) for artist in artists])
    own = unit(factorisation.items[[factorisation.row[artist] for artist in artists]])
    suggested = unit(np.sqrt(hetrec.tag_matrix(artists, tag_priors.keys))) @ tag_priors.factors
    share = (listeners / (listeners + 3))[:, None]
    return rows, share * own + (1 - share) * suggested, np.minimum(1, (listeners + votes / 3) / 12)


def _snippets(example: Example) -> torch.Tensor:
    view = example.views[0]
    starts = np.linspace(0, len(view) - SNIPPET_FRAMES, -(-len(view) // SNIPPET_FRAMES)).astype(int)
    return torch.from_numpy(np.stack([view[start:][:SNIPPET_FRAMES] for start in starts])).float()


def _linear(weights: np.ndarray, bias) -> nn.Linear:
    layer = nn.Linear(*weights.shape)
    layer.weight.data, layer.bias.data = torch.tensor(weights.T).float(), torch.tensor(bias).float()
    return layer
