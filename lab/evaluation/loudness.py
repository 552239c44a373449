"""Measured loudness against FFmpeg's ebur128: python -m lab.evaluation.loudness MUSIC..."""

import os
import re
import subprocess
from pathlib import Path

import click
import numpy as np

from lab.encode import songs
from lab.options import music_folders
from musrec_desktop.audio.analysis import analyse


def whole_track_lufs(path: Path) -> float:
    command = [
        "ffmpeg",
        "-nostats",
        "-i",
        path,
        "-vn",
        "-af",
        "ebur128=framelog=verbose",
        "-f",
        "null",
        "-",
    ]
    log = subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=True
    ).stderr
    return float(re.findall(r"I:\s+(-?[\d.]+) LUFS", log)[-1])


@click.command()
@music_folders
@click.option("--count", default=40, show_default=True)
def evaluate(music: tuple[Path, ...], count: int) -> None:
    errors = np.array(
        [
            analyse(os.fsencode(path)).measures["loudness"] - whole_track_lufs(path)
            for path in songs(music, count)
        ]
    )
    print(
        f"{len(errors)} tracks: {np.abs(errors).mean():.2f} dB off on average, "
        f"{np.abs(errors).max():.1f} at worst, with a bias of {errors.mean():+.2f}."
    )


if __name__ == "__main__":
    evaluate()
