"""The listening network: a log-mel snippet in, a description of its sound out."""

import torch
from torch import nn
from torch.nn import functional

EMBEDDING_SIZE = 200
TEACHER_TAGS = 50
_TRUNK_WIDTH = 128
_HIDDEN = 384


def _convolution(inputs: int, outputs: int, kernel, stride=1, padding=None) -> nn.Module:
    padding = (kernel[0] // 2, kernel[1] // 2) if padding is None else padding
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Student(nn.Module):
    """Axes are (snippets, channels, time, bands) throughout."""

    def __init__(self) -> None:
        super().__init__()
        # Wide filters that slide along the bands find harmonic patterns at any pitch.
        self.harmonics = nn.Sequential(
            nn.Conv2d(1, 24, (5, 24), (2, 1), (2, 0), bias=False),
            nn.MaxPool2d((2, 41)),
            nn.BatchNorm2d(24),
        )
        self.texture = nn.Sequential(
            _convolution(1, 16, (5, 5), 2),
            _convolution(16, 48, (3, 3), 2),
            _convolution(48, 64, (3, 3), (1, 2)),
        )
        self.texture_by_band = _convolution(64, 64, (1, 8), padding=0)
        front = 24 + 64 + 64
        self.merge = _convolution(front, _TRUNK_WIDTH, (3, 1))
        self.trunk = nn.ModuleList(
            _convolution(_TRUNK_WIDTH, _TRUNK_WIDTH, (3, 1)) for _ in range(3)
        )
        pooled = 2 * (front + _TRUNK_WIDTH)
        self.hidden = nn.Sequential(
            nn.BatchNorm1d(pooled), nn.Linear(pooled, _HIDDEN), nn.BatchNorm1d(_HIDDEN), nn.ReLU()
        )
        self.output = nn.Linear(_HIDDEN, EMBEDDING_SIZE + 2 * TEACHER_TAGS)

    def forward(self, mel: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """From (snippets, 127, 64): the embedding, and logits for styles and for instruments."""
        image = (mel[:, None] + 1.5).contiguous(memory_format=torch.channels_last)
        texture = self.texture(image)
        anywhere = functional.max_pool2d(texture, (1, 8))
        front = torch.cat([self.harmonics(image), anywhere, self.texture_by_band(texture)], 1)
        trunk = self.merge(front)
        for layer in self.trunk:
            trunk = trunk + layer(trunk)
        frames = torch.cat([front, trunk], 1)
        pooled = torch.cat(
            [frames.mean((2, 3)), functional.max_pool2d(frames, (32, 1)).flatten(1)], 1
        )
        return self.output(self.hidden(pooled)).split(
            [EMBEDDING_SIZE, TEACHER_TAGS, TEACHER_TAGS], 1
        )
