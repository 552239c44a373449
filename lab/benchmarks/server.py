"""`musrec serve` over loopback, and the window while it serves.

python -m lab.benchmarks.server beside LIBRARY SUPYSONIC_BIN
python -m lab.benchmarks.server calls LIBRARY
python -m lab.benchmarks.server desk LIBRARY

LIBRARY is one that lab.benchmarks.scale made, and a copy of it is served. SUPYSONIC_BIN is the bin
folder of an environment that has supysonic and waitress.
"""

import os
import re
import socket
import statistics
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import click
import numpy as np
import psutil

from lab.benchmarks.measuring import MUSREC, peak_megabytes, seconds, start_workers_as_musrec_does
from lab.benchmarks.subsonic_client import (
    REPEATS,
    STREAMING_SECONDS,
    STREAMS,
    Client,
    first_sound,
    stream_to_four,
    streamed_ids,
)
from lab.options import library_file
from lab.report import table
from musrec_desktop.core.settings import Setting
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root, all_roots
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.server import devices
from tests.audio_files import sound, write_audio

WORDS = ["dustla", "sunbel", "rokami", "shivo", "plemo", "kane", "luta", "ghtri", "anor", "mila"]


@contextmanager
def copy_of(path, *, with_songs=False):
    """A copy of the library, with a fitted model, a login and some four-minute FLAC files."""
    with TemporaryDirectory() as name:
        Library.open(path).back_up(Path(name, "library.db"))
        library = Library.open(Path(name, "library.db"))
        if with_songs:
            for number in range(STREAMS):
                samples = sound("beat", number, seconds=240)
                write_audio(Path(name, f"songs/{number}.flac"), samples, title=f"Streamed {number}")
            add_root(library, Path(name, "songs"))
        with WorkerPool() as pool:
            pool.submit(refit_if_needed, library, "best").result()
        device = devices.pair(library, "lab")
        try:
            yield library, device
        finally:
            devices.revoke(library, "lab")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(library, device):
    words = "--library", library.path, "serve", "--host", "127.0.0.1", "--port", "0"
    with running(*MUSREC, *words) as process:
        port = int(re.search(r":(\d+)\.", process.stderr.readline())[1])
        client = Client(port, device.user, device.secret)
        client.body("getPlaylists")
        wait_until_idle(process.pid)
        yield client, psutil.Process(process.pid)


def wait_until_idle(pid):
    def used():
        family = [process := psutil.Process(pid), *process.children()]
        return sum(sum(one.cpu_times()[:4]) for one in family)

    for _ in range(200):
        before = used()
        time.sleep(3)
        if abs(used() - before) < 0.1:
            return


@contextmanager
def supysonic(programs, music):
    with TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
        free.close()
        settings = f"[base]\ndatabase_uri = sqlite:///{name}/db\n[webapp]\ncache_dir = {name}\n"
        Path(name, "supysonic.conf").write_text(settings)
        for words in (
            "user add lab -p lab",
            f"folder add music {music}",
            "folder scan --foreground",
        ):
            command = [programs / "supysonic-cli", *words.split(maxsplit=4)]
            subprocess.run(command, cwd=name, check=True, capture_output=True)
        words = "--host", "127.0.0.1", "--port", str(port)
        with running(programs / "supysonic-server", *words, cwd=name) as process:
            wait_until_idle(process.pid)
            yield Client(port, "lab", "lab")


def milliseconds(taken):
    return f"{1000 * taken:,.{taken < 0.01:d}f} ms"


@click.group()
def benchmark():
    start_workers_as_musrec_does()


@benchmark.command()
@library_file
@click.argument("programs", metavar="SUPYSONIC_BIN", type=click.Path(exists=True, path_type=Path))
def beside(path, programs):
    """The same calls to musrec and to supysonic, which scans the same files."""
    pages = [{"offset": 50 * number} for number in range(REPEATS)]
    words = [{"query": word} for word in WORDS]
    tasks = {
        "Full sync": lambda client: seconds(client.sync),
        "50 albums by name": lambda client: client.median(
            "getAlbumList2", pages, type="alphabeticalByName", size=50
        ),
        "500 newest albums": lambda client: client.median("getAlbumList2", type="newest", size=500),
        "Search": lambda client: client.median("search3", words),
    }
    with (
        copy_of(path) as (library, device),
        served(library, device) as (ours, _),
        supysonic(programs.absolute(), os.fsdecode(all_roots(library)[0].path)) as theirs,
    ):
        assert ours.sync() == theirs.sync()
        times = {name: (task(ours), task(theirs)) for name, task in tasks.items()}
    rows = [
        [name, *map(milliseconds, pair), f"{pair[1] / pair[0]:.1f}"] for name, pair in times.items()
    ]
    print(table(["", "musrec", "supysonic", "Times as fast"], rows))


