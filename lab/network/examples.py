"""Training examples: altered audio, as the student hears it and as the teacher labels it."""

import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from lab.corpus import Clip
from lab.network import teacher
from lab.network.augment import alter, level, mix, through_opus
from musrec_desktop.audio.config import EXCERPT_SAMPLES, SAMPLE_RATE
from musrec_desktop.audio.decode import read_excerpts, read_samples
from musrec_desktop.audio.mel_filters import NETWORK_SCALE
from musrec_desktop.audio.spectra import log_mel
from musrec_desktop.metadata.ffmpeg import UndecodableError

SNIPPET_FRAMES = 1 + (EXCERPT_SAMPLES - NETWORK_SCALE.frame) // NETWORK_SCALE.hop
SNIPPET_HOP = 12  # frames between two labelled snippets
VALIDATION_FOLDS = 25  # one of them is held out
_CLIPS_PER_SHARD = 64
_TRACKS_PER_SHARD = 8
# Songs with singers are scarce in the data and common in collections, so they are altered most.
_ALTERATIONS = {"allmusic": 8, "rock": 12, "emotify": 4}
_USUAL_ALTERATIONS = 2
_USUAL_LEVEL = 0.17


@dataclass
class Example:
    views: list[np.ndarray]  # log-mels of the same sound, each (frames, bands)
    embeddings: np.ndarray  # the MSD teacher's, one for every SNIPPET_HOP frames
    instruments: np.ndarray | None  # the MTT teacher's logits for the middle of the example
    held_out: bool = False


def make_examples(clips: list[Clip], tracks: list[Path], work: Path) -> list[Example]:
    """Label everything once; finished shards in `work` are reused."""
    for model in ("MSD", "MTT"):
        teacher.Teacher(model, work)
    clips = [clips[index] for index in _shuffled(len(clips))]
    shards = [(_from_clips, part) for part in _batches(clips, _CLIPS_PER_SHARD)]
    shards += [(_from_tracks, part) for part in _batches(tracks, _TRACKS_PER_SHARD)]
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(_shard, work, seed, *shard) for seed, shard in enumerate(shards)]
        return [example for job in jobs for example in pickle.loads(job.result().read_bytes())]


def unaltered(examples: list[Example], clip_count: int) -> list[Example]:
    """The clips as they are, in the order in which they were given to `make_examples`."""
    found = [example for example in examples if example.instruments is not None]
    return [found[index] for index in np.argsort(_shuffled(clip_count))]


def _shuffled(count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(count)


def _batches(items: list, size: int) -> list[list]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _shard(work: Path, seed: int, build, items: list) -> Path:
    path = work / f"shard-{seed:03}.pickle"
    if not path.exists():
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        examples = build(items, _Labeller(work), np.random.default_rng(seed))
        path.with_suffix(".part").write_bytes(pickle.dumps(examples))
        path.with_suffix(".part").replace(path)
    return path


class _Labeller:
    def __init__(self, work: Path) -> None:
        self.styles = teacher.Teacher("MSD", work)
        self.instruments = teacher.Teacher("MTT", work)

    def label(self, samples: np.ndarray, *, instruments: bool) -> Example:
        view = _view(samples)
        # The student cannot hear level and the teacher can, so extremes are brought halfway in.
        mel = teacher.spectrogram(samples * np.float32((_USUAL_LEVEL / level(samples)) ** 0.5))
        seconds = np.arange(0, len(view) - SNIPPET_FRAMES + 1, SNIPPET_HOP) * (
            NETWORK_SCALE.hop / SAMPLE_RATE
        )
        starts = (seconds * teacher.FRAMES_PER_SECOND).astype(int)
        example = Example([view], self.styles.embed(mel, starts).half().numpy(), None)
        if instruments:
            middle = mel[starts[len(starts) // 2] :][: teacher.WINDOW_FRAMES]
            heard = self.instruments.embed(middle, np.zeros(1, int))
            example.instruments = self.instruments.logits(heard)[0].numpy()
        return example


def _from_clips(clips: list[Clip], labeller: _Labeller, rng: np.random.Generator) -> list[Example]:
    examples, sounds, turns = [], [], []
    for clip in clips:
        samples = read_samples(os.fsencode(clip.path))
        examples.append(labeller.label(samples, instruments=True))
        examples[-1].held_out = clip.fold(VALIDATION_FOLDS) == 0
        if not examples[-1].held_out:
            turns += [len(sounds)] * _ALTERATIONS.get(clip.source, _USUAL_ALTERATIONS)
            sounds.append(samples)
    for turn in turns:
        altered = alter(sounds[turn], rng)
        if rng.random() < 0.5:
            altered = mix(altered, alter(sounds[rng.choice(turns)], rng), rng)
        examples.append(labeller.label(altered.astype(np.float32), instruments=False))
    return examples


def _from_tracks(paths: list[Path], labeller: _Labeller, _: np.random.Generator) -> list[Example]:
    """Well-encoded music, heard both as it is and through a poor codec, with one label."""
    examples = []
    for path in paths:
        try:
            excerpts = read_excerpts(os.fsencode(path), count=12).samples
        except UndecodableError as error:
            print(f"Skipping {path}: {error}")
            continue
        for samples in (np.concatenate(three) for three in _batches(excerpts, 3)):
            examples.append(labeller.label(samples, instruments=True))
            examples[-1].views.append(_view(through_opus(samples)))
    return examples


def _view(samples: np.ndarray) -> np.ndarray:
    return log_mel(samples[None])[0].astype(np.float16)
