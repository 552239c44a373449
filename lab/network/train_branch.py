"""Training the branch to predict YAMNet and people's labels, snippet by snippet, for a set time."""

import time
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from lab.corpus import Clip
from lab.network.branch import CLASSES, EMBEDDING_SIZE, Branch
from lab.network.branch_examples import BranchExample
from lab.network.direct_targets import DirectTargets
from lab.network.examples import SNIPPET_FRAMES
from lab.network.optimiser import Optimiser
from lab.network.student import Student, pool
from lab.network.yamnet import PATCH_SECONDS
from musrec_desktop.audio.config import SAMPLE_RATE
from musrec_desktop.audio.mel_filters import NETWORK_SCALE

_BATCH = 128
_PATCH_FRAMES = PATCH_SECONDS * SAMPLE_RATE / NETWORK_SCALE.hop
_SAVE_SECONDS = 180
_VOICES = [0, 24, 25, 31, 249, 261]  # speech, singing, choir, rapping, vocal music, song
_VOICE_WEIGHT = 5
_DIRECT_WEIGHT = 0.015


class Targets:
    """YAMNet's outputs as the branch learns them."""

    def __init__(self, examples: list[BranchExample]) -> None:
        sample = [example for example in examples if example.version == "plain"]
        roots = np.sqrt(np.vstack([one.embeddings[::3] for one in sample]), dtype=np.float32)
        self._centre = roots.mean(axis=0)
        variances, axes = np.linalg.eigh(np.cov(roots.T))
        variances, axes = variances[::-1][:EMBEDDING_SIZE], axes[:, ::-1][:, :EMBEDDING_SIZE]
        # Partly whitened, so that the loss is not all spent on the first few components.
        self._projection = (axes / variances**0.25 / np.sqrt(np.mean(variances**0.5))).astype("f")
        # Each class is measured from its own 90th percentile, so that rare ones count as much.
        logits = np.vstack([one.logits[:, CLASSES] for one in sample]).astype(np.float32)
        self.offsets = np.percentile(logits, 90, axis=0).astype(np.float32)

    def of(self, example: BranchExample) -> np.ndarray:
        """For each patch: the embedding's components, then the classes' shifted logits."""
        components = (np.sqrt(example.embeddings, dtype="f") - self._centre) @ self._projection
        return np.hstack([components, (example.logits[:, CLASSES] - self.offsets).clip(min=-6)])


def train_branch(
    student: Student,
    clips: list[Clip],
    examples: list[BranchExample],
    direct: DirectTargets,
    work: Path,
    *,
    minutes: float,
) -> Branch:
    """Carries on from the checkpoint in `work`, if there is one."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    branch = Branch().to(memory_format=torch.channels_last)
    optimiser, step, spent = Optimiser(branch, branch.output, branch.direct), 0, 0.0
    checkpoint = work / "branch.pt"
    if checkpoint.exists():
        weights, state, step, spent = torch.load(checkpoint)
        branch.load_state_dict(weights)
        optimiser.load(state)
    targets = Targets(examples)
    seen = [one for one in examples if not clips[one.clip].held_out]
    training = [(one.mel, targets.of(one)) for one in seen]
    validation = [
        (one.mel, targets.of(one))
        for one in examples
        if clips[one.clip].held_out and one.version == "plain"
    ]
    began, saved, seconds = time.monotonic() - spent, spent, 60 * minutes
    while spent < seconds:
        branch.train().zero_grad()
        rng = np.random.default_rng(step)
        drawn = rng.integers(len(seen), size=_BATCH)
        mel, wanted = _batch([training[index] for index in drawn], rng)
        predicted, labels = _predict(student, branch, mel)
        unmixed = [row for row, index in enumerate(drawn) if seen[index].version != "mixed"]
        people = direct.loss(labels[unmixed], [seen[index].clip for index in drawn[unmixed]])
        (_loss(predicted, wanted) + _DIRECT_WEIGHT * people).backward()
        optimiser.step(min((step + 1) / 50, 1, (seconds - spent) / (0.7 * seconds)))
        step, spent = step + 1, time.monotonic() - began
        if spent > min(saved + _SAVE_SECONDS, seconds):
            torch.save((branch.state_dict(), optimiser.state(), step, spent), work / "branch.part")
            (work / "branch.part").replace(checkpoint)
            saved = spent
            print(f"step {step}: held-out R² {_fit(student, branch, validation)}", flush=True)
    branch.output.bias.data[EMBEDDING_SIZE:] += torch.from_numpy(targets.offsets)
    return branch.eval()


def _batch(drawn: list, rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    starts = [rng.integers(len(mel) - SNIPPET_FRAMES + 1) for mel, _ in drawn]
    mel, wanted = _snippets(drawn, starts)
    # A snippet may be louder or softer than its track, and duller or brighter.
    level, tilt = rng.normal(0, 0.12, (2, _BATCH, 1, 1))
    return mel + torch.tensor(level + tilt * np.linspace(-1, 1, mel.shape[2])).float(), wanted


def _snippets(examples: list, starts: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
    """A snippet's target is the mean of the patches, weighted by how much of each it covers."""
    mels, wanted = [], []
    for (mel, patches), start in zip(examples, starts, strict=True):
        edges = (np.arange(len(patches) + 1) * _PATCH_FRAMES).clip(start, start + SNIPPET_FRAMES)
        mels.append(mel[start : start + SNIPPET_FRAMES])
        wanted.append(np.diff(edges) @ patches / (edges[-1] - edges[0]))
    return torch.from_numpy(np.stack(mels)).float(), torch.from_numpy(np.stack(wanted)).float()


def _predict(student: Student, branch: Branch, mel: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """YAMNet's outputs side by side, and the direct targets' logits."""
    with torch.no_grad():
        frames = student.frames(mel)
        hidden = student.hidden(pool(frames))
    *yamnet, direct = branch(mel, frames, hidden)
    return torch.cat(yamnet, 1), direct


def _loss(predicted: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    (embedding, logits), (wanted_embedding, wanted_logits) = (
        part.split([EMBEDDING_SIZE, len(CLASSES)], 1) for part in (predicted, wanted)
    )
    weights = torch.tensor([_VOICE_WEIGHT if one in _VOICES else 1.0 for one in CLASSES])
    return (
        functional.mse_loss(embedding, wanted_embedding)
        + 0.1 * (weights * (logits - wanted_logits) ** 2).mean()
        + 4 * functional.binary_cross_entropy_with_logits(logits, wanted_logits.sigmoid(), weights)
    )


@torch.no_grad()
def _fit(student: Student, branch: Branch, validation: list) -> str:
    """Of unseen artists' clips, each as the mean of three snippets."""
    branch.eval()
    means = []
    for example in validation:
        starts = np.linspace(0, len(example[0]) - SNIPPET_FRAMES, 3).astype(int).tolist()
        mel, wanted = _snippets([example] * 3, starts)
        means.append(torch.stack([_predict(student, branch, mel)[0].mean(0), wanted.mean(0)]))
    predicted, wanted = torch.stack(means, 1)
    errors, spread = ((predicted - wanted) ** 2).mean(0), wanted.var(0)
    parts = {"embedding": slice(EMBEDDING_SIZE), "logits": slice(EMBEDDING_SIZE, None)}
    parts["singing"] = EMBEDDING_SIZE + CLASSES.index(24)
    return ", ".join(
        f"{name} {1 - errors[part].sum() / spread[part].sum():.3f}" for name, part in parts.items()
    )
