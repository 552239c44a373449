"""Commands and queries at several library sizes: python -m lab.benchmarks.scale"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import numpy as np

from lab.benchmarks import big_library
from lab.benchmarks.history import history
from lab.benchmarks.measuring import (
    MUSREC,
    median_seconds,
    peak_megabytes,
    seconds,
    start_workers_as_musrec_does,
)
from lab.benchmarks.server import timed_calls
from lab.options import work_folder
from lab.report import table
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root, all_roots
from musrec_desktop.library.scan.scanning import SETTLING_SECONDS, Scan
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.mixes.describe.mixing import described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.for_you import for_you
from musrec_desktop.mixes.library_map import library_map
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.mixes.search import Search
from musrec_desktop.mixes.smart_playlists import smart_track_ids
from musrec_desktop.mixes.stations import Station, next_radio_tracks, plan_journey
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import WorkerPool, core_count

_QUERIES = [
    "dustla rock",
    "path:dust format:mp3",
    "(tag:jazz OR genre:rock) bpm:150-170 -artist:la played:>1y",
]
_SMART_PLAYLISTS = [
    SmartPlaylist(1, "never played, latest first", "plays:0", sort="-added"),
    SmartPlaylist(2, "two random hours", "year:<2020", sort="random", most_minutes=120),
]
_DESCRIPTIONS = [
    "quiet Sunday morning, no vocals, 2 hours",
    "angry 90s guitars like this song",
    "jazz, blues or soul for a dinner party, rising, 3 hours",
    "radiohed meets Miles Davis",
]


def build(folder: Path, count: int, seed: int) -> tuple[Library, dict[str, str]]:
    if not (folder / "music").exists():
        big_library.write_files(folder / "music", count, seed)
        time.sleep(SETTLING_SECONDS)  # a scan waits for files that were just written
    shutil.rmtree(folder / "data", ignore_errors=True)
    library = Library.open(folder / "data/library.db")
    add_root(library, folder / "music")
    with WorkerPool(core_count()) as pool:
        scan = iter(Scan(library, pool))
        first = seconds(lambda: next(scan))
        rest = seconds(lambda: list(scan))
    big_library.make_up_analyses_and_tags(library, seed)
    big_library.make_up_similar_lists(library, seed)
    with WorkerPool() as pool:
        refit = seconds(pool.submit(refit_if_needed, library, "best").result)
        memory = peak_megabytes(pool.submit(os.getpid).result())
    library.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    size = library.path.stat().st_size
    with WorkerPool() as pool:
        thesis = seconds(pool.submit(refit_if_needed, library, "dynamic-hybrid").result)
    # Or every copy of the library that a later timing makes would be twice as large.
    library.db.executescript("DELETE FROM arrays WHERE name = 'dynamic-hybrid'; VACUUM")
    return library, {
        "First scan: first tracks listed": f"{first:.2f} s",
        "First scan: files a second": f"{count / (first + rest):,.0f}",
        "Full refit": f"{refit:.1f} s",
        "Full refit: memory": f"{memory:,.0f} MB",
        "Full refit of `dynamic-hybrid`": f"{thesis:.1f} s",
        "Library file, a track": f"{size / count / 1000:.1f} KB",
    }


def commands(library: Library) -> dict[str, str]:
    def run(*words: object, times: int = 3) -> str:
        command = [*MUSREC, "--library", library.path, *words]
        taken = median_seconds(
            partial(subprocess.run, check=True, capture_output=True), [command] * times
        )
        return f"{taken:.2f} s"

    tracks = tracks_by_id(library, [77, 900])
    song, other = (os.fsdecode(track.path) for track in tracks)
    tags, playlist = library.path.with_name("tags.csv"), library.path.with_name("evening.m3u8")
    write_m3u(playlist, tracks_by_id(library, range(1, 500)))
    return {
        "`musrec --help`": run("--help"),
        "`musrec scan`, unchanged": run("scan"),
        "`musrec similar`": run("similar", song),
        "`musrec tags`": run("tags", song),
        "`musrec guide`": run("guide", "Dylan, Bob"),
        "`musrec list`, a query": run("list", "dustla"),
        "`musrec list --json`, everything": run("list", "--json"),
        "`musrec radio`": run("radio", song),
        "`musrec journey`": run("journey", song, other),
        "`musrec mix`": run("mix", _DESCRIPTIONS[0]),
        "`musrec mix`, with names": run("mix", " meets ".join(track.artist for track in tracks)),
        "`musrec for-you`": run("for-you"),
        "`musrec map --json`, laid out": run("map", "--json"),
        "`musrec export-tags`": run("export-tags", tags, times=1),
        "`musrec import-playlist`": run("import-playlist", playlist, times=1),
        "`musrec edit`": run("edit", song, "--set", "year=1999", times=1),
        "`musrec pair`": run("pair"),
    }


def asking(recommender: Recommender) -> dict[str, Callable[[int], object]]:
    """Each question gets a new Search, which would otherwise remember its terms."""
    library, model, catalogue = recommender.library, recommender.model, recommender.search.catalogue

    def query(text: str, _: int) -> object:
        return Search(catalogue, model)(text)

    def smart(playlist: SmartPlaylist, _: int) -> object:
        return smart_track_ids(playlist, Search(catalogue, model), None)

    def mix(words: str, seed: int) -> object:
        fresh = Recommender(library, model, Search(catalogue, model))
        description = parse_description(fresh, words, [seed])
        return described_mix(fresh, description, RecommendOptions(length=0, seed=seed))

    leaning = RecommendOptions(energy=1, tempo=1, mood=-1, era=-1, minutes=120, only="vocals:no")
    return {
        **{f"Query `{text}`": partial(query, text) for text in _QUERIES},
        **{f"Smart playlist: {one.name}": partial(smart, one) for one in _SMART_PLAYLISTS},
        **{f"Mix: {words}": partial(mix, words) for words in _DESCRIPTIONS},
        "Two hours, steered and limited": lambda seed: recommender.similar([seed], leaning),
    }


def queries(library: Library, count: int) -> dict[str, str]:
    heard = np.random.default_rng(0).integers(1, count, count // 10).tolist()
    with library.writing():
        for number, track_id in enumerate(heard):
            record_listen(library, Listen(track_id, 1, played=number % 5 > 0))
    ids = heard[:100]
    recommender = recommender_for(library)
    steered = RecommendOptions(more=("jazz",), less=("rock",), familiarity=-1)
    thirty = RecommendOptions(length=30)
    mix = for_you(recommender, thirty)[0].name
    questions = {
        "Ten similar tracks": lambda seed: recommender.similar([seed], RecommendOptions(length=10)),
        "Fifty, steered": lambda seed: recommender.similar([seed], steered),
        "Fifty, from a mixed playlist": lambda seed: recommender.similar(
            [seed, *ids[:30]], RecommendOptions()
        ),
        "Radio's next track": lambda seed: next_radio_tracks(
            recommender, Station("", (seed,), skipped=(5,)), ids, 1
        ),
        "Journey of 12": lambda seed: plan_journey(
            recommender, seed, count, RecommendOptions(length=12)
        ),
        "For you, one mix": lambda _: for_you(recommender, thirty, only=mix)[0].explained(
            recommender
        ),
        "For you, all five mixes": lambda _: for_you(recommender, thirty),
    }
    questions |= asking(recommender)
    found = {
        name: f"{1000 * median_seconds(ask, ids[:9]):.0f} ms" for name, ask in questions.items()
    }
    with WorkerPool() as pool:
        return found | {
            "Laying out the map": f"{seconds(pool.submit(library_map, library).result):.1f} s"
        }


def window(library: Library, count: int) -> Iterator[dict[str, str]]:
    def run(module: str, *arguments: object) -> dict[str, str]:
        command = [sys.executable, "-m", f"lab.benchmarks.{module}", *map(str, arguments)]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # as musrec sets it
        return json.loads(subprocess.check_output(command, env=environment))

    music = os.fsdecode(all_roots(library)[0].path)
    yield run("first_scan", music, count)
    for module in ("described", "window", "tidying", "everyday"):
        yield run(module, library.path)


def parts(library: Library, count: int, with_window: bool) -> Iterator[dict[str, str]]:
    """The figures of a built library, a group at a time."""
    yield queries(library, count)
    yield commands(library)
    yield history(library)
    yield {f"Server: {name}": taken for name, taken, _ in timed_calls(library.path)}
    if with_window:
        yield from window(library, count)


@click.command()
@work_folder
@click.option("--size", "sizes", multiple=True, default=[1000, 10_000, 100_000], show_default=True)
@click.option("--seed", default=0, help="Another seed makes other libraries.")
@click.option(
    "--window/--no-window", "with_window", default=True, help="The window needs a display."
)
def benchmark(work: Path, sizes: list[int], seed: int, with_window: bool) -> None:
    start_workers_as_musrec_does()
    columns = []
    for count in sizes:
        library, figures = build(work.resolve() / f"library-{count}-{seed}", count, seed)
        click.echo(f"{count:,} tracks: {figures}", err=True)
        for part in parts(library, count, with_window):
            click.echo(f"{count:,} tracks: {part}", err=True)  # a whole run takes many minutes
            figures |= part
        columns.append(figures)
    print(
        table(
            ["Tracks", *(f"{count:,}" for count in sizes)],
            ([name, *(column[name] for column in columns)] for name in columns[0]),
        )
    )


if __name__ == "__main__":
    benchmark()