def timed_calls(path):
    """A row for each kind of call: its name, median time, and the server's mean processor time."""
    with (
        copy_of(path, with_songs=True) as (library, device),
        served(library, device) as (client, server),
    ):
        songs = client("getRandomSongs", "randomSongs", size=REPEATS)["song"]
        streamed = streamed_ids(client)
        songs = [song for song in songs if song["id"] not in streamed]  # they have no cover
        by = {key: [{"id": song[key]} for song in songs] for key in ("id", "albumId", "artistId")}
        once = [{}] * REPEATS
        asked = {
            "All artists": ("getArtists", once, {}),
            "An artist": ("getArtist", by["artistId"], {}),
            "An album": ("getAlbum", by["albumId"], {}),
            "500 newest albums": ("getAlbumList2", once, {"type": "newest", "size": 500}),
            "500 random songs": ("getRandomSongs", once, {"size": 500}),
            "Genres": ("getGenres", once, {}),
            "Playlists": ("getPlaylists", once, {}),
            "Search": ("search3", [{"query": word} for word in WORDS], {}),
            "A cover, 300 pixels": ("getCoverArt", by["albumId"], {"size": 300}),
            "50 similar songs": ("getSimilarSongs2", by["id"], {}),
            "Similar artists": ("getArtistInfo2", by["artistId"], {}),
            "Top songs": ("getTopSongs", by["artistId"], {}),
            "A sonic path": (
                "findSonicPath",
                [{"startSongId": a["id"], "endSongId": b["id"]} for a, b in pairwise(songs)],
                {},
            ),
            "A described mix": ("search3", once, {"query": "mix calm jazz"}),
            "A play": ("scrobble", by["id"], {}),
        }
        rows = []

        def measure(name, work, calls=1):
            before, taken = sum(server.cpu_times()[:2]), work()
            used = (sum(server.cpu_times()[:2]) - before) / calls
            rows.append([name, milliseconds(taken), milliseconds(used)])

        for form in ("json", "xml"):
            measure(
                f"Full sync, {form.upper()}", lambda form=form: seconds(lambda: client.sync(form))
            )
        for name, (endpoint, variants, fixed) in asked.items():
            measure(name, partial(client.median, endpoint, variants, **fixed), len(variants))
        for codec in ("opus", "mp3"):
            starts = [first_sound(client, song, codec) for song in streamed]
            rows.append([f"First 8 KB of {codec}", milliseconds(statistics.median(starts)), ""])
        return [*rows, ["Memory", f"{peak_megabytes(server.pid):.0f} MB", ""]]


@benchmark.command()
@library_file
def calls(path):
    """The time of each kind of call."""
    print(table(["", "Time", "Processor"], timed_calls(path)))


@benchmark.command()
@library_file
def desk(path):
    """Dropouts at the desk, and the window's longest pause, while other devices are served."""
    from lab.benchmarks.dropouts import listen
    from lab.benchmarks.window import Bench, longest_pause
    from musrec_desktop.playback.messages import Source, Span
    from musrec_desktop.ui.launch import start_application
    from tests.playback.signals import write_exactly
    from tests.sound_server import RATE, SoundServer

    start_application()
    with (
        copy_of(path, with_songs=True) as (library, device),
        SoundServer() as speakers,
        WorkerPool() as phones,
    ):
        os.environ.update(speakers.environment)
        library.set_setting(Setting.SERVER, {"host": "127.0.0.1", "port": 0})
        library.set_setting(Setting.SERVING, True)
        bench = Bench(library.path)
        bench.settle()
        client = Client(
            urlsplit(bench.context.serving.addresses[0]).port, device.user, device.secret
        )
        steady = write_exactly(library.path.with_name("steady.flac"), np.full((40 * RATE, 2), 0.25))
        rows = []
        for name, work, argument in (
            ("Nothing", time.sleep, STREAMING_SECONDS),
            ("Four converted streams", stream_to_four, client),
            ("A full sync", Client.sync, client),
        ):
            pauses = []

            def serve(work=work, argument=argument, pauses=pauses):
                pauses.append(longest_pause((future := phones.submit(work, argument)).done))
                future.result()

            rows.append(
                [name, *listen(speakers, Source(Span(steady)), serve), milliseconds(*pauses)]
            )
        bench.window.close()
    print(table(["During", "Seconds", "Dropouts", "Lost, ms", "Longest pause"], rows), flush=True)
    os._exit(0)


if __name__ == "__main__":
    benchmark()
