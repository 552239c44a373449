"""Holes in the sound while the real window scans and refits, heard on a private PulseAudio.

python -m lab.benchmarks.dropouts LIBRARY

LIBRARY is one that lab.benchmarks.scale made. A copy of it is refitted, and then its music is
scanned into an empty library. A steady level plays throughout, so that any zero is a dropout
and any sudden step a click. With --seek, a zero that is faded into is only a wait for the seek.
"""

import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from PySide6.QtCore import QCoreApplication, QTimer

from lab.benchmarks.measuring import start_workers_as_musrec_does
from lab.benchmarks.window import Bench, wait
from lab.report import table
from musrec_desktop.core.audio_output import AudioOutput
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import all_roots
from musrec_desktop.playback.messages import Source, Span
from musrec_desktop.runtime.main_thread import MainThread
from musrec_desktop.runtime.progress import Activity
from musrec_desktop.ui.launch import start_application
from musrec_desktop.ui.state.event_loop import QtEventLoop
from tests.playback.signals import write_exactly
from tests.sound_server import RATE, SoundServer

ANALYSIS_SECONDS, SEEK_EVERY_MS = 20, 500
CLICK = 0.003  # from one sample to the next; two fades at once reach 0.0018


def listen(server, song, seek, work):
    """Seconds played, holes, their total length in milliseconds, and clicks."""
    audio = AudioOutput(MainThread(QtEventLoop(QCoreApplication.instance())))

    def play():
        audio.load(song)
        audio.prepare(song, song)

    audio.ended.connect(play)
    play()
    wait(lambda: audio.milliseconds > 500)
    seeking = QTimer(interval=SEEK_EVERY_MS)
    seeking.timeout.connect(lambda: audio.seek(1000 + (audio.milliseconds + 7000) % 30_000))
    with server.record() as recording:
        if seek:
            seeking.start()
        started = time.monotonic()
        work()
        seconds, heard = time.monotonic() - started, recording.samples[:, 0]
    seeking.stop()
    audio.close()
    silent, clicks = heard == 0, np.count_nonzero(np.abs(np.diff(heard)) > CLICK)
    holes = np.count_nonzero(np.diff(silent.astype(int), prepend=0) == 1)
    return round(seconds), holes, round(1000 * silent.sum() / RATE), clicks


def refit(path):
    bench = Bench(path)
    bench.context.indexing.set_paused(True)
    wait(lambda: bench.context.store.snapshot.model, every_ms=100)
    bench.window.close()


def scan(path, music):
    bench = Bench(path)
    indexing = bench.context.indexing
    indexing.add_paths(music)
    wait(
        lambda: indexing.progress and indexing.progress.activity == Activity.ANALYSING, every_ms=100
    )
    wait(at_most=ANALYSIS_SECONDS, every_ms=100)
    print(f"Scanned {len(bench.context.store.snapshot.catalogue):,} tracks")
    bench.window.close()


@click.command()
@click.argument("library", type=click.Path(exists=True, dir_okay=False))
@click.option("--seek", is_flag=True, help="Seek twice a second meanwhile.")
def benchmark(library, seek) -> None:
    start_workers_as_musrec_does()
    start_application()
    with TemporaryDirectory() as name, SoundServer() as server:
        os.environ.update(server.environment)
        folder = Path(name)
        song = Source(Span(write_exactly(folder / "steady.flac", np.full((40 * RATE, 2), 0.25))))
        full = Library.open(Path(shutil.copy(library, folder / "full.db")))
        with full.writing() as db:
            db.execute("DELETE FROM arrays")  # so that the window must fit a model
        music = [
            Path(os.fsdecode(root.path)) for root in all_roots(full) if os.path.isdir(root.path)
        ]
        rows = [
            ["Opening and a refit", *listen(server, song, seek, lambda: refit(full.path))],
            ["A first scan", *listen(server, song, seek, lambda: scan(folder / "empty.db", music))],
        ]
    print(table(["During", "Seconds", "Dropouts", "Lost, ms", "Clicks"], rows), flush=True)
    os._exit(0)


if __name__ == "__main__":
    benchmark()
