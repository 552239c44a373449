"""`musrec mix`"""

import random
from pathlib import Path
from typing import Any

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note
from musrec_desktop.cli.recommend_options import (
    limit_options,
    options_from,
    output_options,
    print_answer,
    save_results,
)
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import tracks_at
from musrec_desktop.mixes.describe.mixing import DEFAULT_COUNT, described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.recommender import MOST_TRACKS


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option(
    "-n",
    "count",
    type=click.IntRange(1, MOST_TRACKS),
    help=f"How many tracks.  [default: up to {DEFAULT_COUNT}]",
)
@limit_options
@click.option(
    "--like",
    "files",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Sound like this file, which is the “this song” of the words.",
)
@click.option("--seed", type=click.IntRange(min=0), help="Give the same mix each time.")
@output_options
@options.with_library
def mix(library: Library, words: tuple[str, ...], seed: int | None, **given: Any) -> None:
    """Make a playlist from a description, as in: musrec mix quiet morning, no vocals, 2 hours

    It understands moods, activities, places and times, your tags and artists, "no", "like",
    decades, tempo, length, "forgotten", "new", "rising", "winding down", and a query's fields.
    """
    recommender = recommender_for(library, given["method"])
    seeds = tracks_at(library, given["files"])
    text = " ".join(words) + (", like this" if seeds else "")
    description = parse_description(recommender, text, [track.id for track in seeds])
    if not description.criteria:
        raise UserError(description.why_empty)
    wanted = options_from(library, given)._replace(
        seed=random.getrandbits(32) if seed is None else seed
    )
    found = described_mix(recommender, description, wanted)
    tracks, notes = found.explained(recommender.search.catalogue), found.notes
    for remark in description.remarks:
        note(remark)
    for other in description.other_readings:
        note(f"If you meant {other.label}, ask for: {other.text}")
    if not tracks:
        raise UserError(" ".join(notes))
    labels = [criterion.label for criterion in description.criteria]
    understood = {"understood": labels, "unknown": list(description.unknown)}
    print_answer(given, seeds, tracks, str(description), understood)
    for remark in notes:
        note(remark)
    save_results(library, given, tracks)
