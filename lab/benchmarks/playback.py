"""Delay and cost of playing, beside mpv, through a private PulseAudio with a null sink.

python -m lab.benchmarks.playback SONG

The delay runs from the request until the sink's monitor hears the new sound, so it includes up to
15 ms of recording. CPU time is the window's + the engine's. Needs ffmpeg, mpv and PulseAudio.
"""

import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click
import numpy as np
import psutil

from lab.benchmarks.measuring import start_workers_as_musrec_does
from lab.benchmarks.window import Bench, wait
from lab.report import table
from musrec_desktop.audio.decode import read_samples
from musrec_desktop.core.settings import Setting
from musrec_desktop.ui.launch import start_application
from tests.sound_server import RATE, SoundServer, wait_until

FORMATS = {
    "flac": ["-sample_fmt", "s16"],
    "mp3": ["-q:a", "2"],
    "m4a": ["-b:a", "192k"],
    "opus": [],
}
SONG_SECONDS, TRIALS = 240, 7


class Musrec:
    """The real window. Its CPU time and the engine's both count."""

    def __init__(self, folder, paths):
        self._bench = Bench(folder / f"{paths[0].suffix[1:]}.db")
        self._player, store = self._bench.context.player, self._bench.context.store
        store.settings.set(Setting.REPLAYGAIN, False)  # the recording must reach a known level
        self._bench.context.indexing.add_paths([paths[0].parent])
        wait(lambda: [track.status for track in store.snapshot.catalogue] == ["ready"] * 2)
        self._bench.settle()
        self._ids = {track.path: track.id for track in store.snapshot.catalogue}
        self._player.audio.start()
        wait(lambda: self._player.audio.devices.names)
        self.pids = [os.getpid(), self._player.audio.engine.process.pid]

    def play(self, path):
        self._player.play_tracks([self._ids[bytes(path)]])

    def seek(self, seconds):
        self._player.seek(round(1000 * seconds))

    def close(self):
        self._bench.window.close()


def idle(seconds):
    wait(at_most=seconds, every_ms=round(1000 * seconds * 1.06))  # Qt's timers may be 5% early


class Mpv:
    def __init__(self, folder, _paths):
        path = folder / "mpv.socket"
        options = ["--no-config", "--idle", "--no-video", "--no-terminal", "--ao=pulse"]
        self._process = subprocess.Popen(["mpv", *options, f"--input-ipc-server={path}"])
        self.pids, self._socket = [self._process.pid], socket.socket(socket.AF_UNIX)
        wait_until(lambda: not self._socket.connect_ex(str(path)))

    def play(self, path):
        self._command("loadfile", str(path))

    def seek(self, seconds):
        self._command("seek", seconds, "absolute+exact")

    def close(self):
        self._process.kill()
        self._process.wait()

    def _command(self, *words):
        self._socket.sendall(json.dumps({"command": words}).encode() + b"\n")


def write_sides(song, folder, suffix):
    """Two files that change sides halfway, so that a recording shows where the player is."""
    folder.mkdir()
    paths = [folder / f"{side}.{suffix}" for side in ("left", "right")]
    time = np.arange(SONG_SECONDS * RATE) / RATE
    music = np.resize(read_samples(os.fsencode(song), seconds=SONG_SECONDS), len(time))
    sound, is_early = music / 2 + 0.1 * np.sin(3000 * time), time < SONG_SECONDS / 2
    sides = np.stack([sound * is_early, sound * ~is_early], axis=1).astype("<f4")
    raw = ["-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", "-"]
    for path, samples in zip(paths, [sides, sides[:, ::-1]], strict=True):
        command = ["ffmpeg", "-v", "error", *raw, *FORMATS[suffix], path]
        subprocess.run(command, input=samples.tobytes(), check=True)
    return paths


def delay_ms(recording, side, act):
    idle(0.7)
    known, started = len(recording.blocks), time.monotonic()
    act()
    is_heard = lambda samples: np.abs(samples[:, side]).max() > 0.03  # noqa: E731
    heard = wait_until(lambda: [at for at, one in recording.blocks[known:] if is_heard(one)])
    return 1000 * (heard[0] - started)


def cpu_seconds(pid):
    """Of the threads alive now, to the nanosecond; psutil counts in hundredths of a second."""
    files = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


def overlap_ms(recording):
    """How long both sides have sounded at once, which is the old sound under the new."""
    idle(0.3)
    blocks = [np.abs(samples).max(axis=0) for _, samples in recording.blocks]
    return 1000 * len(recording.samples) / RATE * np.mean(np.min(blocks, axis=1) > 0.03)


def measure(player, server, paths, seconds):
    with server.record() as recording:
        first = delay_ms(recording, 0, lambda: player.play(paths[0]))
        sides = [(trial + 1) % 2 for trial in range(TRIALS + 1)]
        clicks = [delay_ms(recording, side, lambda s=side: player.play(paths[s])) for side in sides]
        targets = [(side, side * SONG_SECONDS / 2 + 30 + 5 * n) for n, side in enumerate(sides)]
        seeks = [delay_ms(recording, side, lambda t=to: player.seek(t)) for side, to in targets]
        overlap = overlap_ms(recording) / (len(clicks) + len(seeks))
    idle(2)
    before, started = np.array(list(map(cpu_seconds, player.pids))), time.monotonic()
    idle(seconds)
    cpu = 100 * (list(map(cpu_seconds, player.pids)) - before) / (time.monotonic() - started)
    delays = [f"{statistics.median(some):.0f} ({max(some):.0f})" for some in (clicks, seeks)]
    megabytes = psutil.Process(player.pids[-1]).memory_full_info().uss / 1e6
    shares = " + ".join(f"{one:.1f}" for one in cpu)
    return [f"{first:.0f}", *delays, f"{overlap:.0f}", shares, f"{megabytes:.0f}"]


@click.command()
@click.argument("song", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--format", "formats", type=click.Choice(FORMATS), multiple=True, default=list(FORMATS)
)
@click.option("--seconds", default=20, help="Of playing, over which CPU time is measured.")
def benchmark(song, formats, seconds) -> None:
    start_workers_as_musrec_does()
    start_application()
    rows = []
    with tempfile.TemporaryDirectory() as name, SoundServer() as server:
        os.environ.update(server.environment)
        for suffix in formats:
            paths = write_sides(song, Path(name, suffix), suffix)
            for kind in (Musrec, Mpv):
                with closing(kind(Path(name), paths)) as player:
                    rows.append(
                        [suffix, kind.__name__.lower(), *measure(player, server, paths, seconds)]
                    )
    header = [
        "Format",
        "Player",
        "From silence, ms",
        "Another track, ms (worst)",
        "Seek, ms (worst)",
        "Overlap, ms",
    ]
    print(table([*header, "% of a core", "Audio process, MB"], rows), flush=True)
    os._exit(0)


if __name__ == "__main__":
    benchmark()
