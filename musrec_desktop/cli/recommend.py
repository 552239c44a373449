"""`musrec similar`, `radio`, `journey`, `for-you` and `map`"""

from pathlib import Path
from typing import Any

import click
import numpy as np

from musrec_desktop.cli import options
from musrec_desktop.cli.json_columns import json_columns, print_json_columns
from musrec_desktop.cli.output import print_table
from musrec_desktop.cli.recommend_options import (
    limit_options,
    options_from,
    output_options,
    print_answer,
    save_results,
    seed_options,
    seeds_from,
    steering_options,
    why_not_analysed,
)
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import track_at
from musrec_desktop.mixes.for_you import for_you
from musrec_desktop.mixes.library_map import library_map
from musrec_desktop.mixes.stations import Station, plan_journey, station_playlist


@click.command()
@seed_options
@options.count(10, "How many tracks.")
@click.option("--each", is_flag=True, help="Answer for each file on its own.")
@steering_options
@limit_options
@output_options
@options.with_library
def similar(library: Library, **given: Any) -> None:
    tracks, wanted = seeds_from(library, given), options_from(library, given)
    recommender, everything = recommender_for(library, given["method"]), []
    for seeds in [[track] for track in tracks] if given["each"] else [tracks]:
        results = recommender.similar([seed.id for seed in seeds], wanted)
        print_answer(given, seeds, results)
        everything += results
    save_results(library, given, everything)


@click.command()
@seed_options
@click.option("--tag", default="", help="Start from a tag in place of tracks.")
@options.count(50, "How many tracks.")
@steering_options
@limit_options
@output_options
@options.with_library
def radio(library: Library, tag: str, **given: Any) -> None:
    seeds = [] if tag else seeds_from(library, given)
    station = Station(tag, tuple(seed.id for seed in seeds), tag, options_from(library, given))
    results = station_playlist(recommender_for(library, given["method"]), station)
    print_answer(given, seeds, results, tag)
    save_results(library, given, results)


@click.command()
@click.argument("ends", nargs=2, metavar="START END", type=click.Path(path_type=Path))
@click.option(
    "-n",
    "count",
    type=click.IntRange(2, 200),
    default=12,
    show_default=True,
    help="How many tracks in all.",
)
@limit_options
@output_options
@options.with_library
def journey(library: Library, ends: tuple[Path, Path], **given: Any) -> None:
    start, end = (track_at(library, file) for file in ends)
    results = plan_journey(
        recommender_for(library, given["method"]), start.id, end.id, options_from(library, given)
    )
    if not results:
        raise UserError(
            why_not_analysed([start])
            or why_not_analysed([end])
            or "Silence has no place to start or end"
        )
    print_answer(given, [start, end], results)
    save_results(library, given, results)


@click.command("for-you")
@options.count(20, "How many tracks in each mix.")
@limit_options
@output_options
@options.with_library
def show_for_you(library: Library, **given: Any) -> None:
    recommender = recommender_for(library, given["method"])
    mixes = for_you(recommender, options_from(library, given))
    found = {mix.name: mix.explained(recommender) for mix in mixes}
    if not found and given["only"]:
        raise UserError(f"None of your tastes has a track that matches {given['only']}")
    if not found:
        raise UserError("Nothing is known of your taste yet; play, love or rate some tracks first")
    for name, results in found.items():
        print_answer(given, [], results, name)
    each_once = {entry.track.id: entry for results in found.values() for entry in results}
    save_results(library, given, list(each_once.values()))


@click.command("map")
@click.option("--afresh", is_flag=True, help="Lay the map out again.")
@options.as_json
@options.with_library
def show_map(library: Library, afresh: bool, as_json: bool) -> None:
    ids, spots, regions, region_of = library_map(library, afresh)
    names = [region.name for region in regions] + [""]
    _, catalogue = current_catalogue(library)
    listed, rows = np.isin(ids, catalogue.ids), catalogue.rows_of(ids)
    spots, region_of, each = spots[listed].astype(float), region_of[listed], np.arange(len(rows))
    if as_json:
        x, y = spots.round(5).T.tolist()
        columns = json_columns(catalogue, rows, ["path", "start", "artist_lines", "title"])
        print_json_columns(columns | {"x": (x, each), "y": (y, each), "region": (names, region_of)})
    else:
        entries = zip(catalogue.at(rows), spots.tolist(), region_of.tolist(), strict=True)
        print_table(
            ["Artist", "Title", "X", "Y", "Region"],
            ([t.artist, t.title, f"{x:.3f}", f"{y:.3f}", names[at]] for t, (x, y), at in entries),
        )
