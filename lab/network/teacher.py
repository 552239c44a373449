"""musicnn as a teacher: its checkpoints, from its own package, evaluated with torch.

Most of its first-layer filters are all zeros, and its layers are convolutional in time. Skipping
the dead filters and running a whole clip at once makes labelling several times cheaper.
"""

import importlib.util
import runpy
from functools import cache
from pathlib import Path

import librosa
import numpy as np
import soxr
import torch
from torch.nn import functional

from musrec_desktop.audio.config import SAMPLE_RATE

RATE = 16_000
FRAMES_PER_SECOND = RATE / 256
WINDOW_FRAMES = 187
_DEAD_FILTER_NORM = 5e-3
_MEL = torch.from_numpy(librosa.filters.mel(sr=RATE, n_fft=512, n_mels=96))


def package_folder() -> Path:
    return Path(importlib.util.find_spec("musicnn").origin).parent


@cache
def tag_names(model: str) -> list[str]:
    return runpy.run_path(str(package_folder() / "configuration.py"))[f"{model}_LABELS"]


def spectrogram(samples: np.ndarray) -> torch.Tensor:
    """The teacher's input, shape (frames, 96)."""
    slow = torch.from_numpy(soxr.resample(samples, SAMPLE_RATE, RATE, quality="MQ"))
    spectrum = torch.stft(slow, 512, 256, window=torch.hann_window(512), return_complex=True)
    return torch.log10(10_000 * (_MEL @ (spectrum.real**2 + spectrum.imag**2)).T + 1)


class Teacher:
    """`model` is "MSD" (Last.fm tags) or "MTT" (MagnaTagATune's instruments and voices)."""

    def __init__(self, model: str, work: Path) -> None:
        stored = work / f"teacher-{model}.npz"
        if not stored.exists():
            np.savez(stored, **_read_checkpoint(model))
        self.weights = {name: torch.as_tensor(value) for name, value in np.load(stored).items()}

    @torch.no_grad()
    def embed(self, mel: torch.Tensor, starts: np.ndarray) -> torch.Tensor:
        """The penultimate layer for 3 s windows that begin at frames `starts`: (windows, 200)."""
        features = self._frame_features(mel)
        windows = [features[start : start + WINDOW_FRAMES] for start in starts]
        pooled = torch.stack([torch.stack([w.amax(0), w.mean(0)], 1).flatten() for w in windows])
        return self._norm(10, self._dense("dense", self._norm(9, pooled)).relu())

    def logits(self, embeddings: torch.Tensor) -> torch.Tensor:
        return self._dense("dense_1", embeddings)

    def _frame_features(self, mel: torch.Tensor) -> torch.Tensor:
        image = self._norm(0, mel[..., None])[None, None, ..., 0]
        front = torch.cat([self._front(layer, image) for layer in range(5)], 1)
        first = self._middle(5, front)
        second = first + self._middle(6, first)
        return torch.cat([front, first, second, second + self._middle(7, second)], 1)

    def _front(self, layer: int, image: torch.Tensor) -> torch.Tensor:
        kernel, bias = self._layer(_numbered("conv2d", layer))
        kernel = kernel.permute(3, 2, 0, 1)
        live = kernel.flatten(1).norm(dim=1) > _DEAD_FILTER_NORM
        height = kernel.shape[2]
        padded = functional.pad(image, (0, 0, (height - 1) // 2, height // 2))
        # Pooling follows a normalisation whose scale may be negative; then the minimum wins.
        sign = self.weights[f"batch_normalization_{layer + 1}/gamma"][live].sign()
        response = functional.conv2d(padded, kernel[live] * sign[:, None, None, None])[0]
        peaks = torch.zeros(image.shape[2], len(bias))
        peaks[:, live] = response.contiguous().amax(2).T * sign
        return self._norm(layer + 1, (peaks + bias).relu())

    def _middle(self, layer: int, frames: torch.Tensor) -> torch.Tensor:
        kernel, bias = self._layer(f"conv2d_{layer}")
        kernel = kernel[:, :, 0].permute(2, 1, 0)
        return self._norm(layer + 1, functional.conv1d(frames.T, kernel, bias, padding=3).T.relu())

    def _layer(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights[f"{name}/kernel"], self.weights[f"{name}/bias"]

    def _dense(self, name: str, values: torch.Tensor) -> torch.Tensor:
        kernel, bias = self._layer(name)
        return values @ kernel + bias

    def _norm(self, layer: int, values: torch.Tensor) -> torch.Tensor:
        gamma, beta, mean, variance = (
            self.weights[f"{_numbered('batch_normalization', layer)}/{part}"]
            for part in ("gamma", "beta", "moving_mean", "moving_variance")
        )
        return (values - mean) * (gamma / (variance + 1e-3).sqrt()) + beta


def _numbered(name: str, layer: int) -> str:
    return f"{name}_{layer}" if layer else name


def _read_checkpoint(model: str) -> dict[str, np.ndarray]:
    import tensorflow

    reader = tensorflow.compat.v1.train.NewCheckpointReader(f"{package_folder()}/{model}_musicnn/")
    names = [name for name in reader.get_variable_to_shape_map() if "Adam" not in name]
    return {name: reader.get_tensor(name) for name in names}
