"""The listening network: a log-mel snippet in, a description of its sound out."""

import torch
from torch import nn
from torch.nn import functional

EMBEDDING_SIZE = 200
TEACHER_TAGS = 50
_TRUNK_WIDTH = 128
_FRONT_WIDTH = 24 + 64 + 64
FRAME_SIZE = _FRONT_WIDTH + _TRUNK_WIDTH
HIDDEN_SIZE = 384


def convolution(inputs: int, outputs: int, kernel, stride=1, padding=None) -> nn.Module:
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
            convolution(1, 16, (5, 5), 2),
            convolution(16, 48, (3, 3), 2),
            convolution(48, 64, (3, 3), (1, 2)),
        )
        self.texture_by_band = convolution(64, 64, (1, 8), padding=0)
        self.merge = convolution(_FRONT_WIDTH, _TRUNK_WIDTH, (3, 1))
        self.trunk = nn.ModuleList(
            convolution(_TRUNK_WIDTH, _TRUNK_WIDTH, (3, 1)) for _ in range(3)
        )
        pooled = 2 * FRAME_SIZE
        self.hidden = nn.Sequential(
            nn.BatchNorm1d(pooled),
            nn.Linear(pooled, HIDDEN_SIZE),
            nn.BatchNorm1d(HIDDEN_SIZE),
            nn.ReLU(),
        )
        self.output = nn.Linear(HIDDEN_SIZE, EMBEDDING_SIZE + 2 * TEACHER_TAGS)

    def forward(self, mel: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """From (snippets, 127, 64): the embedding, and logits for styles and for instruments."""
        return self.predict(self.hidden(pool(self.frames(mel))))

    def frames(self, mel: torch.Tensor) -> torch.Tensor:
        """Shape (snippets, FRAME_SIZE, 32, 1)."""
        image = as_image(mel)
        texture = self.texture(image)
        anywhere = functional.max_pool2d(texture, (1, 8))
        front = torch.cat([self.harmonics(image), anywhere, self.texture_by_band(texture)], 1)
        trunk = self.merge(front)
        for layer in self.trunk:
            trunk = trunk + layer(trunk)
        return torch.cat([front, trunk], 1)

    def predict(self, hidden: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return self.output(hidden).split([EMBEDDING_SIZE, TEACHER_TAGS, TEACHER_TAGS], 1)


def as_image(mel: torch.Tensor) -> torch.Tensor:
    return (mel[:, None] + 1.5).contiguous(memory_format=torch.channels_last)


def pool(frames: torch.Tensor) -> torch.Tensor:
    """Each channel's mean and maximum over time."""
    return torch.cat([frames.mean((2, 3)), functional.max_pool2d(frames, (32, 1)).flatten(1)], 1)
