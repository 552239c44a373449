"""Training the tempo scorer, on annotated tempi and on the tempi that genres keep to."""

import re
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lab.corpus import Clip
from lab.network.examples import SNIPPET_FRAMES
from lab.network.summary import snippets
from lab.report import table
from musrec_desktop.audio.tempo import CANDIDATES, candidate_features, periodicity, tempo_by

# The annotated clips are of four genres, and alone they teach it to double a dance or rock beat.
_GENRE_TEMPI = {
    "jungle|dnb|[dkz]step$|trancestep|liquidfunk|neurofunk": (155, 185),
    "gabber|happyhardcore|rotterdam": (155, 210),
    "eurobeat": (140, 168),
    "trance$|goa$|hardhouse|hardstyle|eurodance": (122, 155),
    "house$|garage$|disco$|hinrg|breaks$": (108, 142),
    "techno$": (115, 155),
    "ebm|futurepop|synthpop|newbeat|electro$|electrofunk|freestyle|synthtron": (100, 148),
    "^hip-?hop$|rap$|gfunk|triphop|newjackswing": (72, 118),
    "^(pop|rock|pop/rock|pop-rock|r&b|soulrb|blues|folk|folk-pop|folk-rock|latin)$": (70, 185),
}
_SPEEDS = 2 ** np.linspace(-0.2, 0.2, 5)
_HIDDEN, _STEPS, _FOLDS = 96, 2000, 4
_CUTS = 6
_BATCH = {"annotated": 28, "genre": 12, "no pulse": 3}


@dataclass
class TempoExample:
    source: str  # a key of _BATCH
    features: np.ndarray  # (speeds, candidates, features)
    allowed: np.ndarray  # (speeds, candidates + 1): how far each answer is right; the last is none


def tempo_examples(clips: list[Clip], log_mels: list[np.ndarray]) -> list[TempoExample]:
    """From each clip's whole log-mel. The few annotated ones are cut up in several ways."""
    rng, examples = np.random.default_rng(0), []
    for clip, mel in zip(clips, log_mels, strict=True):
        cuts = [_random_cut(mel, rng) for _ in range(_CUTS)] if clip.bpm else [snippets(mel)]
        examples += [one for cut in cuts if (one := tempo_example(clip, cut))]
    pulseless = (snippets(mel)[: rng.integers(2, 9)] for mel in log_mels[::12])
    return examples + [pulseless_example(cut, rng) for cut in pulseless]


def _random_cut(mel: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    starts = rng.integers(len(mel) - SNIPPET_FRAMES, size=rng.integers(4, 9))
    return np.stack([mel[start:][:SNIPPET_FRAMES] for start in starts]).astype(np.float32)


def tempo_example(clip: Clip, log_mel: np.ndarray) -> TempoExample | None:
    """None if nothing is known of the clip's tempo."""
    unaltered = CANDIDATES / _SPEEDS[:, None]
    if clip.bpm:
        allowed = np.exp(-0.5 * (np.log(unaltered / clip.bpm) / 0.015) ** 2)
        return _example("annotated", log_mel, allowed)
    genres = ["rock"] if clip.source == "rock" else [genre.lower() for genre in clip.genres]
    for pattern, (low, high) in _GENRE_TEMPI.items():
        if any(re.search(pattern, genre) for genre in genres):
            return _example("genre", log_mel, (low <= unaltered) & (unaltered <= high))
    return None


def pulseless_example(log_mel: np.ndarray, rng: np.random.Generator) -> TempoExample:
    """The same music cut up at random, which keeps its onsets and loses its pulse."""
    frames = log_mel.reshape(-1, log_mel.shape[2])
    cuts = np.sort(rng.integers(len(frames), size=len(frames) // rng.integers(2, 8)))
    pieces = np.split(np.arange(len(frames)), cuts)
    order = np.concatenate([pieces[index] for index in rng.permutation(len(pieces))])
    nowhere = np.zeros((len(_SPEEDS), len(CANDIDATES)))
    return _example("no pulse", frames[order].reshape(log_mel.shape), nowhere)


def _example(source: str, log_mel: np.ndarray, allowed: np.ndarray) -> TempoExample:
    found = periodicity(log_mel)
    features = np.stack([candidate_features(found, speed=speed) for speed in _SPEEDS])
    none = np.full(len(_SPEEDS), source == "no pulse")
    return TempoExample(source, features, np.column_stack([allowed, none]).astype(np.float32))


def train_tempo(examples: list[TempoExample]) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    by_source = {source: [one for one in examples if one.source == source] for source in _BATCH}
    hidden = nn.Linear(examples[0].features.shape[2], _HIDDEN)
    output = nn.Linear(_HIDDEN, 1, bias=False)
    network = nn.Sequential(hidden, nn.ReLU(), output)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
    for step in range(_STEPS):
        drawn = [
            (by_source[source][index], rng.integers(len(_SPEEDS)))
            for source, count in _BATCH.items()
            for index in rng.integers(len(by_source[source]), size=count)
        ]
        features = torch.from_numpy(np.stack([one.features[speed] for one, speed in drawn]))
        allowed = torch.from_numpy(np.stack([one.allowed[speed] for one, speed in drawn]))
        chances = functional.pad(network(features)[..., 0], (0, 1)).softmax(1)
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / _STEPS)
        optimiser.zero_grad()
        # The floor keeps a clip that breaks its genre's rule from counting for much.
        (-((chances * allowed).sum(1) + 1e-3).log()).mean().backward()
        optimiser.step()
    weights = {"hidden": hidden.weight.T, "bias": hidden.bias, "output": output.weight[0]}
    return {name: value.detach().numpy().copy() for name, value in weights.items()}


def held_out_tempo(clips: list[Clip], log_mels: list[np.ndarray]) -> str:
    """A table of accuracy, cross-validated by artist. A withheld tempo counts as wrong."""
    pairs = list(zip(clips, log_mels, strict=True))
    annotated = [(clip, mel) for clip, mel in pairs if clip.bpm]
    others = tempo_examples(*zip(*(pair for pair in pairs if not pair[0].bpm), strict=True))
    cut_up = [tempo_examples([clip], [mel])[:_CUTS] for clip, mel in annotated]
    folds, ratios = np.array([clip.fold(_FOLDS) for clip, _ in annotated]), np.zeros(len(annotated))
    for fold in range(_FOLDS):
        seen = [one for row in np.flatnonzero(folds != fold) for one in cut_up[row]]
        weights = train_tempo(others + seen)
        for row, (clip, mel) in enumerate(annotated):
            if folds[row] == fold:
                ratios[row] = (tempo_by(weights, snippets(mel)) or 0) / clip.bpm
    right = np.abs(ratios[:, None] / [1, 2, 3, 1 / 2, 1 / 3] - 1) < 0.04
    genres = np.array([clip.genres[0] for clip, _ in annotated])
    parts = {"all but classical": genres != "classical"}
    parts |= {genre: genres == genre for genre in np.unique(genres)}
    rows = [
        [
            name,
            int(own.sum()),
            right[own, 0].mean(),
            right[own].any(1).mean(),
            np.mean(ratios[own] == 0),
        ]
        for name, own in parts.items()
    ]
    return table(["Genre", "Clips", "Within 4%", "With doubles and triples", "Withheld"], rows)
