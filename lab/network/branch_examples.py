"""The branch's training examples: clips, plain and altered, with YAMNet's labels."""

import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np

from lab.corpus import Clip
from lab.network.augment import alter, level, mix
from lab.network.yamnet import Yamnet
from musrec_desktop.audio.decode import UndecodableError, read_excerpts, read_samples
from musrec_desktop.audio.spectra import log_mel

_CLIPS_PER_SHARD = 64
# Songs with singers, and the rarer genres, are nearly all in these sources.
_ALTERATIONS = {"allmusic": 7, "rock": 8, "emotify": 3, "gtzan": 5, "full-length": 6}
_USUAL_ALTERATIONS = 3
_MIXED_SHARE = 0.2
_TEACHER_LEVEL = 0.1  # the student cannot hear level, so the teacher always gets the same


@dataclass
class BranchExample:
    clip: int  # its index
    version: str  # "plain", "altered" or "mixed" with another clip
    mel: np.ndarray  # (frames, bands)
    embeddings: np.ndarray  # YAMNet's, one for each patch
    logits: np.ndarray


def make_branch_examples(clips: list[Clip], work: Path) -> list[BranchExample]:
    """Label everything once; finished shards in `work` are reused."""
    numbered = [(int(row), clips[row]) for row in np.random.default_rng(0).permutation(len(clips))]
    starts = range(0, len(clips), _CLIPS_PER_SHARD)
    shards = [numbered[start : start + _CLIPS_PER_SHARD] for start in starts]
    with ProcessPoolExecutor() as pool:
        paths = list(pool.map(_shard, shards, starts, repeat(work)))
    return [example for path in paths for example in pickle.loads(path.read_bytes())]


def _shard(clips: list[tuple[int, Clip]], seed: int, work: Path) -> Path:
    path = work / f"yamnet-{seed:04}.pickle"
    if not path.exists():
        examples = _label(clips, Yamnet(), np.random.default_rng(seed))
        path.with_suffix(".part").write_bytes(pickle.dumps(examples))
        path.with_suffix(".part").replace(path)
    return path


def _label(
    clips: list[tuple[int, Clip]], teacher: Yamnet, rng: np.random.Generator
) -> list[BranchExample]:
    def example(row: int, version: str, samples: np.ndarray) -> BranchExample:
        samples = samples.astype(np.float32)
        labels = teacher.label(samples * np.float32(_TEACHER_LEVEL / level(samples)))
        return BranchExample(row, version, log_mel([samples])[0].astype(np.float16), *labels)

    sounds = [(row, clip, samples) for row, clip in clips if (samples := _read(clip)) is not None]
    backing = [samples for _, clip, samples in sounds if not clip.held_out]
    examples = []
    for row, clip, samples in sounds:
        examples.append(example(row, "plain", samples))
        for _ in range(_ALTERATIONS.get(clip.source, _USUAL_ALTERATIONS)):
            altered = alter(samples, rng)
            if rng.random() < _MIXED_SHARE and not clip.held_out:
                other = alter(backing[rng.integers(len(backing))], rng)
                examples.append(example(row, "mixed", mix(altered, other, rng)))
            else:
                examples.append(example(row, "altered", altered))
    return examples


def _read(clip: Clip) -> np.ndarray | None:
    path = os.fsencode(clip.path)
    try:
        if clip.source == "full-length":
            return np.concatenate(read_excerpts(path).samples)
        return read_samples(path)
    except UndecodableError as error:
        print(f"Skipping {clip.path}: {error}")
        return None
