"""What the artist guide adds to a refit and to the start: python -m lab.benchmarks.guide LIBRARY

LIBRARY is one that lab.benchmarks.scale made. Every timing is of a fresh process on a copy, with
the guide's entries and without them in turn. The window needs a display.
"""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from lab.benchmarks.measuring import seconds, start_workers_as_musrec_does
from lab.options import library_file
from lab.report import table
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.refit import refit
from musrec_desktop.tags import guide

_OFFLINE = "DELETE FROM tag_sets; DELETE FROM similar_lists;"
_LIBRARIES = {
    "tagged": "",
    "genres": _OFFLINE,  # those of the files
    "untagged": f"{_OFFLINE} UPDATE tracks SET genre_lines = '';",
}


def refit_seconds(path: Path) -> float:
    library = Library.open(path)
    return seconds(lambda: refit(library, "best"))


def start_seconds(path: Path) -> float:
    """From the process's start until the opening page is shown and the model is loaded."""
    from lab.benchmarks.window import Bench, process_age, wait
    from musrec_desktop.ui.launch import start_application

    start_workers_as_musrec_does()
    start_application()
    bench = Bench(path)
    wait(lambda: bench.context.store.snapshot.model, every_ms=1)
    taken = process_age()
    bench.window.close()
    return taken


def timed(work: Callable[[Path], float], path: Path, has_guide: bool) -> float:
    if not has_guide:
        guide._files = list
    return work(path)


def compared(work: Callable[[Path], float], paths: dict[bool, Path], rounds: int) -> list[str]:
    """The times without the guide and with it. The least counts, since noise only adds."""
    times = {has_guide: [] for has_guide in paths}
    for _ in range(rounds):
        for has_guide, path in paths.items():
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                times[has_guide].append(pool.submit(timed, work, path, has_guide).result())
    bare, guided = (min(times[has_guide]) for has_guide in (False, True))
    added = f"{1000 * (guided - bare):+.0f} ms, {guided / bare - 1:+.0%}"
    return [f"{bare:.2f} s", f"{guided:.2f} s", added]


@click.command()
@library_file
@click.option(
    "--kind", "kinds", multiple=True, default=[*_LIBRARIES], type=click.Choice(_LIBRARIES)
)
@click.option("--refits", default=5, show_default=True, help="Of each, with and without.")
@click.option("--starts", default=9, show_default=True, help="Likewise, of the last kind.")
def benchmark(path: Path, kinds: list[str], refits: int, starts: int) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as musrec sets it
    rows = []
    with TemporaryDirectory() as folder:
        for kind in kinds:
            paths = {has: Path(folder, f"{kind}-{has}", "library.db") for has in (False, True)}
            for copy in paths.values():
                copy.parent.mkdir()
                Library.open(path).back_up(copy)
                Library.open(copy).db.executescript(_LIBRARIES[kind])
            rows.append([f"Refit, {kind}", *compared(refit_seconds, paths, refits)])
        if starts:
            rows.append(["Start", *compared(start_seconds, paths, starts)])
    print(table(["", "Without the guide", "With it", "Added"], rows))


if __name__ == "__main__":
    benchmark()
