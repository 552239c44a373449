"""What the student and the branch say of a whole track. Every head is linear in this."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lab.network import branch as yamnet_branch
from lab.network.branch import Branch
from lab.network.examples import SNIPPET_FRAMES
from lab.network.student import TEACHER_TAGS, Student, pool
from musrec_desktop.audio.config import EXCERPT_COUNT, SOUND_SIZE

_ENDS = np.cumsum(
    [0, SOUND_SIZE, yamnet_branch.EMBEDDING_SIZE, 2 * TEACHER_TAGS, len(yamnet_branch.CLASSES)]
)
SOUND, EMBEDDING, MUSICNN, YAMNET = map(np.arange, _ENDS[:-1], _ENDS[1:])  # columns
SUMMARY_SIZE = int(_ENDS[-1])
_EMBEDDING_SCALE = 0.12  # brings it to about the sound vector's length


class Summariser(nn.Module):
    def __init__(self, student: Student, to_sound: nn.Linear, branch: Branch) -> None:
        super().__init__()
        self.student, self.to_sound, self.branch = student, to_sound, branch

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        """The sound vector, YAMNet's embedding, and the logits of both teachers' mean chances."""
        frames = self.student.frames(mel)
        hidden = self.student.hidden(pool(frames))
        embedding, *musicnn_logits = self.student.predict(hidden)
        yamnet_embedding, yamnet_logits, _ = self.branch(mel, frames, hidden)
        chances = torch.cat([*musicnn_logits, yamnet_logits], 1).sigmoid().mean(0)
        chances = chances.clamp(1e-6, 1 - 1e-6)
        return torch.cat(
            [
                functional.normalize(self.to_sound(embedding.mean(0)), dim=0),
                _EMBEDDING_SCALE * yamnet_embedding.mean(0),
                (chances / (1 - chances)).log(),
            ]
        )


@dataclass
class Linear:
    """summary @ weights + bias"""

    weights: np.ndarray
    bias: float = 0.0

    def __call__(self, summaries: np.ndarray) -> np.ndarray:
        return summaries @ self.weights + self.bias


def snippets(mel: np.ndarray) -> np.ndarray:
    """A clip's log-mel, cut up as analysis would cut it."""
    count = min(EXCERPT_COUNT, -(-len(mel) // SNIPPET_FRAMES))
    starts = np.linspace(0, len(mel) - SNIPPET_FRAMES, count).astype(int)
    return np.stack([mel[start:][:SNIPPET_FRAMES] for start in starts]).astype(np.float32)


@torch.no_grad()
def summarise(summariser: Summariser, mels: list[np.ndarray]) -> np.ndarray:
    """From each clip's snippets."""
    return np.stack([summariser(torch.from_numpy(mel)).numpy() for mel in mels])
