"""A first scan with analysis, on a slow disk: python -m lab.benchmarks.slow_disk MUSIC...

slow_disk.c adds the waits, so this needs a C compiler.
"""

import os
import subprocess
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from lab.benchmarks.measuring import MUSREC, seconds
from lab.encode import encode, songs
from lab.options import music_folders, work_folder
from lab.report import table
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import status_counts

_TRACKS_AN_ALBUM = 12


def tracks_a_second(music: Path, count: int, environment: dict[str, str]) -> float:
    with TemporaryDirectory() as folder:
        command = [*MUSREC, "--library", (path := Path(folder, "library.db")), "scan", music]
        options = {"env": os.environ | environment, "check": True, "capture_output": True}
        taken = seconds(lambda: subprocess.run(command, **options))
        assert status_counts(Library.open(path)) == {"ready": count}
    return count / taken


@click.command()
@music_folders
@work_folder
@click.option("--format", "formats", multiple=True, default=["MP3 V2", "FLAC", "Vorbis", "AAC"])
@click.option("--count", default=360, show_default=True)
def benchmark(music: tuple[Path, ...], work: Path, formats: list[str], count: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    library, source = work.resolve() / "slow_disk.so", Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-o", library, source], check=True)
    rows = []
    for name in formats:
        encoded = [encode(song, work / "music", name) for song in songs(music, 6)]
        with TemporaryDirectory(dir=work.resolve()) as folder:
            for number, song in enumerate(islice(cycle(encoded), count)):
                album = Path(folder, str(number // _TRACKS_AN_ALBUM))
                album.mkdir(exist_ok=True)
                (album / f"{number}{song.suffix}").hardlink_to(song)
            slowed = {"LD_PRELOAD": str(library), "SLOW_FOLDER": folder}
            warm, slow = (tracks_a_second(Path(folder), count, one) for one in ({}, slowed))
        rows.append([name, f"{warm:.1f}", f"{slow:.1f}", f"{slow / warm:.0%}"])
    print(table([f"{count} tracks", "A second, warm", "On the slow disk", "Share"], rows))


if __name__ == "__main__":
    benchmark()
