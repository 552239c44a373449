"""The Tidy page and `musrec duplicates`: python -m lab.benchmarks.tidying LIBRARY

They run on a copy of a library from lab.benchmarks.scale, which is first made untidy.
"""

import json
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from lab.benchmarks.measuring import MUSREC, seconds, start_workers_as_musrec_does
from lab.benchmarks.window import Bench, longest_pause, paint, wait
from lab.options import library_file
from musrec_desktop.editing.tidying.proposals import Topic
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.ui.launch import start_application
from musrec_desktop.ui.routes import Page, Route

ACCEPTED = 1000
# One track in 100 becomes a loose copy of another, and as many get their artist misspelt. One
# album in 8 has its year on its first track alone, and one track in 50 a genre in capitals.
_MAKE_UNTIDY = """
UPDATE tracks SET (title, artist_lines, duration, album, number) = (
    SELECT title, artist_lines, duration, '', 0 FROM tracks AS other WHERE other.id = tracks.id - 50
) WHERE id % 100 = 0;
UPDATE analyses SET result = (
    SELECT result FROM analyses AS other
    WHERE (other.track_id, other.analyser) = (analyses.track_id - 50, analyses.analyser)
) WHERE track_id % 100 = 0;
UPDATE tracks SET artist_lines = replace(artist_lines, ' ', '-') WHERE id % 100 = 25;
UPDATE tracks SET year = 0 WHERE number > 1 AND year % 8 = 0;
UPDATE tracks SET genre_lines = upper(genre_lines) WHERE id % 50 = 7;
"""


def tidying(path: Path) -> dict[str, str]:
    bench = Bench(path)
    bench.settle()
    context, page = bench.context, bench.browser.own_pages[Page.TIDY]
    started = time.perf_counter()
    opening = seconds(lambda: (context.navigator.go(Route(Page.TIDY)), paint()))
    pause = longest_pause(lambda: len(context.tidying.findings) == len(Topic))
    figures = {
        "Tidy: the page opens": f"{1000 * opening:.0f} ms",
        "Tidy: every proposal, the first time": f"{time.perf_counter() - started:.1f} s",
        "Tidy: longest pause meanwhile": f"{1000 * pause:.0f} ms",
    }
    findings, messages = dict(context.tidying.findings), []
    context.store.message.connect(messages.append)
    for topic in (Topic.ARTISTS, Topic.DUPLICATES, Topic.YEARS):
        page.topics[topic].click()
        chosen = [one for one in findings[topic] if one.remedy][:ACCEPTED]
        messages.clear()
        accept = partial(bench.window.all_actions.tidy.accept, topic, chosen)
        taken = seconds(lambda accept=accept: (accept(), wait(lambda: messages), paint()))
        figures[f"Tidy: accepting up to {ACCEPTED:,}, {topic}"] = f"{taken:.1f} s ({len(chosen):,})"
        wait(at_most=1)
        wait(lambda: not context.tidying.is_searching)
    bench.window.close()
    return figures


@click.command()
@library_file
def benchmark(path: Path) -> None:
    start_workers_as_musrec_does()
    with TemporaryDirectory() as folder:
        Library.open(path).back_up(copy := Path(folder, "library.db"))
        (library := Library.open(copy)).db.executescript(_MAKE_UNTIDY)
        with WorkerPool() as pool:
            pool.submit(refit_if_needed, library, "best").result()
        command = [*MUSREC, "--library", copy, "duplicates", "--json"]
        taken = seconds(partial(subprocess.run, command, check=True, capture_output=True))
        library.rows("DELETE FROM file_formats")
        start_application()
        print(
            json.dumps({"`musrec duplicates --json`": f"{taken:.1f} s"} | tidying(copy), indent=0)
        )


if __name__ == "__main__":
    benchmark()
