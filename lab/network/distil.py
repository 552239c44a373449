"""Training the student to predict its teachers, snippet by snippet."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lab.network.examples import SNIPPET_FRAMES, SNIPPET_HOP, Example
from lab.network.optimiser import Optimiser
from lab.network.student import Student
from lab.network.teacher import Teacher
from musrec_desktop.audio.config import SOUND_SIZE

BATCH = 96
_WITH_INSTRUMENTS = 12  # of each batch; only the middle of an unaltered example has these labels
_SAVE_EVERY = 250
_WHITENING = 0.25


def distil(examples: list[Example], work: Path, *, steps: int) -> Student:
    """Carries on from the checkpoint in `work`, if there is one."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    student = Student().to(memory_format=torch.channels_last)
    optimiser = Optimiser(student, student.output)
    first = 0
    checkpoint = work / "student.pt"
    if checkpoint.exists():
        weights, state, first = torch.load(checkpoint)
        student.load_state_dict(weights)
        optimiser.load(state)
    teacher = Teacher("MSD", work)
    training = [example for example in examples if not example.held_out]
    unaltered = [example for example in training if example.instruments is not None]
    for step in range(first, steps):
        pace = min((step + 1) / 50, 1, (steps - step) / (0.6 * steps))
        student.zero_grad()
        _loss(student, teacher, training, unaltered, np.random.default_rng(step)).backward()
        optimiser.step(pace)
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == steps:
            torch.save((student.state_dict(), optimiser.state(), step + 1), work / "student.part")
            (work / "student.part").replace(checkpoint)
            print(f"step {step + 1}: held-out R² {held_out_fit(student, examples):.4f}", flush=True)
            student.train()
    return student.eval()


@torch.no_grad()
def held_out_fit(student: Student, examples: list[Example]) -> float:
    """R² between the student's and the teacher's embeddings of unseen artists' clips."""
    student.eval()
    held_out = [example for example in examples if example.held_out]
    predicted, wanted = [], []
    for example in held_out:
        windows = range(0, len(example.embeddings), 10)
        mel = np.stack([_snippet(example.views[0], window) for window in windows])
        predicted.append(student(torch.from_numpy(mel).float())[0].mean(0).numpy())
        wanted.append(example.embeddings[windows].astype(np.float32).mean(0))
    return float(1 - np.mean((np.array(predicted) - wanted) ** 2) / np.var(wanted, axis=0).mean())


@torch.no_grad()
def sound_projection(student: Student, mels: list[torch.Tensor]) -> nn.Linear:
    """To the principal components of the clips' mean embeddings, partly whitened."""
    embeddings = torch.stack([student(mel)[0].mean(0) for mel in mels])
    centre = embeddings.mean(0)
    _, spread, axes = torch.linalg.svd(embeddings - centre, full_matrices=False)
    layer = nn.Linear(len(centre), SOUND_SIZE)
    layer.weight.data = (axes / spread[:, None] ** _WHITENING)[:SOUND_SIZE]
    layer.bias.data = -layer.weight.data @ centre
    return layer


def _snippet(view: np.ndarray, window: int) -> np.ndarray:
    return view[window * SNIPPET_HOP :][:SNIPPET_FRAMES]


def _loss(student, teacher, training, unaltered, rng: np.random.Generator) -> torch.Tensor:
    special = [unaltered[index] for index in rng.integers(len(unaltered), size=_WITH_INSTRUMENTS)]
    usual = [
        training[index] for index in rng.integers(len(training), size=BATCH - _WITH_INSTRUMENTS)
    ]
    windows = [len(example.embeddings) // 2 + rng.integers(-4, 5) for example in special]
    windows = [
        min(max(0, at), len(one.embeddings) - 1) for one, at in zip(special, windows, strict=True)
    ]
    windows += [rng.integers(len(example.embeddings)) for example in usual]
    drawn = list(zip(special + usual, windows, strict=True))
    mel = np.stack([_snippet(one.views[rng.integers(len(one.views))], at) for one, at in drawn])
    level = rng.normal(0, 0.12, (BATCH, 1, 1))  # a snippet may be louder or softer than its track
    wanted = torch.from_numpy(np.stack([one.embeddings[at] for one, at in drawn])).float()
    wanted_instruments = torch.from_numpy(np.stack([example.instruments for example in special]))
    embedding, styles, instruments = student(torch.from_numpy(mel + level).float())
    cross_entropy = functional.binary_cross_entropy_with_logits
    return (
        functional.mse_loss(embedding, wanted) / wanted.var(0).mean()
        + 8 * cross_entropy(styles, teacher.logits(wanted).sigmoid())
        + 2 * cross_entropy(instruments[:_WITH_INSTRUMENTS], wanted_instruments.sigmoid())
    )
