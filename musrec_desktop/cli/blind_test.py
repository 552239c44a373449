"""`musrec blind-test`"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from musrec_desktop.audio.samples import write_sample
from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, print_json, print_table
from musrec_desktop.history.listening import Rating, add_ratings
from musrec_desktop.library.database import Library
from musrec_desktop.mixes.blind_test import (
    BEST_RATING,
    RESULT_TITLES,
    SAMPLE_SECONDS,
    new_round,
    results,
    sample_start,
)


@click.command("blind-test")
@click.option("--results", "only_results", is_flag=True, help="Only show the results so far.")
@options.as_json
@options.with_library
def blind_test(library: Library, only_results: bool, as_json: bool) -> None:
    if not only_results:
        _rate_a_round(library)
    if as_json:
        print_json(result._asdict() for result in results(library))
    else:
        print_table(RESULT_TITLES, (result.cells for result in results(library)))


def _rate_a_round(library: Library) -> None:
    method, seed, tracks = new_round(library)
    ratings = []
    with TemporaryDirectory(prefix="musrec-") as folder:
        for name, track in [("seed", seed), *enumerate(tracks, 1)]:
            write_sample(
                track.path,
                Path(folder, f"{name}.wav"),
                start=track.start + sample_start(track),
                seconds=min(SAMPLE_SECONDS, track.duration or SAMPLE_SECONDS),
            )
        note(f"Play the samples in {folder}. The seed is {seed.headline}.")
        for number in range(1, len(tracks) + 1):
            rating = click.prompt(
                f"How well does {number}.wav follow it",
                type=click.IntRange(1, BEST_RATING),
                err=True,
            )
            ratings.append(Rating(method, rating, click.confirm("Did you know it", err=True)))
    add_ratings(library, ratings)
