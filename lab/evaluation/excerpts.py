"""What excerpts lose against the whole track: python -m lab.evaluation.excerpts MUSIC..."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import numpy as np

from lab.encode import songs
from lab.options import music_folders
from lab.report import table
from musrec_desktop.audio.config import EXCERPT_SECONDS
from musrec_desktop.audio.decode import read_samples, split_excerpts
from musrec_desktop.audio.network import run_network
from musrec_desktop.audio.spectra import log_mel, mfs_frames, mfs_spectra
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.models.thesis import mfs_lsa

# How many excerpts, and how many 3 s pieces each is long. None is the whole track.
PLANS = [None, (1, 8), (2, 4), (4, 2), (4, 1), (6, 1), (8, 1), (12, 1), (16, 1)]


def vectors_by_plan(path: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    pieces, found = split_excerpts(read_samples(os.fsencode(path))), []
    for plan in PLANS:
        count, length = plan or (1, len(pieces))
        starts = ((np.arange(count) + 0.5) * len(pieces) / count - length / 2).astype(int)
        chosen = [piece for start in starts for piece in pieces[start : start + length]]
        found.append(
            (mfs_frames(mfs_spectra(chosen)).mean(axis=0), run_network(log_mel(chosen))["sound"])
        )
    return found


def shared_neighbours(whole: np.ndarray, part: np.ndarray) -> float:
    first, second = (
        np.argsort(9 * np.eye(len(one)) - one @ one.T)[:, :10] for one in (whole, part)
    )
    return float(
        np.mean([np.isin(own, other).mean() for own, other in zip(first, second, strict=True)])
    )


@click.command()
@music_folders
def evaluate(music: tuple[Path, ...]) -> None:
    with ProcessPoolExecutor() as pool:
        tracks = list(pool.map(vectors_by_plan, songs(music, 80)))
    (whole_mfs, whole_sound), *parts = [
        list(map(np.stack, zip(*plan, strict=True))) for plan in zip(*tracks, strict=True)
    ]
    rows = [
        [
            f"{count} of {length * EXCERPT_SECONDS:.0f} s",
            float(np.sqrt(np.mean((mfs - whole_mfs) ** 2) / whole_mfs.var(axis=0).mean())),
            shared_neighbours(mfs_lsa(whole_mfs), mfs_lsa(mfs)),
            float((unit(sound) * whole_sound).sum(axis=1).mean()),
            shared_neighbours(whole_sound, sound),
        ]
        for (count, length), (mfs, sound) in zip(PLANS[1:], parts, strict=True)
    ]
    titles = [
        "MFS error over spread between tracks",
        "MFS: ten nearest kept",
        "Sound: cosine",
        "Sound: ten nearest kept",
    ]
    print(table([f"Excerpts ({len(tracks)} tracks)", *titles], rows))


if __name__ == "__main__":
    evaluate()
