"""The branch: a second, smaller network beside the student, for YAMNet and people's labels."""

import torch
from torch import nn
from torch.nn import functional

from lab.network.student import FRAME_SIZE, HIDDEN_SIZE, as_image, convolution, pool
from lab.network.vocabulary import DIRECT_TARGETS

EMBEDDING_SIZE = 128  # principal components of YAMNet's 1,024
# Of YAMNet's classes: speech, shouting and singing; applause; all of music; rain and the sea.
CLASSES = [0, 3, 6, 9, 11, 12, *range(24, 33), 35, 58, 61, 62, 64, 107, *range(132, 277), 283, 288]
_WIDTH, _HIDDEN = 128, 384


class Branch(nn.Module):
    """It has filters of its own, for what the student was never taught to keep."""

    def __init__(self) -> None:
        super().__init__()
        self.texture = nn.Sequential(
            convolution(1, 16, (5, 5), 2),
            convolution(16, 32, (3, 3), 2),
            convolution(32, 48, (3, 3), (1, 2)),
        )
        self.texture_by_band = convolution(48, 64, (1, 8), padding=0)
        front = 48 + 64
        self.merge = convolution(FRAME_SIZE + front, _WIDTH, (1, 1))
        self.trunk = nn.ModuleList(convolution(_WIDTH, _WIDTH, (3, 1)) for _ in range(2))
        pooled = 2 * (front + _WIDTH) + HIDDEN_SIZE
        self.hidden = nn.Sequential(
            nn.BatchNorm1d(pooled), nn.Linear(pooled, _HIDDEN), nn.BatchNorm1d(_HIDDEN), nn.ReLU()
        )
        self.output = nn.Linear(_HIDDEN, EMBEDDING_SIZE + len(CLASSES))
        # It serves only in training, as the heads that are fitted afterwards do as well.
        self.direct = nn.Sequential(nn.Dropout(0.5), nn.Linear(_HIDDEN, len(DIRECT_TARGETS)))

    def forward(
        self, mel: torch.Tensor, student_frames: torch.Tensor, student_hidden: torch.Tensor
    ) -> tuple[torch.Tensor, ...]:
        """For each snippet: YAMNet's embedding, its logits for CLASSES, and DIRECT_TARGETS'."""
        texture = self.texture(as_image(mel))
        front = torch.cat(
            [functional.max_pool2d(texture, (1, 8)), self.texture_by_band(texture)], 1
        )
        trunk = self.merge(torch.cat([student_frames, front], 1))
        for layer in self.trunk:
            trunk = trunk + layer(trunk)
        pooled = torch.cat([pool(torch.cat([front, trunk], 1)), student_hidden], 1)
        hidden = self.hidden(pooled)
        return *self.output(hidden).split([EMBEDDING_SIZE, len(CLASSES)], 1), self.direct(hidden)
