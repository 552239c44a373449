"""Analysis beside its peers, in one run: python -m lab.benchmarks.analysis MUSIC..."""

import os
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import librosa
import numpy as np
import psutil
import pymusly
from threadpoolctl import threadpool_limits

from lab.benchmarks.measuring import peak_megabytes, seconds
from lab.encode import FORMATS, encode, songs
from lab.options import music_folders, work_folder
from lab.report import table
from musrec_desktop.audio.decode import read_excerpts
from musrec_desktop.audio.network import run_network
from musrec_desktop.audio.spectra import log_mel
from musrec_desktop.library.analysis.analyses import discard_analyses
from musrec_desktop.library.analysis.analysing import analyse_tracks
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.scan.scanning import Scan
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.runtime.workers import WorkerPool

_ROUNDS, _FORMAT_ROUNDS, _COPIES = 3, 5, 4


class Pipeline:
    """The product's own path, from opening a file to committing its row, with workers running."""

    def __init__(self, paths: list[Path], folder: Path, workers: int) -> None:
        (folder / "music").mkdir(parents=True)
        for number, path in enumerate(paths):
            (folder / "music" / f"{number}{path.suffix}").symlink_to(path.resolve())
        self.library, self.pool = Library.open(folder / "library.db"), WorkerPool(workers)
        add_root(self.library, folder / "music")
        list(Scan(self.library, self.pool))
        self.seconds_a_track()

    def seconds_a_track(self) -> float:
        ids = [track.id for track in all_tracks(self.library)]
        discard_analyses(self.library, ids)
        taken = seconds(lambda: list(analyse_tracks(self.library, self.pool, ids)))
        assert {track.status for track in all_tracks(self.library)} == {"ready"}
        return taken / len(ids)

    def worker_megabytes(self) -> float:
        return peak_megabytes(self.pool.submit(os.getpid).result())


def each(work, items) -> float:
    return seconds(lambda: [work(item) for item in items]) / len(items)


def with_librosa(path: Path) -> None:
    samples, rate = librosa.load(path)
    librosa.feature.melspectrogram(y=samples, sr=rate)


def decode(path: Path) -> list:
    return read_excerpts(os.fsencode(path)).samples


def against_peers(mp3s: list[Path], scratch: Path) -> str:
    one, two = (Pipeline(mp3s * _COPIES, scratch / str(workers), workers) for workers in (1, 2))
    jukebox, mels = pymusly.MuslyJukebox(), [log_mel(decode(path)) for path in mp3s]
    with_librosa(mp3s[0])
    run_network(mels[0])
    contenders = {
        "musrec, one worker": one.seconds_a_track,
        "musrec, two workers": two.seconds_a_track,
        "pymusly, 30 s excerpt": lambda: each(
            lambda path: jukebox.track_from_audiofile(str(path), 30, -48), mp3s
        ),
        "`librosa.load` and `melspectrogram`": lambda: each(with_librosa, mp3s),
        "decoding the same excerpts": lambda: each(decode, mp3s),
        "the network alone": lambda: each(run_network, mels),
    }
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(_ROUNDS)]
    medians = {name: statistics.median(one[name] for one in rounds) for name in contenders}
    ours = medians["musrec, one worker"]
    rows = [[name, f"{1000 * taken:.0f}", f"{taken / ours:.2f}"] for name, taken in medians.items()]
    overhead = (ours - medians["the network alone"]) / medians["decoding the same excerpts"]
    return table([f"{len(mp3s)} MP3s", "ms a track", "Times one worker"], rows) + (
        f"\nWithout the network, analysis takes {overhead:.2f} times as long as decoding. "
        f"Two workers do {ours / medians['musrec, two workers']:.2f} times as much as one. "
        f"A worker peaks at {one.worker_megabytes():.0f} MB.\n"
    )


def long_file(mp3: Path, work: Path, scratch: Path) -> str:
    path = work / "three hours.mp3"
    if not path.exists():
        subprocess.run(
            [
                "ffmpeg",
                "-v",
                "error",
                "-stream_loop",
                "-1",
                "-i",
                mp3,
                "-t",
                "10800",
                "-c",
                "copy",
                path,
            ],
            check=True,
        )
    pipeline = Pipeline([path], scratch / "long", 1)
    worker = psutil.Process(pipeline.pool.submit(os.getpid).result())
    before, taken = worker.io_counters().read_chars, pipeline.seconds_a_track()
    read = (worker.io_counters().read_chars - before) / 1e6
    return (
        f"A three-hour MP3 of {path.stat().st_size / 1e6:.0f} MB takes {1000 * taken:.0f} ms, "
        f"{read:.1f} MB of it are read, and the worker peaks at "
        f"{pipeline.worker_megabytes():.0f} MB.\n"
    )


def by_format(originals: list[Path], work: Path, scratch: Path) -> str:
    """The formats take turns, so that a change in the machine's speed falls on all alike."""
    files = {
        name: [encode(song, work / "music", name) for song in originals] * _COPIES
        for name in FORMATS
    }
    pipelines = {name: Pipeline(paths, scratch / name, 1) for name, paths in files.items()}
    rounds = [
        [(pipelines[name].seconds_a_track(), each(decode, paths)) for name, paths in files.items()]
        for _ in range(_FORMAT_ROUNDS)
    ]
    medians = dict(zip(files, 1000 * np.median(rounds, axis=0), strict=True))
    mp3 = statistics.mean(whole for name, (whole, _) in medians.items() if name.startswith("MP3"))
    rows = [
        [name, f"{whole:.0f}", f"{decoding:.0f}", f"{whole / mp3:.2f}", f"{whole / decoding:.2f}"]
        for name, (whole, decoding) in medians.items()
    ]
    return table(["Format", "ms a track", "Of which decoding", "Times MP3", "Times decoding"], rows)


@click.command()
@music_folders
@work_folder
def benchmark(music: tuple[Path, ...], work: Path) -> None:
    originals = songs(music, 16)
    mp3s = [
        encode(song, work / "music", ["MP3 320", "MP3 V2"][at % 2])
        for at, song in enumerate(originals)
    ]
    with TemporaryDirectory() as scratch, threadpool_limits(1):
        print(against_peers(mp3s, Path(scratch)), long_file(mp3s[0], work, Path(scratch)), sep="\n")
        print(by_format(originals[1:4:2], work, Path(scratch)))


if __name__ == "__main__":
    benchmark()
